"""The words that may be noise, as the table `odd_word` defines them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nextword.pipeline.arrays import Ints

LONG = 20


def odd_words(words: pa.Array) -> dict[str, Ints]:
    """Each oddity's places in `words`."""
    lengths = pc.utf8_length(words).to_numpy()
    return {
        # A word always holds a letter: digits alone are a placeholder.
        "digits": pc.indices_nonzero(pc.match_substring_regex(words, r"\pN")).to_numpy(),
        "long": np.flatnonzero(lengths >= LONG),
        "repeated": _repeating(words, lengths),
    }


def _repeating(words: pa.Array, lengths: Ints) -> Ints:
    """Arrow's patterns have no back-references, so this compares code points."""
    as_one_list = pa.LargeListArray.from_arrays([0, len(words)], words)
    text = pc.binary_join(as_one_list, pa.scalar(" ", words.type))[0].as_py()
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    triples = np.flatnonzero((codes[2:] == codes[1:-1]) & (codes[2:] == codes[:-2]))
    letters = [place for place in triples.tolist() if text[place].isalpha()]
    return np.unique(np.cumsum(lengths + 1).searchsorted(letters, "right"))
