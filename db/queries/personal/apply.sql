-- Adds the table `change` to `use` and to the sums over it.
INSERT INTO use SELECT source, earlier, previous, word, spelling, count FROM change WHERE true
ON CONFLICT DO UPDATE SET count = count + excluded.count;

CREATE TEMP TABLE summed AS
SELECT context, key, word, sum(count) AS count,
       sum(CASE spelling WHEN '' THEN 0 WHEN word THEN -count ELSE count END) AS capitals,
       -- Lower case sorts last, so this prefers Priya to PRIYA.
       max(spelling) FILTER (WHERE spelling NOT IN ('', word) AND count > 0) AS spelling
FROM (
    SELECT '' AS context, * FROM change
    UNION ALL SELECT previous, * FROM change WHERE previous != ''
    UNION ALL SELECT earlier || ' ' || previous, * FROM change WHERE earlier != ''
)
GROUP BY context, key, word;

INSERT INTO ngram SELECT * FROM summed WHERE true
ON CONFLICT DO UPDATE SET count = count + excluded.count, capitals = capitals + excluded.capitals,
                          spelling = coalesce(excluded.spelling, spelling);

INSERT INTO context SELECT context, sum(count) FROM summed GROUP BY context
ON CONFLICT DO UPDATE SET total = total + excluded.total;

-- Nothing stays of what is no longer counted.
DELETE FROM use WHERE count = 0 AND (source, earlier, previous, word, spelling) IN
    (SELECT source, earlier, previous, word, spelling FROM change WHERE count < 0);

DELETE FROM ngram WHERE count = 0 AND (context, key, word) IN
    (SELECT context, key, word FROM summed WHERE count < 0);

DELETE FROM context WHERE total = 0 AND text IN (SELECT context FROM summed WHERE count < 0);

DROP TABLE summed;

DROP TABLE change
