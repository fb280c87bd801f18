"""N-grams to records that sort by context, and a batch of records to contexts with followers.

A record is a context's tokens from right to left, padded with -1; a number that tells apart the
ways in which the file spells that context; the next word's form, or BACKOFF; and the log10 value.
"""

from typing import NamedTuple

import numpy as np

from nextword.db.format import COST_SCALE
from nextword.pipeline.arpa.entries import Entries
from nextword.pipeline.arpa.lexicon import LEFT_OUT, Lexicon
from nextword.pipeline.arrays import Floats, Ints, changes, numbering, sort_order
from nextword.pipeline.rows import cost
from nextword.pipeline.spill import ROW_TYPE
from nextword.text.tokens import END_ID, START_ID

BACKOFF = -1
VALUE_FIELDS = 3
_VALUE_SCALE = 10**7  # fits 32 bits down to -214
_HASH_FACTOR = np.uint32(0x9E3779B1)


class Merged(NamedTuple):
    contexts: Ints
    """Distinct and in order, with a row for each place from the right."""
    backoff: Floats
    """For each context, the cost of backing off to its parent."""
    context: Ints
    """For each n-gram, its place among `contexts`. They are in the order of (context, word)."""
    word: Ints
    cost: Ints
    by_cost: Ints
    """The n-grams in the order of (context, cost, word)."""


def records(forms: Ints, entries: Entries, lexicon: Lexicon, order: int) -> Ints:
    """An n-gram gives one record to its context, and its backoff one to the context it spells."""
    tokens = lexicon.token_of.take(forms)
    # No question holds a token that was left out, or reaches across a sentence's boundary.
    wanted = ~(
        (forms == LEFT_OUT).any(axis=1)
        | (tokens[:, 1:] == START_ID).any(axis=1)
        | (tokens[:, :-1] == END_ID).any(axis=1)
    )
    follows = wanted & (tokens[:, -1] != START_ID)
    result = _records(
        forms[follows, :-1], forms[follows, -1], entries.probability[follows], lexicon, order
    )
    if forms.shape[1] == order:
        return result
    leads = wanted & (tokens[:, -1] != END_ID) & (entries.backoff != 0)
    backoffs = _records(forms[leads], BACKOFF, entries.backoff[leads], lexicon, order)
    return np.concatenate([result, backoffs])


def _records(context: Ints, word: Ints | int, value: Floats, lexicon: Lexicon, order: int) -> Ints:
    result = np.full((len(context), order - 1 + VALUE_FIELDS), -1, ROW_TYPE)
    spelling = np.zeros(len(context), np.uint32)
    for place, forms in enumerate(context.T[::-1]):
        result[:, place] = lexicon.token_of.take(forms)
        spelling = spelling * _HASH_FACTOR + lexicon.variant_of.take(forms)
    result[:, -3] = spelling & 0x7FFFFFFF
    result[:, -2] = word
    result[:, -1] = np.rint(value * _VALUE_SCALE)
    return result


def merge(batch: Ints, token_of: Ints) -> Merged:
    """Of a context's spellings, keep the one with most followers. Add up a follower's forms."""
    columns = batch.T.copy()
    columns = columns.take(sort_order(*columns[:-1]), axis=1)
    spelling, form, value = columns[-VALUE_FIELDS:]
    # The constant column serves a model of order 1, whose contexts have no tokens.
    new_context = changes(np.zeros(len(form), np.int8), *columns[:-VALUE_FIELDS])
    new_spelling = new_context | changes(spelling)
    context, spelled = numbering(new_context), numbering(new_spelling)
    kept = new_spelling | changes(form)  # as in KenLM, the first of two equal n-grams counts

    followers = np.bincount(spelled, kept & (form != BACKOFF)).astype(np.int64)
    context_of = context[new_spelling]
    by_followers = sort_order(context_of, -followers)
    kept &= by_followers[changes(context_of)].take(context) == spelled

    backoff = np.zeros(context[-1] + 1)
    rows = np.flatnonzero(kept & (form == BACKOFF))
    backoff[context[rows]] = value[rows] * (-COST_SCALE * np.log(10) / _VALUE_SCALE)

    rows = np.flatnonzero(kept & (form != BACKOFF))
    context, word = context.take(rows), token_of.take(form.take(rows))
    new_word = changes(context, word)
    probability = np.bincount(numbering(new_word), 10 ** (value.take(rows) / _VALUE_SCALE))
    context, word, costs = context[new_word], word[new_word], cost(np.minimum(probability, 1.0))
    contexts = columns[:-VALUE_FIELDS, new_context]
    return Merged(contexts, backoff, context, word, costs, sort_order(context, costs))
