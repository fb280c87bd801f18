-- After matched.sql: the candidates are the ids in the JSON array :words.
, candidate AS MATERIALIZED (SELECT value AS word FROM json_each(:words))
