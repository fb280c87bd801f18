-- Search with wildcards
-- The commonest n-grams that fit a pattern such as a * of, where * is any token or part of one.
-- Start with a word: a leading * reads every context, and may run out of time.

WITH given AS (SELECT lower(trim(:pattern)) AS text),
split AS (SELECT text, rtrim(text, replace(text, ' ', '')) AS head FROM given),
parts AS (SELECT text, rtrim(head) AS context, substr(text, length(head) + 1) AS word FROM split),
pattern AS MATERIALIZED (
    SELECT length(text) - length(replace(text, ' ', '')) AS tokens,
           -- What stands before the first * narrows the contexts to one range of their index.
           substr(context, 1, instr(context || '*', '*') - 1) AS start,
           iif(instr(context, '*'), char(1114111), '') AS rest,
           -- Only * is special here, though GLOB has two more wildcards.
           replace(replace(context, '[', '[[]'), '?', '[?]') AS context,
           replace(replace(word, '[', '[[]'), '?', '[?]') AS word,
           (SELECT id FROM word WHERE text = parts.word AND text != '*') AS exact
    FROM parts WHERE word != ''
)
SELECT ltrim(c.text || ' ' || word.text) AS ngram, ngram.count
FROM pattern
CROSS JOIN context_text AS c ON c.text BETWEEN start AND start || rest
    AND c.text GLOB pattern.context
    AND length(c.text) - length(replace(c.text, ' ', '')) + (c.text != '') = tokens
CROSS JOIN ngram ON ngram.context = c.context AND ngram.word = coalesce(exact, ngram.word)
CROSS JOIN word ON word.id = ngram.word AND word.text GLOB pattern.word
ORDER BY ngram.count DESC, c.text, word.text
LIMIT 100
