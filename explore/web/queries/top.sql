-- Top n-grams
-- The commonest n-grams of n words, in one source or in all. Set stop_words to no to leave them
-- out.

WITH counted AS (
    SELECT n, text, stop, count FROM phrase WHERE :source = ''
    UNION ALL
    SELECT n, text, stop, phrase_source.count FROM phrase JOIN phrase_source ON phrase = id
    WHERE source = (SELECT id FROM source WHERE name = :source)
)
SELECT text AS ngram, count FROM counted
WHERE n = max(CAST(:n AS INTEGER), 1) AND NOT (stop AND :stop_words = 'no')
ORDER BY count DESC, text
-- A stored list is complete only this far.
LIMIT (
    SELECT min(100, json_extract(value, iif(:source = '', '$.corpus', '$.source')))
    FROM setting WHERE name = 'top'
)
