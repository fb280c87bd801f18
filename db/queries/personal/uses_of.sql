-- The rows that hold a word of the JSON array :words, as the word or in its context.
WITH wanted AS MATERIALIZED (SELECT value FROM json_each(:words))
SELECT source, earlier, previous, word, spelling, count FROM use
WHERE word IN wanted OR previous IN wanted OR earlier IN wanted
