-- After matched.sql: what kneser_ney.sql gives, for a prefix that few words have.
-- Walking a crowded context by cost would pass most of its rows, so this goes by word.
SELECT word, cost + (SELECT backoff FROM (SELECT backoff, max(id) FROM matched)) AS cost
FROM (
    SELECT cost, ngram_by_word.word
    FROM matched CROSS JOIN ngram_by_word ON ngram_by_word.context = matched.id
    WHERE followers > 128 AND ngram_by_word.word BETWEEN :first AND :last
    UNION ALL
    SELECT cost, ngram.word
    FROM matched CROSS JOIN ngram ON ngram.context = matched.id
    WHERE followers <= 128 AND ngram.word BETWEEN :first AND :last
)
ORDER BY cost, word
LIMIT :rows
