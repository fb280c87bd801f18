-- After a method's `level`: the ids in the JSON array :words, and every word from :first to :last
-- to which one context alone could give a score of :least. No other word can reach the top.
, needed AS MATERIALIZED (
    SELECT id, followers, (:least - base) / weight AS count FROM level WHERE :least IS NOT NULL
)
, candidate AS MATERIALIZED (
    SELECT value AS word FROM json_each(:words)
    UNION
    SELECT word FROM needed CROSS JOIN ngram ON context = needed.id
    WHERE followers <= 128 AND ngram.count + 0 >= needed.count AND word BETWEEN :first AND :last
    UNION
    SELECT word FROM needed CROSS JOIN ngram INDEXED BY ngram_by_count ON context = needed.id
    WHERE followers > 128 AND needed.count >= 32 AND NOT :narrow
        AND ngram.count >= needed.count AND ngram.count >= 32 AND word BETWEEN :first AND :last
    UNION
    SELECT word FROM needed CROSS JOIN ngram_by_word ON context = needed.id
    WHERE followers > 128 AND (needed.count < 32 OR :narrow)
        AND ngram_by_word.count >= needed.count AND word BETWEEN :first AND :last
)
