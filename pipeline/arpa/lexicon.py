"""Another toolkit's tokens as ours. Several of its forms, such as The and the, may become one."""

import numpy as np
import pyarrow as pa

from nextword.pipeline.arpa.entries import Entries
from nextword.pipeline.arpa.sections import Piece, malformed, quoted
from nextword.pipeline.arrays import Floats, Ints, rank_within, sort_order
from nextword.pipeline.options import BuildOptions
from nextword.pipeline.runs import python_blocks
from nextword.pipeline.spelling import choose_spellings
from nextword.pipeline.vocabulary import number_tokens
from nextword.text.tokenizer import Tokenizer
from nextword.text.tokens import (
    CLOSE_QUOTE,
    END,
    OPEN_QUOTE,
    PLACEHOLDERS,
    PLAIN_QUOTE,
    RESERVED,
    fold,
    is_word,
    kind_of,
)

LEFT_OUT = -1
# The tokenizer tells a quote's direction by its place in a run, which a lone one does not have.
_FIXED = {
    **{token: token for token in (*RESERVED, *(f"<{name}>" for name in PLACEHOLDERS))},
    **dict.fromkeys(("“", "‘", "„", "«", "``", "`"), OPEN_QUOTE),
    **dict.fromkeys(("”", "’", "»", "''"), CLOSE_QUOTE),
    **dict.fromkeys(('"', "'"), PLAIN_QUOTE),
}
# With this share of its words in capitals, a vocabulary's case says nothing about spelling.
_ALL_CAPITALS = 0.9


class Lexicon:
    """Numbers the file's forms in the order of their tokens, and those of one token by chance."""

    def __init__(self, listed: pa.Array, probability: Floats, options: BuildOptions) -> None:
        likeliest_first = listed.take(np.argsort(-probability, kind="stable"))
        blocks = python_blocks(likeliest_first.unique())
        forms = [form for block in blocks for form in block]
        # N-grams may use the reserved tokens without the 1-grams listing them.
        forms += sorted({*RESERVED, *map(str.upper, RESERVED)}.difference(forms))
        tokenizer = Tokenizer(options.language)
        tokens = [_our_token(form, tokenizer) for form in forms]
        usable = [form for form, token in zip(forms, tokens, strict=True) if token]
        written = pa.array([*RESERVED, *_cased(list(filter(None, tokens)))], pa.large_string())

        likelihood = np.arange(len(written), 0, -1)
        self.vocabulary, ids, _ = number_tokens(written, likelihood, options)
        self.spelling = choose_spellings(
            self.vocabulary, written, ids, likelihood, likelihood, np.zeros_like(likelihood)
        )
        ids = ids[len(RESERVED) :]
        order = sort_order(ids)
        self.token_of: Ints = ids[order]
        self.variant_of = rank_within(self.token_of).astype(np.uint32)
        """0 for the likeliest form of its token, 1 for the next, and so on."""
        self._numbers = dict.fromkeys(forms, LEFT_OUT)
        self._numbers.update(zip(usable, sort_order(order).tolist(), strict=True))
        self.left_out = len(forms) - len(usable)
        self.merged = int(np.count_nonzero(self.variant_of[self.token_of >= len(RESERVED)]))

    def forms(self, piece: Piece, entries: Entries) -> Ints:
        """A row of form numbers for each n-gram."""
        encoded = entries.tokens.dictionary_encode()
        indices = encoded.indices.to_numpy()
        distinct = encoded.dictionary.to_numpy(zero_copy_only=False).tolist()
        try:
            numbers = np.fromiter(map(self._numbers.__getitem__, distinct), np.int32)
        except KeyError as error:
            [form] = error.args
            line = entries.lines[np.argmax(indices == distinct.index(form)) // piece.n]
            cause = f"{quoted(form)} in this {piece.n}-gram is not among the 1-grams"
            raise malformed(piece.file, int(line), cause) from None
        forms: Ints = numbers.take(indices).reshape(-1, piece.n)
        return forms


def _our_token(form: str, tokenizer: Tokenizer) -> str | None:
    """The token that typing `form` gives, as written; None if it gives none, or several.

    Punctuation after a word is let go, as in `Mr.` and in models of text split at spaces alone.
    """
    if fixed := _FIXED.get(fold(form)):
        return fixed
    tokens = tokenizer.run(form)
    if len(tokens) == 1:
        return tokens[0]
    rest = {kind_of(token) for token in tokens[1:] if token != END}
    if tokens and (not rest or (rest == {"punctuation"} and is_word(tokens[0]))):
        return tokens[0]
    return None


def _cased(tokens: list[str]) -> list[str]:
    capitals = sum(map(str.isupper, tokens))
    cased = sum(token.lower() != token.upper() and is_word(token) for token in tokens)
    return list(map(fold, tokens)) if capitals >= _ALL_CAPITALS * cased else tokens
