-- Coverage
-- How many of the commonest n-grams of each order it takes to cover a percentage of the text:
-- 90 unless you give another.

WITH running AS (
    SELECT n, count,
           sum(ngrams) OVER commonest AS ngrams,
           sum(count * ngrams) OVER commonest AS covered,
           sum(count * ngrams) OVER (PARTITION BY n)
               * coalesce(nullif(:percent, ''), 90) / 100.0 AS wanted
    FROM frequency WHERE source IS NULL
    WINDOW commonest AS (PARTITION BY n ORDER BY count DESC)
)
SELECT n, ngrams - CAST((covered - wanted) / count AS INTEGER) AS ngrams, max(count) AS least_count
FROM running WHERE covered >= wanted GROUP BY n
