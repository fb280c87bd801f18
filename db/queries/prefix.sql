-- The first and last id of the words whose key starts with :key. With no such word, first > last.
SELECT (SELECT id FROM word WHERE key >= :key ORDER BY key, id LIMIT 1),
       (SELECT id FROM word WHERE key < :key || char(0x10FFFF) ORDER BY key DESC, id DESC LIMIT 1)
