"""The tokens that are not words, and the two forms by which words are compared."""

import unicodedata

START = "<s>"
END = "</s>"
UNKNOWN = "<unk>"
# Every model holds these first, so their ids are the same in all of them.
RESERVED = (START, END, UNKNOWN)
START_ID, END_ID, UNKNOWN_ID = range(len(RESERVED))

PLACEHOLDERS = ("num", "time", "date", "url", "email", "handle", "hashtag", "emoji", "long")
OPEN_QUOTE = "“"
CLOSE_QUOTE = "”"
PLAIN_QUOTE = '"'  # only in an imported model, where it serves for both
OPENERS = frozenset((OPEN_QUOTE, "(", "[", "{", "¿", "¡"))
STOPS = frozenset(".!?।。！？؟")

# Accents of Latin, Greek and Cyrillic, and the optional points of Hebrew and Arabic. Marks that
# spell vowels, as in Hindi, are not among them.
_OPTIONAL: dict[int, str | None] = dict.fromkeys(
    [ord("'"), *range(0x300, 0x370), *range(0x591, 0x5BE), *range(0x64B, 0x653)]
)
# Letters whose stroke Unicode does not treat as an accent.
_OPTIONAL.update(zip(map(ord, "øłđı"), "oldi", strict=True))


def is_word(token: str) -> bool:
    return token[0].isalnum()


def kind_of(token: str) -> str:
    if is_word(token):
        return "word"
    if token in (START, END):
        return "boundary"
    return "placeholder" if len(token) > 1 and token[0] == "<" else "punctuation"


def fold(token: str) -> str:
    """The form in which a token is counted."""
    return token.lower()


def match_key(word: str) -> str:
    """The form in which a prefix is matched: no case, accents or apostrophes."""
    if word.isascii():
        return word.lower().replace("'", "")
    return _decomposed(word).translate(_OPTIONAL)


def keeps_typed_marks(word: str, typed: str) -> bool:
    """Does `word` start with `typed`, if it may add accents and apostrophes but not lose any?"""
    remaining = iter(_decomposed(word))
    for wanted in _decomposed(typed):
        for found in remaining:
            bare = _OPTIONAL.get(ord(found), found)
            if wanted in (found, bare):
                break
            if bare is not None:
                return False
        else:
            return False
    return True


def _decomposed(word: str) -> str:
    return unicodedata.normalize("NFD", word.casefold())
