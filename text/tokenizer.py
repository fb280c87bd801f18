"""The one tokenizer, for building and for asking.

It reads one whitespace-separated run at a time and never looks at the runs around it. So a build
tokenizes each distinct run once, and a query only the last few.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from nextword.text.abbreviations import ORDINAL_DOT, abbreviations
from nextword.text.characters import clean, shape
from nextword.text.tokens import CLOSE_QUOTE, END, OPEN_QUOTE, OPENERS, START, fold

MAX_WORD = 64
MAX_RUN = 1000
LONG = "<long>"

# Matched against a run's `shape`. A group named after a placeholder becomes that placeholder.
_TOKEN = re.compile(
    r"""
      (?P<plain> [a-z]++ (?! [\w\x01.@:%+'&=-] ) )  # the commonest come first
    | (?P<comma> ,++ )
    | (?P<dots> \.{2,}+ (?![!?]) )
    | (?P<stop> [.!?\x03]++ )
    | (?P<dash> --++ )
    | (?P<quote> ['"]++ )
    | (?P<url> (?: [a-z] [a-z0-9+-]{1,24}+ :// | www\d?\. | mailto:
                 | (?: localhost | \d{1,3}+ (?: \. \d{1,3}+ ){3} ) (?: : \d++ )? / )
        .* [^.,;:!?'")\]>] )
    | (?P<email> [a-z0-9] [\w\x01.%+'&=-]{0,63}+ @ [\w\x01-]++ (?: \. [\w\x01-]++ )* )
    | (?P<site> (?: [a-z0-9] [\w\x01-]{0,62}+ \. ){1,8}
        (?: (?-i: com|org|net|edu|gov|info|biz|io|ly|tv|fm|uk|de|fi|ru|ca|au|eu|co|ch|fr|nl|app|dev
                  |xyz|(?<=\.co\.)[a-z]{2}|(?<=\.(?:com|org|net|edu|gov)\.)[a-z]{2}
                  |COM|ORG|NET ) (?![\w\x01'])
          | [a-z]{2,6} (?= (?: : \d++ )? /\w ) )
        (?: : \d++ )? (?: [/?\#] .* [^.,;:!?'")\]>] | / )? )
    | (?P<handle> @ \w [\w\x01]*+ (?: [.@] \w++ (?= [.@] \w ) | (?-i: [.-] [a-z]\w*+ ) )* )
    | (?P<hashtag> \# (?= [0-9_]*+ [a-z] ) [\w\x01]++ )
    | (?P<date> (?: \d{4} [-/.] \d\d? [-/.] \d\d? (?: T [\d:]++ Z? )?
                  | \d\d? [-/.] \d\d? [-/.] (?: \d{4} | \d\d )
                  | \d\d? / \d\d? ) (?! \w | [-/.]\d ) )
    | (?P<time> \d\d? (?: (?: [:.] \d\d )? [ap] \.? m | (?: : \d\d ){1,2} ) (?!\w) )
    | (?P<num> \d++ (?: [-.,:/] \d++ )++ (?: [a-z]{1,2} (?![a-z]) )?
             | \d++ (?: st | nd | rd | th | '?s | k | m )? (?! [a-z0-9] ) )
    | (?P<emoji> [\x02] [\x01\x02]*+ | (?: [:;=] ['-]? (?: [()]++ | [dp/|]++ ) | <3++ ) (?![\w/])
               | ^ \( -? [:;] $ | [-^] _++ [-^] )
    | (?P<dotted> (?: ph\.d | [a-z] (?: \. [a-z] )+ ) (?: 's )? (?! [\w\x01] ) )
    | (?P<word> [a-z0-9] [a-z0-9\x01]*+ (?: ['&-] [a-z] [a-z0-9\x01]*+ )*+ )
    | (?P<mark> [^\x01] ) (?P=mark)*+
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Most runs are one word with some punctuation around it.
_WRAPPED_WORD = re.compile(
    r"""([("“]{0,3})([A-Za-z]{2,30}(?:['’-][A-Za-z]{1,15}){0,2})([,.!?:;")”]{0,5})"""
)
# Long enough to be a telephone or account number.
_MANY_DIGITS = re.compile(r"\d{5}")
_FIXED = {"site": "<url>", "dots": "…", "dash": "—"}
_CLOSERS = frozenset((CLOSE_QUOTE, ")", "]", "}"))
LINE_BREAK = re.compile("\r\n?|\n")


class Tokenizer:
    def __init__(self, language: str = "en") -> None:
        self._abbreviations = abbreviations(language)
        self._ordinal_dot = language in ORDINAL_DOT
        self._wrapping = lru_cache(4096)(self._tokens_around)

    def run(self, run: str) -> list[str]:
        """The tokens of text without a line break, as written, with END where a sentence ends."""
        if run.isalpha() and run.isascii() and len(run) <= MAX_WORD:
            return [run]
        if wrapped := _WRAPPED_WORD.fullmatch(run):
            lead, word, tail = wrapped.groups()
            before, after = self._wrapping(lead, word.lower() in self._abbreviations, tail)
            return [*before, word.replace("’", "'"), *after]
        return [token for piece in clean(run).split() for token in self._piece(piece)]

    def sentences(self, text: str) -> Iterator[list[str]]:
        """Each sentence as it is counted: folded, between START and END."""
        for line in LINE_BREAK.split(text):
            sentence = [START]
            for token in [*self.run(line), END]:
                if token != END:
                    sentence.append(fold(token))
                elif len(sentence) > 1:
                    yield [*sentence, END]
                    sentence = [START]

    def _tokens_around(
        self, lead: str, abbreviation: bool, tail: str
    ) -> tuple[list[str], list[str]]:
        """Punctuation reads the same around any word, so a stand-in answers for them all."""
        stand_in = "etc" if abbreviation else "word"
        tokens = self._piece(clean(lead + stand_in + tail))
        place = tokens.index(stand_in)
        return tokens[:place], tokens[place + 1 :]

    def _piece(self, piece: str) -> list[str]:
        if len(piece) > MAX_RUN:
            return [LONG]
        shaped = shape(piece)
        tokens: list[str] = []
        ended = False
        before = ""  # the text of the last match, unless that was a placeholder other than <num>
        for match in _TOKEN.finditer(shaped):
            kind = match.lastgroup
            start, stop = match.span()
            text = token = piece[start:stop]
            if kind in ("plain", "word", "dotted"):
                if len(text) > MAX_WORD:
                    token = LONG
                elif kind == "word" and _MANY_DIGITS.search(match[0]):
                    token = "<num>"
            elif kind == "stop":
                token = "?" if "?" in text else text[-1]
            elif kind == "quote":
                opens = not tokens or tokens[-1] in OPENERS
                token = OPEN_QUOTE if opens or shaped[stop : stop + 1].isalnum() else CLOSE_QUOTE
            elif kind in ("comma", "mark"):
                token = text[0]
            else:
                token = _FIXED.get(kind or "", f"<{kind}>")

            if ended and token not in _CLOSERS:
                # Punctuation such as the comma of `"Why?", she asked` carries the sentence on.
                if token not in ",;:":
                    tokens.append(END)
                ended = False
            if kind == "stop":
                ended = token != "." or self._ends_sentence(before, shaped[stop : stop + 1])
            tokens.append(token)
            before = text if kind in ("plain", "word", "dotted", "num", "time") else ""
        if ended:
            tokens.append(END)
        return tokens

    def _ends_sentence(self, before: str, after: str) -> bool:
        """Does a full stop between this word and this character end the sentence?"""
        if after.islower() or after.isdigit() or fold(before) in self._abbreviations:
            return False
        if before.isdigit():
            return not (self._ordinal_dot and len(before) <= 2)
        is_initial = len(before) == 1 and before.isupper() and before not in "IЯ"
        return not (is_initial or (before[-2:-1] == "." and before[-1].isalpha()))
