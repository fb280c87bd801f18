"""What learning stores, and what forgetting erases."""

import random
from collections import Counter

import pytest
from conftest import rows, words
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import generated_lines

import nextword
from nextword.db.personal import counting
from nextword.db.personal.words import PersonalWords


@pytest.fixture
def model(make_db):
    with nextword.Model(make_db("we ask him\nmy code is short"), personal=True) as model:
        yield model


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


def ngram_counts():
    sql = "SELECT context, word, count FROM ngram"
    return {(context, word): n for context, word, n in rows(PersonalWords().path, sql)}


def test_placeholders_keep_nothing(model, home):
    model.learn("mail jo@example.org or @jojo #hush https://example.org/hidden 555-0100 today")
    for detail in (b"example", b"jojo", b"hush", b"hidden", b"555-0100"):
        assert detail not in stored_bytes(home)
    assert ngram_counts()["<url> <num>", "today"] == 1


def test_asking_never_teaches(model, home):
    model.learn("hello world")

    def state():
        return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in home.rglob("*")}

    before = state()
    for _ in range(50):
        model.predict("helo wrl")
        model.complete("helo wrl")
    model.personal.summary()
    assert state() == before


@pytest.mark.parametrize(
    ("secret", "asked"),
    [
        ("plumzork", "PlumZork"),
        ("plümzork", "PLU\u0308MZORK"),
        ("plumzorkß", "PLUMZORKSS"),
        ("ｐlumzork", "plumzork,"),
    ],
)
def test_a_forgotten_word_is_in_no_files_bytes(model, home, tmp_path, secret, asked):
    lines = generated_lines(3, lines=1500, words=900)
    for place in random.Random(0).sample(range(len(lines)), 300):
        lines[place] = lines[place].replace(" ", f" {secret} ", 1)
    notes, other = tmp_path / f"{secret.title()}-notes.txt", tmp_path / "other.txt"
    notes.write_text("\n".join(lines), encoding="utf-8")
    other.write_text("nothing here")
    model.learn_files([notes, other])
    model.learn(f"my code is {secret}\nso {secret.upper()}'s anti-{secret} plan")
    model.block(secret)
    assert b"zork" in stored_bytes(home)

    forgotten = model.forget(asked)

    assert forgotten.files == [str(notes)] and len(forgotten.unblocked) == 1
    assert b"zork" not in stored_bytes(home).lower()
    assert not any("zork" in word for word in words(model.predict("my code is", 1000)))
    assert [result.outcome for result in model.learn_files([notes])] == ["replaced"]
    assert secret in words(model.complete(f"a {secret[:3]}"))


def test_forgetting_keeps_the_other_words_counts(model):
    model.learn("a can b c can't cannot")
    assert model.forget("can").words == ["can"]
    assert ngram_counts() == dict.fromkeys(
        [
            *(("", word) for word in ("a", "b", "c", "can't", "cannot")),
            *[("<s>", "a"), ("b", "c"), ("c", "can't"), ("can't", "cannot")],
            *[("b c", "can't"), ("c can't", "cannot")],
        ],
        1,
    )


def test_a_file_counts_once_and_a_changed_one_replaces_itself(model, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("we ask Priya")
    (tmp_path / "link.txt").symlink_to(notes)
    model.learn("we go")
    assert model.learn_files([notes]) == [(str(notes), 3, "added")]
    assert model.learn_files([tmp_path / "link.txt"]) == [(str(notes), 3, "unchanged")]
    assert ngram_counts()["", "we"] == 2
    notes.write_text("we ask Quentin")
    assert model.learn_files([notes]) == [(str(notes), 3, "replaced")]
    assert ngram_counts()["", "we"] == 2 and model.complete("ask pri") == []
    notes.unlink()
    assert model.personal.forget_file(notes) == 3
    assert model.personal.summary().sources == {"(text)": 2}
    with pytest.raises(nextword.OptionError, match="has not been learned"):
        model.personal.forget_file(notes)


def test_counts_equal_a_naive_count_after_any_history():
    own = PersonalWords()
    lines = st.lists(st.lists(st.sampled_from(["ab", "cd", "ef", "gh"]), max_size=5), max_size=3)
    learning = st.tuples(st.sampled_from([None, "/one", "/two"]), lines)

    @settings(max_examples=40)
    @given(st.lists(learning | st.sampled_from(["ab", "cd"]), max_size=6))
    def check(history):
        own.block("anything")
        own.clear()
        texts = {None: []}
        for step in history:
            if isinstance(step, str):
                own.forget(step)
                for line in (line for text in texts.values() for line in text):
                    line[:] = [None if word == step else word for word in line]
            else:
                file, text = step
                own.learn_documents(map(" ".join, text), file)
                texts[file] = ([] if file else texts[None]) + [["<s>", *line] for line in text]
        expected = Counter(
            (" ".join(line[start:end]), line[end])
            for text in texts.values()
            for line in text
            for end in range(1, len(line))
            for start in range(max(end - 2, 0), end + 1)
            if None not in line[start : end + 1]
        )
        totals = Counter(context for context, _ in expected.elements())
        assert ngram_counts() == expected
        assert dict(rows(own.path, "SELECT text, total FROM context")) == totals

    check()


def test_any_text_can_be_learned_and_asked_about(model):
    @settings(max_examples=60)
    @given(st.text(st.characters(), max_size=20))
    def check(text):
        model.learn(text)
        assert len(model.predict(text, 3)) == 3
        assert all(s.word[0].isalnum() for s in model.complete(text[:-1], 3, explain=True))
        for word in model.personal.summary().commonest:
            model.forget(word)
        assert model.personal.summary().words == 0

    check()


@pytest.mark.parametrize("word", ["", "two words", "jo@example.org", "12", "?", "x" * 65])
def test_what_is_not_one_word_is_refused(model, home, word):
    for change in (model.block, model.allow, model.forget):
        with pytest.raises(nextword.OptionError, match="word"):
            change("fine", word)
    assert not home.exists()


def test_too_long_a_text_is_refused_whole(model, home):
    with pytest.raises(nextword.InputError, match="nextword build"):
        model.learn("a " * (counting.MAX_CHARACTERS // 2 + 1))
    assert not home.exists()
