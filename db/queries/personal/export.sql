-- Everything that the file records.
SELECT 'learned', name, trim(earlier || ' ' || previous), coalesce(nullif(spelling, ''), word), count
FROM use JOIN source ON source.id = use.source
UNION ALL
SELECT iif(allowed, 'allowed', 'blocked'), '', '', word, '' FROM rule
