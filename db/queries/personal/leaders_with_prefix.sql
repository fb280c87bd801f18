-- Like leaders.sql, for the words whose key starts with :key. The plus sign keeps SQLite from
-- walking the whole context by count.
SELECT word, count, capitals, spelling FROM ngram
WHERE context = :context AND key >= :key AND key < :key || char(0x10FFFF)
ORDER BY +count DESC, capitals DESC, key, word
