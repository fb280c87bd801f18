-- The Kneser-Ney backoff query: words from :first to :last, most probable first.
-- :c1 is the last token of the text, :c2 the last two, and so on; NULL past the sentence's start.
--
-- Each context's rows are stored in cost order, so SQLite merges them without sorting, and reads
-- only as many as the caller does. A word's first row, its lowest cost, is its exact probability:
-- in an interpolated model, a longer context never makes a word that it has seen less likely.
SELECT word, cost + (
    -- That of the longest context that the model knows.
    SELECT backoff FROM context WHERE id = coalesce(
        (SELECT context FROM context_text WHERE text = :c5),
        (SELECT context FROM context_text WHERE text = :c4),
        (SELECT context FROM context_text WHERE text = :c3),
        (SELECT context FROM context_text WHERE text = :c2),
        (SELECT context FROM context_text WHERE text = :c1),
        0
    )
) AS cost
FROM (
    SELECT cost, word FROM ngram WHERE word BETWEEN :first AND :last
        AND context = (SELECT context FROM context_text WHERE text = :c5)
    UNION ALL SELECT cost, word FROM ngram WHERE word BETWEEN :first AND :last
        AND context = (SELECT context FROM context_text WHERE text = :c4)
    UNION ALL SELECT cost, word FROM ngram WHERE word BETWEEN :first AND :last
        AND context = (SELECT context FROM context_text WHERE text = :c3)
    UNION ALL SELECT cost, word FROM ngram WHERE word BETWEEN :first AND :last
        AND context = (SELECT context FROM context_text WHERE text = :c2)
    UNION ALL SELECT cost, word FROM ngram WHERE word BETWEEN :first AND :last
        AND context = (SELECT context FROM context_text WHERE text = :c1)
    UNION ALL SELECT cost, word FROM ngram WHERE word BETWEEN :first AND :last
        AND context = 0
    ORDER BY cost, word
    LIMIT :rows
)
