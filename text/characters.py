"""Unicode, reduced to what the tokenizer must tell apart."""

import re
import unicodedata
from collections.abc import Callable

from nextword.text.tokens import STOPS

_LOOK_ALIKES = {
    **dict.fromkeys("’‘‚‛ʼ´`′＇", "'"),
    **dict.fromkeys("“”„‟«»″‹›", '"'),
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("–―‒", "—"),
    "…": "...",
    "＠": "@",
    "＃": "#",
    "\ufffd": " ",
}
# Colours and cursor moves, as in a saved terminal session. Their tails would stick to words.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-9;:?]*+[A-HJKfhlm]|\(B)")


class _Table(dict[int, str]):
    """A table for `str.translate` that is filled as characters are met."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = replacement = self._rule(chr(code))
        return replacement


def _cleaned(character: str) -> str:
    if character.isspace():
        return " "
    if "\x80" <= character <= "\x9f":
        # Windows-1252 punctuation that was once decoded as Latin-1.
        character = character.encode("latin-1").decode("cp1252", "replace")
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    return " " if category in ("Cc", "Cs") else _LOOK_ALIKES.get(character, character)


def _shape(character: str) -> str:
    if character.isascii():
        return character
    category = unicodedata.category(character)
    if category[0] == "L":
        return "Q" if character.isupper() else "q"
    if category[0] == "N":
        return "0"
    if category[0] == "M":
        return "\x01"
    if category in ("So", "Sk", "Co", "Cn") and character not in "°©®™№":
        return "\x02"
    return "\x03" if character in STOPS else "\x04"


_CLEANED = _Table(_cleaned)
_SHAPES = _Table(_shape)


def clean(text: str) -> str:
    """Drop invisible characters, turn controls into spaces, and give look-alikes one form."""
    if text.isascii() and text.isprintable() and "`" not in text:
        return text
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    text = text.translate(_CLEANED)
    # Composing can itself produce a look-alike, as it does for the Greek oxia.
    return unicodedata.normalize("NFC", text).translate(_CLEANED)


def shape(text: str) -> str:
    r"""Stand an ASCII character in for each other one, so that an ASCII pattern can read `text`.

    A letter becomes q or Q, a digit 0, a combining mark \x01, a pictograph \x02, a sentence's
    stop \x03, and other punctuation \x04.
    """
    return text if text.isascii() else text.translate(_SHAPES)
