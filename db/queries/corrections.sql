-- After matched.sql: kneser_ney_narrow.sql for several prefixes at once. :ranges is a JSON array
-- of [first id, last id, cost of the typo]. Gives words with that cost, likeliest first.
, meant AS MATERIALIZED (
    SELECT json_extract(value, '$[0]') AS first, json_extract(value, '$[1]') AS last,
           json_extract(value, '$[2]') AS typo
    FROM json_each(:ranges)
)
SELECT word, typo FROM (
    SELECT cost, found.word, typo
    FROM matched CROSS JOIN meant CROSS JOIN ngram_by_word AS found
        ON found.context = matched.id AND found.word BETWEEN first AND last
    WHERE followers > 128
    UNION ALL
    SELECT cost, found.word, typo
    FROM matched CROSS JOIN ngram AS found ON found.context = matched.id CROSS JOIN meant
    WHERE followers <= 128 AND found.word BETWEEN first AND last
)
ORDER BY cost + typo, word
LIMIT :rows
