-- After seen.sql: a word's score is the sum over the contexts that have seen it.
SELECT word, sum(weight * count) AS score, max(length)
FROM seen CROSS JOIN level ON level.id = seen.context
GROUP BY word
ORDER BY score DESC, word
LIMIT :rows
