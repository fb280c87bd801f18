-- After seen.sql: a word takes its score from the longest context that has seen it, even where a
-- shorter one would give it more.
SELECT word,
       base + weight * count * coalesce(json_extract(ratios, '$[' || max(count - 1, 0) || ']'), 1)
           AS score,
       max(length)
FROM seen CROSS JOIN level ON level.id = seen.context
GROUP BY word
ORDER BY score DESC, word
LIMIT :rows
