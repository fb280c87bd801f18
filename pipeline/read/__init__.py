"""The one reader of users' files: paths in, documents of clean UTF-8 out.

`corpus` names the sources. `finding` lists their files, `stored` gives a file's bytes, `formats`
and `sniffing` say what those are, and `decoding` makes them UTF-8. Then `lines`, `markup`, or
`tables` with `delimited`, cuts the text into documents, as `source` chooses.
"""

from nextword.pipeline.read.corpus import Corpus, open_corpus
from nextword.pipeline.read.options import ReadOptions
from nextword.pipeline.read.source import Source, SourceFile, text_source

__all__ = ["Corpus", "ReadOptions", "Source", "SourceFile", "open_corpus", "text_source"]
