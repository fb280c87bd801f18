-- Each source, and how many words it gave.
SELECT name, sum(count) FROM source JOIN use ON use.source = source.id GROUP BY id ORDER BY name
