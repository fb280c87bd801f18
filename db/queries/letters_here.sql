-- After matched.sql: what the longest context changes in the sums of its parent. A word that it has
-- seen trades its cost in a shorter context for its cost here.
, own AS MATERIALIZED (SELECT id, parent, followers FROM matched ORDER BY id DESC LIMIT 1)
, here AS (
    SELECT own.*, word, cost FROM own CROSS JOIN ngram_by_word ON context = id
    WHERE followers > 128 AND word BETWEEN :first AND :last
    UNION ALL
    SELECT own.*, word, cost FROM own CROSS JOIN ngram ON context = id
    WHERE followers <= 128 AND word BETWEEN :first AND :last
)
SELECT substr(text, length(:prefix) + 1, 1) AS letter,
       sum(exp(cost / -1000.0) - exp(coalesce(
           (SELECT cost FROM ngram_by_word WHERE context = here.parent AND word = here.word),
           -- The parent is small, or in an imported model lacks the word.
           (SELECT cost FROM (
                SELECT context, cost FROM matched CROSS JOIN ngram_by_word AS found ON context = id
                WHERE id < here.id AND found.word = here.word
                UNION ALL
                SELECT context, cost FROM matched CROSS JOIN ngram AS found ON context = id
                WHERE id < here.id AND followers <= 128 AND found.word = here.word
            ) ORDER BY context DESC LIMIT 1)
       ) / -1000.0))
FROM here CROSS JOIN word ON word.id = here.word
WHERE substr(text, 1, length(:prefix)) = :prefix
GROUP BY letter
