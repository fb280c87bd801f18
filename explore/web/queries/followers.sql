-- What follows a context
-- The tokens seen after exactly these ones, commonest first. Without a context, those that start
-- a sentence.

SELECT (SELECT text FROM word WHERE id = ngram.word) AS word,
       ngram.count,
       round(100.0 * ngram.count / total, 2) AS percent,
       round(exp((cost + backoff) / -1000.0), 6) AS probability
FROM context_text
CROSS JOIN context ON context.id = context_text.context
CROSS JOIN ngram ON ngram.context = context.id
WHERE context_text.text = coalesce(nullif(lower(trim(:context)), ''), '<s>')
ORDER BY ngram.count DESC, cost
LIMIT 100
