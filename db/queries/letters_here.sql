-- After matched.sql: what the longer contexts add to letters_anywhere.sql. A word that one of
-- them has seen trades its cost in the empty context for its cost in the longest.
, longest AS (
    SELECT word, cost, max(context) FROM (
        SELECT context, found.word, cost
        FROM matched CROSS JOIN ngram_by_word AS found ON found.context = matched.id
        WHERE id != 0 AND followers > 128 AND found.word BETWEEN :first AND :last
        UNION ALL
        SELECT context, found.word, cost
        FROM matched CROSS JOIN ngram AS found ON found.context = matched.id
        WHERE id != 0 AND followers <= 128 AND found.word BETWEEN :first AND :last
    )
    GROUP BY word
)
SELECT substr(text, length(:prefix) + 1, 1) AS letter,
       sum(exp(cost / -1000.0) - exp(coalesce(
           (SELECT cost FROM ngram_by_word WHERE context = 0 AND word = longest.word),
           (SELECT cost FROM ngram WHERE context = 0 AND word = longest.word)
       ) / -1000.0))
FROM longest CROSS JOIN word ON word.id = longest.word
WHERE substr(text, 1, length(:prefix)) = :prefix
GROUP BY letter
