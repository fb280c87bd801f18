-- The personal file. A released migration never changes: a new format adds the next file.
--
-- Everything is text, never a model's ids, so the file outlives any model. `source`, `use` and
-- `rule` are the record. `ngram` and `context` are sums over `use`, kept for fast queries.

-- Where text came from.
CREATE TABLE source (
    id       INTEGER PRIMARY KEY,
    identity TEXT NOT NULL UNIQUE,  -- SHA-256 of a file's path; empty for text from no file
    name     TEXT NOT NULL          -- the path, less any word that has been forgotten
);

-- How often a source has a word after two tokens. A token is empty if it would lie before the
-- sentence's start, <s>, or if it has been forgotten.
CREATE TABLE use (
    source   INTEGER NOT NULL REFERENCES source (id),
    earlier  TEXT NOT NULL,
    previous TEXT NOT NULL,
    word     TEXT NOT NULL,  -- in lower case, like the tokens
    spelling TEXT NOT NULL,  -- as written; empty where capitals mean nothing, as at the start
    count    INTEGER NOT NULL,
    PRIMARY KEY (source, earlier, previous, word, spelling)
) WITHOUT ROWID;

-- Words that are never suggested, or are although they are profane.
CREATE TABLE rule (
    word    TEXT PRIMARY KEY,  -- in Unicode's NFKC, case-folded
    allowed INTEGER NOT NULL
) WITHOUT ROWID;

-- How often a word follows a context: no, one or two tokens, joined by a space.
CREATE TABLE ngram (
    context  TEXT NOT NULL,
    key      TEXT NOT NULL,     -- the word without accents or apostrophes
    word     TEXT NOT NULL,
    count    INTEGER NOT NULL,
    capitals INTEGER NOT NULL,  -- uses with capitals, less those without
    spelling TEXT,              -- a recent one with capitals
    PRIMARY KEY (context, key, word)
) WITHOUT ROWID;
CREATE INDEX ngram_by_count ON ngram (context, count DESC, capitals DESC);

CREATE TABLE context (
    text  TEXT PRIMARY KEY,
    total INTEGER NOT NULL
) WITHOUT ROWID;

-- The vocabulary, under the name that it has in a model.
CREATE VIEW word AS SELECT key, word AS text, count, capitals, spelling FROM ngram WHERE context = '';
