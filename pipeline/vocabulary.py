"""The tokens of a model, numbered as `schema.sql` describes."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nextword.pipeline.arrays import Flags, Ints, offsets, sort_order, sum_by
from nextword.pipeline.options import BuildOptions
from nextword.pipeline.runs import map_strings
from nextword.text.tokens import RESERVED, UNKNOWN_ID, fold, is_word, kind_of, match_key
from nextword.text.wordlists import profanity, stop_words


@dataclass(frozen=True)
class Vocabulary:
    language: str
    text: pa.Array
    key: pa.Array
    first_word: int
    """Ids from here on are words; those below are not."""
    stop: Flags

    def __len__(self) -> int:
        return len(self.text)

    def ids_of(self, tokens: list[str]) -> Ints:
        """The ids of those among `tokens`, none of them a word, that the corpus holds."""
        return np.flatnonzero(_among(self.text[: self.first_word], tokens))

    def phrases(self, words: Ints) -> pa.Array:
        """The text of each row of ids. A row ends at its first negative id."""
        present = words >= 0
        tokens = self.text.take(words[present])
        lists = pa.LargeListArray.from_arrays(offsets(present.sum(axis=1)), tokens)
        return pc.binary_join(lists, pa.scalar(" ", pa.large_string()))

    def word_columns(
        self, spelling: pa.Array, in_names: Flags, counts: Ints | None
    ) -> list[pa.Array]:
        """The columns of the table `word`."""
        kinds = [kind_of(token) for token in self.text[: self.first_word].to_pylist()]
        words = pa.repeat("word", len(self) - self.first_word)
        return [
            pa.array(np.arange(len(self))),
            self.text,
            spelling,
            self.key,
            pa.concat_arrays([pa.array(kinds), words]),
            pa.nulls(len(self)) if counts is None else pa.array(counts),
            pa.array(self.stop.view(np.uint8)),
            pa.array(self._profane().view(np.uint8)),
            pa.array(in_names.view(np.uint8)),
        ]

    def _profane(self) -> Flags:
        listed = profanity(self.language)
        flags = _among(self.text, listed.words)
        rooted = pc.indices_nonzero(pc.match_substring_regex(self.text, listed.roots))
        flags[rooted.to_numpy()] = [word in listed for word in self.text.take(rooted).to_pylist()]
        return flags


def number_tokens(
    forms: pa.Array, counts: Ints, options: BuildOptions
) -> tuple[Vocabulary, Ints, Flags]:
    """Fold and number `forms`, which start with the reserved tokens.

    Also give each form's id, and whether it is a word.

    Words that the options leave out become UNKNOWN.
    """
    folded = map_strings(forms, fold).dictionary_encode()
    text, form_tokens = folded.dictionary, folded.indices.to_numpy()
    key = map_strings(text, lambda token: match_key(token) if is_word(token) else None)
    words = pc.is_valid(key)
    unreserved = pa.table({"key": pc.fill_null(key, ""), "text": text})[len(RESERVED) :]
    order = pc.sort_indices(unreserved, [("key", "ascending"), ("text", "ascending")])
    order = np.concatenate([np.arange(len(RESERVED)), order.to_numpy().astype(int) + len(RESERVED)])
    first_word = key.null_count
    word_counts = sum_by(form_tokens, counts, len(text))[order[first_word:]]
    kept = _commonest(word_counts, options.most_words(int(word_counts.sum())), options.coverage)
    if options.only_words is not None:
        kept &= _among(text.take(order[first_word:]), options.only_words)
    order = np.append(order[:first_word], order[first_word:][kept])

    ids = np.full(len(text), UNKNOWN_ID, np.int32)
    ids[order] = np.arange(len(order))
    text = text.take(order)
    stop = _among(text, stop_words(options.language))
    stop[:first_word] = False
    vocabulary = Vocabulary(options.language, text, key.take(order), first_word, stop)
    return vocabulary, ids[form_tokens], words.to_numpy(zero_copy_only=False)[form_tokens]


def _commonest(counts: Ints, size: int | None, coverage: float | None) -> Flags:
    kept = np.ones(len(counts), bool)
    if size is not None or coverage is not None:
        commonest = sort_order(-counts)
        covering = np.searchsorted(np.cumsum(counts[commonest]), (coverage or 1) * counts.sum()) + 1
        kept[commonest[min(int(covering), size or len(counts)) :]] = False
    return kept


def _among(strings: pa.Array, words: Collection[str]) -> Flags:
    found = pc.is_in(strings, pa.array(list(words), pa.large_string()))
    flags: Flags = found.to_numpy(zero_copy_only=False)
    return flags
