-- The words that follow :context, commonest first; among equals, names first.
SELECT word, count, capitals, spelling FROM ngram WHERE context = :context
ORDER BY count DESC, capitals DESC, key, word
