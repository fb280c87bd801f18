-- After matched.sql: a longer context always wins, and within one the commoner word.
--     score = length + count / total
, level AS MATERIALIZED (
    SELECT id, followers, length AS base, 1.0 / total AS weight, NULL AS ratios FROM matched
)
