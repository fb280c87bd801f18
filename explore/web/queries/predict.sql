-- Predict the next word
-- The ten likeliest words by Kneser-Ney. Give the text in lower case, with spaces around
-- punctuation; <s> starts a sentence.

WITH RECURSIVE ending (text) AS (
    SELECT coalesce(nullif(lower(trim(:text)), ''), '<s>')
    UNION ALL
    SELECT substr(text, instr(text || ' ', ' ') + 1) FROM ending WHERE text != ''
),
matched AS (
    SELECT text, id, backoff
    FROM ending JOIN context_text USING (text) JOIN context ON id = context
),
-- The best words overall are among the best of each context.
candidate AS (
    SELECT matched.text AS after,
           json_extract(value, '$[0]') AS word, json_extract(value, '$[1]') AS cost
    FROM matched, json_each((
        SELECT json_group_array(json_array(text, cost)) FROM (
            SELECT word.text, cost FROM ngram CROSS JOIN word ON word.id = ngram.word
            WHERE context = matched.id AND kind = 'word' AND NOT profane
            ORDER BY cost LIMIT 10
        )
    ))
)
SELECT word, after,
       round(exp((min(cost) + (SELECT backoff FROM matched ORDER BY id DESC)) / -1000.0), 6)
           AS probability
FROM candidate GROUP BY word ORDER BY min(cost), word LIMIT 10
