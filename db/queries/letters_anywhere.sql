-- For the words from :first to :last that start with :prefix: the letter that comes next, empty
-- at a word's end, and the words' summed probability in the empty context, less its backoff.
SELECT substr(text, length(:prefix) + 1, 1) AS letter, sum(exp(cost / -1000.0))
FROM (
    SELECT word, cost FROM ngram_by_word WHERE context = 0 AND word BETWEEN :first AND :last
    UNION ALL
    SELECT ngram.word, cost FROM context CROSS JOIN ngram ON ngram.context = context.id
    WHERE id = 0 AND followers <= 128 AND ngram.word BETWEEN :first AND :last
) CROSS JOIN word ON word.id = word
WHERE substr(text, 1, length(:prefix)) = :prefix
GROUP BY letter
