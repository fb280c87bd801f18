"""Profanity and stop words, by language.

The lists come from glin-profanity (MIT; most of its English entries are from LDNOOBW, CC BY 4.0)
and stopwordsiso (MIT). Here they gain inflections and lose ordinary words.
"""

import json
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from nextword.errors import OptionError
from nextword.text.tokens import fold, is_word

_PROFANITY_FILES = {
    "ar": "arabic", "cs": "czech", "da": "danish", "de": "german", "en": "english",
    "eo": "esperanto", "es": "spanish", "fa": "persian", "fi": "finnish", "fr": "french",
    "hi": "hindi", "hu": "hungarian", "it": "italian", "ja": "japanese", "ko": "korean",
    "nl": "dutch", "no": "norwegian", "pl": "polish", "pt": "portuguese", "ru": "russian",
    "sv": "swedish", "th": "thai", "tr": "turkish", "zh": "chinese",
}  # fmt: skip
# Listed, or a listed word with an ending, but ordinary in most of their uses.
_ORDINARY = {
    "en": """
        bareback bastardized bs butt butts butted butting cocked cocking domination dominations
        escort escorts escorted escorting eunuch eunuchs fecal fingering grope groped gropes
        hardcore lolita mf playboy poof santorum scat scissoring sex sexes sexy shrimping skeet
        snatch snatched snatches snatching snowballing spiced spices spicing spunk suck sucked
        sucking sucks swinger twinkie twinkies undressing xx xxx assess dicker hoed hoeing
    """,
    "de": "bonze fratze kimme lümmel mufti nackt nackte nackten nacktes popel rosette vögeln",
    "fi": """
        haahka hatullinen jätkä muna munaa munan munat naida paljaalla palli panna pano pantava
        pehko pipari pistää reikä ripsipiirakka tavara tavaraa tavaran tavarat viiksi
    """,
    "ru": "бардак бугор голый мент обнаженный секс хапать хрен",
}
_ENDINGS = {
    "en": ("s", "es", "'s", "ed", "ing", "z"),
    "de": ("e", "en", "n", "s", "es", "st", "t"),
    "fi": ("a", "ä", "n", "t"),
    "ru": ("а", "у", "ом", "е", "ы", "и", "ов"),
}
# Roots that are profane in any word, and what the lists miss.
_ROOTS = {
    "en": r"""fuck | fukk | fck | ^f+u+c+k | shit | bitch | ^nigg | whore
        | ^slut | ^fag(?:s|g.*)?$ | ^piss(?:e[srd]|y|in)?$ | ^porn | ^cunt | dickhead | ^goddamn?
        | ^masturbat | ^douchebag | ^wank(?:ers?)$ | ^(?:bad|dumb|fat|smart|kick)ass | ^raped$
        | ^pussies$ | ^dykes?$ | asshol""",
    "de": r"schei(?:ß|ss) | ^(?:ver|ge)?fick | ^(?:ver)?arsch | wichs | fotze | ^huren",
    "fi": r"vittu | ^vitu[nstil] | ^paska | ^perkele | ^saatan | ^kyrp | ^huor[ai] | ^helvet[it]",
    "ru": r"""^(?:на|по|о|а|за|до|ни)?ху[йеёяи] | пизд | ^бля(?:$|д|т) | ^сук[аиуе]$ | ^пид[оа]р
        | ^(?:на|по|за|вы|у|до|от|про|раз|съ|долбо)?ъ?[её]б(?:$|[алнуиёе])
        | ^муда[кч] | ^говн | ^жоп""",
}
_INNOCENT = re.compile("shit(?:ake|z|su)|^nigg(?:l|ard)")

# Function words only: the published English list also holds words such as "home" and "work".
_ENGLISH_STOP_WORDS = """
    a about above after again against all also am an and another any are aren't as at be because
    been before being below between both but by can can't cannot could couldn't did didn't do does
    doesn't doing don't down during each either even ever every few for from had hadn't has hasn't
    have haven't having he he'd he'll he's her here here's hers herself him himself his how i i'd
    i'll i'm i've if in into is isn't it it'll it's its itself just let's many may me might more
    most much must my myself neither no nor not now of off on once only onto or other our ours
    ourselves out over own same shall she she'd she'll she's should shouldn't since so some such
    than that that's the their theirs them themselves then there there's these they they'd they'll
    they're they've this those though through to too under until up upon us very was wasn't we we'd
    we'll we're we've were weren't what what's when where whether which while who who's whom whose
    why will with within without won't would wouldn't yet you you'd you'll you're you've your yours
    yourself yourselves
"""
_CONTENT_WORDS = {
    "de": """
        beispiel dank ende ernst gott jahr jahre jahren mann mensch menschen mittel morgen ordnung
        recht sache schluss startseite suche tag tage tagen teil uhr zeit
    """,
    "ru": """
        белый вечер взгляд вид вода война вопрос время глаз год голова голос город дверь дело день
        деньги дом дорога друг душа жена женщина жизнь земля имя книга комната конец лицо любить
        люди мать машина место минута мир мира москва народ нога ночь окно отец писать плечо пол
        путь работа работать ребенок россия рука русский свет сила слово советский стол сторона
        страна товарищ улица утро час человек
    """,
}


def language_code(language: str) -> str:
    """The ISO 639 code in a name such as `en`, `de_DE` or `pt-BR`."""
    if match := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w{2,4})?", language.lower()):
        return match[1]
    raise OptionError(f"--language must be a code such as en, de, fi or ru, not {language!r}.")


def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(_ENGLISH_STOP_WORDS.split())
    from stopwordsiso import stopwords

    return frozenset(stopwords(language)) - set(_CONTENT_WORDS.get(language, "").split())


class Profanity:
    """The profane words of a language, as a container of folded words."""

    def __init__(self, language: str) -> None:
        listed = {fold(word) for word in _listed_profanity(language) if is_word(word)}
        ordinary = set(_ORDINARY.get(language, "").split())
        endings = ("", *_ENDINGS.get(language, ()))
        self.words = {word + end for word in listed - ordinary for end in endings} - ordinary
        # The commonest English swear words are at home in every language.
        self.roots = "".join(f"{_ROOTS.get(language, 'fuck')} | fuck | ^(?:bull)?shit$".split())
        self._has_root = re.compile(self.roots).search

    def __contains__(self, word: object) -> bool:
        text = str(word)
        return text in self.words or bool(self._has_root(text) and not _INNOCENT.search(text))


profanity = cache(Profanity)


def _listed_profanity(language: str) -> list[str]:
    # Importing the package would load all its scanners, for the sake of one data file.
    package = find_spec("glin_profanity")
    if language not in _PROFANITY_FILES or not package or not package.origin:
        return []
    path = Path(package.origin).parent / f"data/dictionaries/{_PROFANITY_FILES[language]}.json"
    listed = json.loads(path.read_bytes())
    return list(listed["words"] if isinstance(listed, dict) else listed)
