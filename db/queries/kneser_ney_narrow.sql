-- What kneser_ney.sql gives, for a prefix that few words have. Walking a crowded context by cost
-- would pass most of its rows, so this goes by word.
-- :crowded and :small are JSON arrays of the matched contexts but the empty one. Its best words are
-- the same after any text, so they come ready in the JSON object :anywhere, and no row that costs
-- more than the last of them, :ceiling, can matter.
SELECT word, cost + :backoff AS cost
FROM (
    SELECT word, cost FROM json_each(:crowded) CROSS JOIN ngram_by_word ON context = value
    WHERE word BETWEEN :first AND :last AND cost <= :ceiling
    UNION ALL
    SELECT word, cost FROM json_each(:small) CROSS JOIN ngram ON context = value
    WHERE word BETWEEN :first AND :last AND cost <= :ceiling
    UNION ALL
    SELECT CAST(key AS INTEGER), value FROM json_each(:anywhere)
    LIMIT -1  -- sort once, not each part
)
ORDER BY cost, word
