"""Spelling a word as a person would write it at the cursor."""

_ALWAYS_CAPITAL = {"en": frozenset(("i", "i'm", "i'll", "i've", "i'd"))}


def usual_spelling(written: str, language: str, *, mid_sentence: bool) -> str:
    """The spelling to keep for a word that is most often `written` so."""
    folded = written.lower()
    if folded in _ALWAYS_CAPITAL.get(language, ()):
        return capitalize(folded)
    # A capital that was only ever seen at the start of a sentence says nothing about the word.
    return folded if not mid_sentence and written == capitalize(folded) else written


def capitalize(word: str) -> str:
    return word[:1].title() + word[1:]


def spell(usual: str, typed: str, *, starts_sentence: bool) -> str:
    """Give a word its capitals: its own, a sentence's first, and those already typed."""
    if starts_sentence and usual.islower():
        usual = capitalize(usual)
    if not typed or typed.islower():
        return usual
    if typed.replace("ß", "").isupper() and sum(map(str.isupper, typed)) > 1:
        return usual.upper()
    capitals = iter([letter.isupper() for letter in typed if letter != "'"])
    return "".join(
        letter.title() if letter != "'" and next(capitals, False) else letter for letter in usual
    )
