import unicodedata

import pytest
from conftest import rows
from hypothesis import given
from hypothesis import strategies as st

from nextword.text.cursor import CursorReader
from nextword.text.tokenizer import Tokenizer
from nextword.text.tokens import is_word, keeps_typed_marks, match_key
from nextword.text.wordlists import Profanity

PIECES = [
    "a",
    "Mr",
    "no",
    "I",
    "7",
    "é",
    "e\u0301",
    "\u200b",
    "\x00",
    "\x1b",
    "\x1b[1m",
    "\x92",
    "\u00a0",
    "😀",
    "www",
]
messy = st.lists(st.sampled_from([*PIECES, *"  \n.,!?'\"()-@#:/“”"]), max_size=30).map("".join)
any_text = messy | st.text(max_size=40)


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("en", "I can’t, won't; well-known AT&T", "I can't , won't ; well-known AT&T"),
        ("en", 'He said "Stop!" Then left.', "He said “ Stop ! ” </s> Then left . </s>"),
        ("en", "Dr. J. Lee, e.g. in the U.S. now", "Dr . J . Lee , e.g . in the U.S . now"),
        ("en", "so do I. What?! wait... ok", "so do I . </s> What ? </s> wait … ok"),
        ("en", "done.Next node.js", "done . </s> Next node . js"),
        (
            "en",
            "40 $3.50 1,000 2nd 6-inch 555-1234",
            "<num> $ <num> <num> <num> <num> - inch <num>",
        ),
        ("en", "mp3 b4 tel5551234", "mp3 b4 <num>"),
        ("en", "7pm 7:30 12:00:01 2024-01-02 1/2/24", "<time> <time> <time> <date> <date>"),
        (
            "en",
            "(https://a.org/b?c=1), www.a.b t.co/x a.com.",
            "( <url> ) , <url> <url> <url> . </s>",
        ),
        ("en", "jo.b+c@mail.example.org, @jo_b #tag #1", "<email> , <handle> <hashtag> # <num>"),
        ("en", "ok:) <3 😀😀 :D", "ok <emoji> <emoji> <emoji> <emoji>"),
        ("en", "<s> </s> <unk>", "< s > < / s > < unk >"),
        ("en", "hy\u00adphen ze\u200bro a\x1ab\x00c", "hyphen zero a b c"),
        ("en", "मुझे हिन्दी पसंद।", "मुझे हिन्दी पसंद । </s>"),
        ("en", f"{'a' * 65} {'a,' * 600}", "<long> <long>"),
        (
            "de",
            "Am 3. Mai, z. B. „Grüße“ usw. bis 2020.",
            "Am <num> . Mai , z . B . “ Grüße ” usw . bis <num> . </s>",
        ),
        ("fi", "Hyvää esim. yötä. vaa'an", "Hyvää esim . yötä . </s> vaa'an"),
        ("ru", "Это т.е. «ёжик», см. там.", "Это т.е . “ ёжик ” , см . там . </s>"),
    ],
)
def test_tokens(language, text, tokens):
    assert Tokenizer(language).run(text) == tokens.split()


@pytest.mark.parametrize(
    ("token", "texts"),
    [
        ("<url>", "s3://bucket/key postgresql://jo:secret@host/db chrome-extension://abc/page"),
        ("<url>", "example.com:8080/path localhost:8080/path 192.168.1.1/admin example.com#part"),
        ("<url>", "jo.co.nz jo.com.br jo_lee.com/a jo.xyz www2.jo.se a.b.c.d.e.f.com/x"),
        ("<email>", "jo&al@example.com jo=lee@example.com jo.lee＠example.com"),
        ("<handle>", "＠jo @jo-lee @jo.lee @mail-relay.com"),
        ("<hashtag>", "＃tag"),
    ],
)
def test_no_part_of_an_address_is_left(token, texts):
    assert Tokenizer().run(texts) == [token] * len(texts.split())


def test_terminal_codes_leave_nothing(make_db):
    text = "\x1b[32mI\x1b[0m \x1b[1;31m\x1b[Ksaw\x1b(B\x1b[m re\x1b[38;5;9md"
    assert Tokenizer().run(text) == ["I", "saw", "red"]
    assert CursorReader("en", 4).within(text).prefix == "red"
    counted = rows(make_db(f"{text}\x1b\nsaw\x1b"), "SELECT text FROM word WHERE kind = 'word'")
    assert sorted(counted) == [("i",), ("red",), ("saw",)]


@given(any_text)
def test_text_reads_the_same_whole_or_a_run_at_a_time(text):
    tokenizer = Tokenizer()
    assert tokenizer.run(text) == [token for run in text.split() for token in tokenizer.run(run)]


@given(
    st.text('("“', max_size=2),
    st.sampled_from(["www", "Mr", "no", "mailto", "pm", "it's", "OK", "co-op"]),
    st.text(',.!?:;")”', max_size=4),
)
def test_the_stand_in_for_a_word_changes_nothing(lead, word, tail):
    tokenizer = Tokenizer()
    assert tokenizer.run(lead + word + tail) == tokenizer.run(f"{lead}{word}{tail} ")


@given(any_text)
def test_tokens_are_printable_and_words_have_keys(text):
    for token in Tokenizer().run(text):
        assert token.split() == [token]
        assert not {"Cc", "Cf"} & set(map(unicodedata.category, token))
        assert match_key(token) or not is_word(token)


@given(any_text)
def test_a_query_sees_the_context_that_a_build_counts(text):
    *_, sentence = Tokenizer().sentences(f"{text} next")
    assert CursorReader("en", 4).after(text).context == tuple(sentence[:-2][-4:])


@pytest.mark.parametrize(
    ("word", "typed", "fits"),
    [
        ("résumé", "resumé", True),
        ("resume", "resumé", False),
        ("won't", "won'", True),
        ("wont", "won'", False),
        ("søn", "son", True),
        ("son", "sø", False),
    ],
)
def test_typed_marks_must_match(word, typed, fits):
    assert keeps_typed_marks(word, typed) == fits


@pytest.mark.parametrize(
    ("language", "profane", "ordinary"),
    [
        ("en", "fucked shitty assholes bitch's", "class assess escort spices scunthorpe shiitake"),
        ("de", "scheiße arschloch gefickt", "marsch rosette barsch"),
        ("fi", "vittu paskaa perkeleen", "tavara muna panna"),
        ("ru", "хуйня блядь заебал", "хлеб себе рубля небо"),
    ],
)
def test_profanity_has_inflections_and_spares_ordinary_words(language, profane, ordinary):
    profanity = Profanity(language)
    assert [w for w in f"{profane} {ordinary}".split() if w in profanity] == profane.split()
