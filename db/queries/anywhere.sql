-- The :rows likeliest words from :first to :last in the empty context.
SELECT word, cost FROM ngram_by_word WHERE context = 0 AND word BETWEEN :first AND :last
UNION ALL
SELECT ngram.word, cost FROM context CROSS JOIN ngram ON ngram.context = context.id
WHERE context.id = 0 AND followers <= 128 AND ngram.word BETWEEN :first AND :last
ORDER BY cost, word
LIMIT :rows
