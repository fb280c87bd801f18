-- After contenders.sql: each candidate's row in each matched context that has one.
, seen AS (
    SELECT matched.id AS context, length, found.word, found.cost, found.count
    FROM matched CROSS JOIN candidate
    CROSS JOIN ngram_by_word AS found ON found.context = matched.id AND found.word = candidate.word
    WHERE followers > 128
    UNION ALL
    SELECT matched.id, length, found.word, found.cost, found.count
    FROM matched CROSS JOIN ngram AS found ON found.context = matched.id
    WHERE followers <= 128 AND found.word IN candidate
)
