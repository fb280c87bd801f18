"""The one reader of users' files: paths in, documents of clean UTF-8 out.

`finding` lists the files, `stored` gives their bytes, and `decoding` makes those UTF-8. Then
`lines`, `markup` or `tables` cuts the text into documents, as `source` chooses.
"""

from nextword.pipeline.read.corpus import Corpus, open_corpus
from nextword.pipeline.read.options import ReadOptions
from nextword.pipeline.read.source import Source, SourceFile, text_source

__all__ = ["Corpus", "ReadOptions", "Source", "SourceFile", "open_corpus", "text_source"]
