-- The :rows words that are likeliest in the empty context.
SELECT text, key FROM ngram CROSS JOIN word ON word.id = ngram.word
WHERE context = 0 AND kind = 'word'
ORDER BY cost, word
LIMIT :rows
