"""When two spellings are the same word to a person who blocks or forgets it."""

import re
import unicodedata

from nextword.text.characters import clean


def plain_form(word: str) -> str:
    """One form for every letter case and Unicode form of a word. Accents still tell words apart."""
    if word.isascii():
        return word.lower()
    folded = unicodedata.normalize("NFKC", clean(word)).casefold()
    # Folding İ leaves its dot behind.
    return unicodedata.normalize("NFKC", folded).replace("i\u0307", "i")


def holder_pattern(words: list[str]) -> re.Pattern[str]:
    """Finds these plain forms, also within "priya's" or "anti-priya", but not "can" in "can't"."""
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, words))})(?![^\W_]|'t\b)")
