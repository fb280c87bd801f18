-- After seen.sql: each candidate's cost, from the longest context that has seen it.
SELECT word, cost + (SELECT backoff FROM (SELECT backoff, max(id) FROM matched)), max(length)
FROM seen
GROUP BY word
