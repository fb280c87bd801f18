"""What stands before the cursor: the sentence so far, and the word being typed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from nextword.text.characters import clean
from nextword.text.tokenizer import MAX_WORD, Tokenizer
from nextword.text.tokens import END, OPENERS, START, fold, is_word

# Only this many characters are read, so a long text costs no more than a paragraph.
WINDOW = 2000
# Added to a text, this letter joins the word being typed or starts the next one.
_NEXT_LETTER = "X"


class Cursor(NamedTuple):
    text: str
    """The end of the text, less `unfinished`."""
    unfinished: tuple[str, ...]
    """The tokens, as written, that touch the word being typed from the left."""
    context: tuple[str, ...]
    """The last tokens of the sentence, folded, from START if that is near."""
    prefix: str
    """The word being typed."""
    replaces: int
    """How many characters of the text spell the prefix."""

    @property
    def starts_sentence(self) -> bool:
        for token in reversed(self.context):
            if token not in OPENERS:
                return token == START
        return False


class CursorReader:
    def __init__(self, language: str, context_length: int) -> None:
        self.tokenizer = Tokenizer(language)
        self._length = context_length
        self._written = lru_cache(1 << 15)(self.tokenizer.run)

    def after(self, text: str) -> Cursor:
        """The cursor after `text`, whose last word is finished."""
        text = text[-WINDOW:]
        return Cursor(text, (), self._context(text, ()), "", 0)

    def within(self, text: str) -> Cursor | None:
        """The cursor at the end of `text`; None inside a link, handle or the like."""
        text = text[-WINDOW:]
        if not text or text[-1].isspace():
            return self.after(text)
        run = text.rsplit(None, 1)[-1]
        *unfinished, last = self._written(run + _NEXT_LETTER)
        if not is_word(last):
            return None
        text, prefix = text[: -len(run)], last[:-1]
        if run[-2:-1] == "." and prefix == run[-1] and prefix.isalpha():
            # One more letter would split a word such as U.S at its dot.
            *before, whole = self._written(run)
            if is_word(whole):
                unfinished, prefix = before, whole
        context = self._context(text, unfinished)
        return Cursor(text, tuple(unfinished), context, prefix, _typed_length(run, prefix))

    def in_context(self, text: str) -> Iterator[tuple[tuple[str, ...], str]]:
        """Each token of `text` as it is counted, after its context."""
        for sentence in self.tokenizer.sentences(text):
            for place, token in enumerate(sentence[1:], 1):
                yield tuple(sentence[max(place - self._length, 0) : place]), token

    def recent(self, cursor: Cursor, runs: int) -> list[str]:
        """The tokens of the last `runs` runs, as written, with END after each sentence and line."""
        tokens = list(cursor.unfinished)
        ended = False
        for line in reversed(cursor.text.replace("\r", "\n").split("\n")):
            own = line.split()[-runs:]
            written = [*chain.from_iterable(map(self._written, own))]
            if ended and written and written[-1] != END:
                written.append(END)
            tokens[:0] = written
            ended = True
            runs -= len(own) + 1
            if runs < 1:
                break
        return tokens

    def _context(self, text: str, unfinished: Sequence[str]) -> tuple[str, ...]:
        line = text[max(text.rfind("\n"), text.rfind("\r")) + 1 :]
        tokens = list(unfinished)
        length = self._length
        runs = line.rsplit(None, length)
        while len(tokens) < length and runs:
            if len(runs) == 1:
                # What is left is needed after all, if some runs held no token.
                runs = runs[0].split()
            tokens[:0] = self._written(runs.pop())
        tokens.insert(0, END)
        while END in tokens:
            del tokens[: tokens.index(END) + 1]
        return (START, *map(fold, tokens))[-length:]


def _typed_length(run: str, prefix: str) -> int:
    """Typed text can be longer than its clean form: it may be decomposed, or hold invisibles."""
    if run.endswith(prefix):
        return len(prefix)
    lengths = range(1, min(len(run), 4 * MAX_WORD) + 1)
    return next((n for n in lengths if clean(run[-n:]) == prefix), len(run))
