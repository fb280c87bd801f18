-- Search with wildcards
-- The commonest n-grams that fit a pattern such as a * of, where * is any token or part of one.
-- Start with a word: a leading * reads every context, and may run out of time.

WITH given AS (
    -- Only * is special here, though GLOB has two more wildcards.
    SELECT lower(trim(:pattern)) AS text,
           replace(replace(lower(trim(:pattern)), '[', '[[]'), '?', '[?]') AS glob
),
split AS (SELECT *, rtrim(glob, replace(glob, ' ', '')) AS head FROM given),
pattern AS MATERIALIZED (
    SELECT rtrim(head) AS context, substr(glob, length(head) + 1) AS word,
           length(text) - length(replace(text, ' ', '')) AS tokens,
           rtrim(rtrim(text, replace(text, ' ', ''))) AS plain
    FROM split
),
bounds AS MATERIALIZED (
    SELECT *, substr(plain, 1, instr(plain || '*', '*') - 1) AS start FROM pattern
)
SELECT ltrim(c.text || ' ' || word.text) AS ngram, ngram.count
FROM bounds
CROSS JOIN context_text AS c
    ON c.text BETWEEN start AND iif(start = plain, start, start || char(1114111))
CROSS JOIN ngram ON ngram.context = c.context
CROSS JOIN word ON word.id = ngram.word
WHERE bounds.word != '' AND c.text GLOB bounds.context
    AND length(c.text) - length(replace(c.text, ' ', '')) + (c.text != '') = tokens
    AND word.text GLOB bounds.word
ORDER BY ngram.count DESC, c.text, word.text
LIMIT 100
