-- The letters that follow :head in the keys of words. It hops through the index, one seek a letter.
WITH RECURSIVE hop (start) AS (
    SELECT (SELECT substr(min(key), 1, length(:head) + 1) FROM word WHERE key > :head)
    UNION ALL
    SELECT (SELECT substr(min(key), 1, length(:head) + 1) FROM word
            WHERE key > start || char(0x10FFFF))
    FROM hop WHERE start < :head || char(0x10FFFF)
)
SELECT substr(start, -1) FROM hop WHERE start < :head || char(0x10FFFF)
