-- The words that follow :context, commonest first.
SELECT word, count, capitals, spelling FROM ngram WHERE context = :context
ORDER BY count DESC, key, word
