-- A nextword model. This file is the only definition of its tables, indices and views.
--
-- Probabilities are stored as integer costs: cost = round(-1000 * ln(p)). Costs add where
-- probabilities multiply, and the lowest cost is the best guess.

-- The format version. The application id, 0x4E585744 ("NXWD"), is set last of all, so that an
-- unfinished file is never taken for a model.
PRAGMA user_version = 1;

-- How the model was made: its order, language, smoothing constants and so on.
CREATE TABLE setting (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
) WITHOUT ROWID;

-- Every token. Ids 0, 1 and 2 are <s>, </s> and <unk>; other placeholders and punctuation follow;
-- then come the words, in the order of their key. So the words with a prefix are one range of ids.
CREATE TABLE word (
    id       INTEGER PRIMARY KEY,
    text     TEXT NOT NULL UNIQUE,  -- in lower case, as it is counted
    spelling TEXT NOT NULL,         -- as it is usually written in the middle of a sentence
    key      TEXT,                  -- without case, accents or apostrophes; NULL unless a word
    kind     TEXT NOT NULL,         -- word, punctuation, placeholder or boundary
    count    INTEGER,               -- NULL in a model imported from ARPA, like every count
    stop     INTEGER NOT NULL,      -- 1 for a stop word
    profane  INTEGER NOT NULL,      -- 1 if it is not suggested unless asked for
    in_names INTEGER NOT NULL       -- 1 if it mostly has a capital after a name: United States
);
CREATE INDEX word_by_key ON word (key);

-- The tokens before a word. Context 0 is the empty one; every other adds one token to the left of
-- its parent: "want to" is "want" before the context "to". A context's descendants take the ids
-- straight after its own.
CREATE TABLE context (
    id         INTEGER PRIMARY KEY,
    parent     INTEGER REFERENCES context (id),
    word       INTEGER REFERENCES word (id),  -- the leftmost token
    followers  INTEGER NOT NULL,              -- its rows in ngram
    total      INTEGER,                       -- how often it occurs, before any pruning
    pruned     INTEGER,                       -- the part of total that has no row in ngram
    backoff    INTEGER NOT NULL,              -- Kneser-Ney: cost of backing off from here to context 0
    katz       INTEGER                        -- Katz: cost of backing off to the parent
);

-- Finds a context by its tokens, joined by spaces.
CREATE TABLE context_text (
    text    TEXT PRIMARY KEY,
    context INTEGER NOT NULL REFERENCES context (id)
) WITHOUT ROWID;

-- What follows each context, best first.
--
-- The interpolated Kneser-Ney probability of a row has the cost `ngram.cost + context.backoff`.
-- Leaving the backoff out makes the rows of a context and of its ancestors directly comparable:
-- after any context, a word costs that context's backoff plus the word's lowest cost among them.
CREATE TABLE ngram (
    context INTEGER NOT NULL REFERENCES context (id),
    cost    INTEGER NOT NULL,
    word    INTEGER NOT NULL REFERENCES word (id),
    count   INTEGER,  -- exact
    PRIMARY KEY (context, cost, word)
) WITHOUT ROWID;
-- The classic methods rank by count. Only common rows need that order stored.
CREATE INDEX ngram_by_count ON ngram (context, count) WHERE count >= 32;

-- The rows of contexts with more than 128 followers again, in the order of their words, for prefixes
-- and single words. Smaller contexts are scanned. A full index would add half to the file.
CREATE TABLE ngram_by_word (
    context INTEGER NOT NULL REFERENCES context (id),
    word    INTEGER NOT NULL REFERENCES word (id),
    cost    INTEGER NOT NULL,
    count   INTEGER,
    PRIMARY KEY (context, word)
) WITHOUT ROWID;

-- Every stored n-gram as text. `WHERE context = 'i want to'` uses an index.
CREATE VIEW ngrams (n, context, word, count) AS
SELECT length(c.text) - length(replace(c.text, ' ', '')) + 1 + (c.text != ''),
       c.text, word.text, ngram.count
FROM context_text AS c
CROSS JOIN ngram ON ngram.context = c.context
CROSS JOIN word ON word.id = ngram.word
WHERE ngram.count IS NOT 0;  -- <unk> has a probability even if it never occurs


-- The evidence of the blend method: empty in a model built with --no-blend.

-- How the commonest tokens are known to `association`. Every other token is known as <unk> is.
CREATE TABLE word_profile (
    word    INTEGER PRIMARY KEY REFERENCES word (id),
    symbol  INTEGER NOT NULL,  -- as a cue: a number of its own if common, else one for its fine class
    outcome INTEGER NOT NULL,  -- likewise, as the word to predict
    fine    INTEGER NOT NULL,  -- one of 100 classes of tokens that have similar neighbours
    coarse  INTEGER NOT NULL   -- one of 32
);

