-- The rows of the ids in :words after the contexts in :crowded and :small, all JSON arrays.
SELECT context, word, cost, count
FROM json_each(:crowded) AS c CROSS JOIN json_each(:words) AS w
CROSS JOIN ngram_by_word ON context = c.value AND word = w.value
UNION ALL
SELECT context, word, cost, count
FROM json_each(:small) AS c CROSS JOIN json_each(:words) AS w
CROSS JOIN ngram ON context = c.value AND word = w.value
