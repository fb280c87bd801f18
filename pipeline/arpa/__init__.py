"""Models as ARPA files, the text format that n-gram toolkits share.

Import: `reading` turns a file into records on disk, through its `sections`, their `entries`, and a
`lexicon` of its tokens. `loading` turns those into tables: `merge` gathers each context's n-grams,
and `tree` numbers the contexts. `importing` runs the two.

Export: `stored` reads the n-grams back from a model, `writing` sets them out as ARPA, and
`exporting` makes the file.

Both ways, `pipeline.batches` sorts on disk, so memory does not grow with the number of n-grams.
"""
