-- After matched.sql: Katz's backoff (1987). :ratios has the Good-Turing ratios of each order.
--     probability = (backoff weights of the longer contexts) * ratio(count) * count / total
, level AS MATERIALIZED (
    SELECT id, followers, 0 AS base,
           exp((SELECT total(katz) FROM matched WHERE id > this.id) / -1000)
               * (1 - :reserve) / total AS weight,
           json_extract(:ratios, '$[' || length || ']') AS ratios
    FROM matched AS this
)
