-- The strings in the JSON array :starts with which the key of some word starts.
SELECT value FROM json_each(:starts)
WHERE EXISTS (SELECT 1 FROM word WHERE word.key >= value AND word.key < value || char(0x10FFFF))
