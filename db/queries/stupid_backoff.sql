-- After matched.sql: Stupid Backoff (Brants et al. 2007). :length tokens of context were given.
--     score = factor ^ (tokens dropped from the context) * count / total
, level AS MATERIALIZED (
    SELECT id, followers, 0 AS base, pow(:factor, :length - length) / total AS weight, NULL AS ratios
    FROM matched
)
