-- After matched.sql: Jelinek-Mercer interpolation. Each context takes its share, from the JSON
-- array :shares, and leaves the rest, with what was pruned from it, to the shorter ones.
--     P(word | context) = share * count / total + rest * P(word | parent)
, mixed AS MATERIALIZED (
    SELECT *, json_extract(:shares, '$[' || length || ']') AS share FROM matched
)
, level AS MATERIALIZED (
    SELECT id, followers, 0 AS base,
           exp((SELECT total(ln(1 - share * (total - pruned) / total)) FROM mixed WHERE id > this.id))
               * share / total AS weight,
           NULL AS ratios
    FROM mixed AS this
)
