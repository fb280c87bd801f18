"""How each word is usually written, from the counts of its forms: Bill and bill are two of one."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nextword.pipeline import encode
from nextword.pipeline.arrays import Flags, Ints, changes, sort_order, sum_by
from nextword.pipeline.runs import map_strings, python_blocks
from nextword.pipeline.vocabulary import Vocabulary
from nextword.text.casing import CAPITAL_FOLLOWS, looks_like_name, usual_spelling
from nextword.text.tokens import END_ID, START_ID, UNKNOWN_ID


class Spelling(NamedTuple):
    """The columns `spelling` and `in_names` of the table `word`."""

    usual: pa.Array
    in_names: Flags


def form_kinds(vocabulary: Vocabulary, forms: pa.Array, form_words: Ints, is_word: Flags) -> Ints:
    """What each form says of a capital after it."""
    kinds: Ints = np.where(is_word, encode.WORD, encode.OTHER).astype(np.uint8)
    names = (looks_like_name(form) for block in python_blocks(forms) for form in block)
    kinds[np.fromiter(names, bool, len(forms)) & is_word] = encode.NAME
    kinds[np.isin(form_words, vocabulary.ids_of([*CAPITAL_FOLLOWS]))] = encode.OPENER
    kinds[[START_ID, END_ID]] = encode.LINE_END, encode.SENTENCE_END
    return kinds


def choose_spellings(
    vocabulary: Vocabulary,
    forms: pa.Array,
    form_words: Ints,
    counts: Ints,
    mid_sentence: Ints,
    after_name: Ints,
) -> Spelling:
    """Each token's commonest form in mid-sentence; failing that, its commonest form anywhere."""
    is_folded = pc.equal(forms, vocabulary.text.take(form_words)).to_numpy(zero_copy_only=False)
    order = sort_order(form_words, -mid_sentence, (~is_folded).view(np.uint8), -counts)
    best = order[changes(form_words[order])]
    best[UNKNOWN_ID] = UNKNOWN_ID
    seen_mid_sentence = iter((mid_sentence[best] > 0).tolist())
    usual = map_strings(
        forms.take(best),
        lambda form: usual_spelling(
            form, vocabulary.language, mid_sentence=next(seen_mid_sentence)
        ),
    )
    # One capital more than not may be a stray title.
    in_names = sum_by(form_words, np.where(is_folded, -after_name, after_name), len(usual)) > 1
    in_names[UNKNOWN_ID] = False
    in_names[vocabulary.stop] = False  # their capitals come from headlines
    return Spelling(usual, in_names)
