"""Spelling a word as a person would write it at the cursor."""

from nextword.text.tokens import OPENERS

# After these, as at a sentence's start, a capital says nothing about a word.
CAPITAL_FOLLOWS = OPENERS | {":"}
_ALWAYS_CAPITAL = {"en": frozenset(("i", "i'm", "i'll", "i've", "i'd"))}


def usual_spelling(written: str, language: str, *, mid_sentence: bool) -> str:
    """The spelling to keep for a word that is most often `written` so."""
    folded = written.lower()
    if folded in _ALWAYS_CAPITAL.get(language, ()):
        return capitalize(folded)
    # A capital that was only ever seen at the start of a sentence says nothing about the word.
    return folded if not mid_sentence and written == capitalize(folded) else written


def looks_like_name(token: str) -> bool:
    """Is it written as London is, and not as I, I'm, LOL or Lee's?"""
    return token[0].isupper() and token[1:].islower() and "'" not in token


def capitalize(word: str) -> str:
    return word[:1].title() + word[1:]


def spell(usual: str, typed: str, *, capital: bool) -> str:
    """Give a word its capitals: its own, one that its place calls for, and those already typed."""
    if capital and usual.islower():
        usual = capitalize(usual)
    if not typed or typed.islower():
        return usual
    if typed.replace("ß", "").isupper() and sum(map(str.isupper, typed)) > 1:
        return usual.upper()
    capitals = iter([letter.isupper() for letter in typed if letter != "'"])
    return "".join(
        letter.title() if letter != "'" and next(capitals, False) else letter for letter in usual
    )