-- Where something earlier in the line makes an outcome clearly more or less common than the last
-- token alone would. A cue's last digit is its kind, and the digits before say what was seen:
--   0  skip-gram       the symbol of the token two back
--   1  trigger         the symbol of any token from three to eight back
--   2  class pair      the fine classes two and three back, two digits each
--   3  class sequence  the coarse classes of the last four tokens, nearest first, two digits each
CREATE TABLE association (
    id       INTEGER PRIMARY KEY,  -- cue * 10000 + outcome: one number is found twice as fast as two
    count    INTEGER NOT NULL,     -- how often the outcome followed the cue; in a sample, if the text is large
    expected INTEGER NOT NULL      -- how often a bigram model expects it to
);


-- Statistics, from unpruned counts. They cover words, and n-grams made of words alone.
-- Where `source` is NULL, a row is about the whole corpus.

-- Each input.
CREATE TABLE source (
    id             INTEGER PRIMARY KEY,
    name           TEXT NOT NULL UNIQUE,  -- after its file or folder
    bytes          INTEGER NOT NULL,      -- as UTF-8, with a line feed after each line
    lines          INTEGER NOT NULL,      -- documents, empty ones too
    sentences      INTEGER NOT NULL,      -- as the tokenizer ends them
    words          INTEGER NOT NULL,      -- rare ones too, where they are counted as <unk>
    distinct_words INTEGER NOT NULL,      -- in lower case, among those in the table word
    characters     INTEGER NOT NULL       -- without line feeds
);

-- How many lines have each length.
CREATE TABLE line_length (
    source INTEGER NOT NULL REFERENCES source (id),
    unit   TEXT NOT NULL,     -- words or characters
    length INTEGER NOT NULL,  -- in that unit
    lines  INTEGER NOT NULL,  -- how many lines are that long
    PRIMARY KEY (source, unit, length)
) WITHOUT ROWID;

-- How often each token occurs in each source.
CREATE TABLE word_source (
    word   INTEGER NOT NULL REFERENCES word (id),
    source INTEGER NOT NULL REFERENCES source (id),
    count  INTEGER NOT NULL,
    PRIMARY KEY (word, source)
) WITHOUT ROWID;

-- Frequency of frequencies: how many distinct n-grams occur exactly `count` times. Totals,
-- quartiles, coverage and Zipf curves all follow from it.
CREATE TABLE frequency (
    source     INTEGER REFERENCES source (id),
    n          INTEGER NOT NULL,
    count      INTEGER NOT NULL,
    ngrams     INTEGER NOT NULL,  -- how many distinct n-grams have that count
    stop_words INTEGER            -- for n = 1, how many of those are stop words
);
CREATE UNIQUE INDEX frequency_by_source ON frequency (source, n, count);

-- The commonest words and n-grams: the top of each order, in the corpus and in each source, among
-- all and among those without a stop word. The setting `top` says how long each such list is.
-- Longer n-grams that are seen once are listed only in an unpruned model.
CREATE TABLE phrase (
    id    INTEGER PRIMARY KEY,
    n     INTEGER NOT NULL,
    text  TEXT NOT NULL UNIQUE,  -- its words in lower case, joined by spaces
    stop  INTEGER NOT NULL,      -- 1 if it holds a stop word
    count INTEGER NOT NULL
);
CREATE INDEX phrase_by_count ON phrase (n, count);

-- How often each of those phrases occurs in each source.
CREATE TABLE phrase_source (
    phrase INTEGER NOT NULL REFERENCES phrase (id),
    source INTEGER NOT NULL REFERENCES source (id),
    count  INTEGER NOT NULL,
    PRIMARY KEY (phrase, source)
) WITHOUT ROWID;

-- The pairs of neighbours that most exceed chance, by Dunning's log-likelihood ratio: the top
-- among all pairs, and among those without a stop word. A pair is weighed if it occurs at least
-- twice, and at least twice in a million words.
CREATE TABLE collocation (
    source         INTEGER REFERENCES source (id),
    first          INTEGER NOT NULL REFERENCES word (id),  -- the word on the left
    second         INTEGER NOT NULL REFERENCES word (id),  -- the word on the right
    count          INTEGER NOT NULL,
    log_likelihood REAL NOT NULL
);
CREATE INDEX collocation_by_source ON collocation (source, log_likelihood);

-- The words that most set a source apart from the others, by the same ratio.
CREATE TABLE keyword (
    source         INTEGER NOT NULL REFERENCES source (id),
    word           INTEGER NOT NULL REFERENCES word (id),
    log_likelihood REAL NOT NULL,
    PRIMARY KEY (source, word)
) WITHOUT ROWID;

-- Words that may be noise: `long` has 20 or more characters, `repeated` one letter three times
-- running, `digits` both letters and digits.
CREATE TABLE odd_word (
    oddity TEXT NOT NULL,  -- long, repeated or digits
    word   INTEGER NOT NULL REFERENCES word (id),
    PRIMARY KEY (oddity, word)
) WITHOUT ROWID;

-- The text itself: empty unless the model was built with --keep-text.
CREATE TABLE document (
    id     INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES source (id),
    line   INTEGER NOT NULL,  -- its number in the source, from 1
    text   TEXT NOT NULL      -- without control characters, and with plain quotes
);
