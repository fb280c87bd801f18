"""How the user's own words change the suggestions."""

import pytest
from conftest import rows, words
from reference import generated_lines

import nextword
from nextword.db.methods import METHODS

CORPUS = [
    *["we ask him", "we ask her", "we ask them", "we ask for tea", "we ask why"] * 4,
    *["i went with them", "with luck we will win", "my code is short", "a rose is red"] * 4,
    "oh shit",
    "oh fuck",
    "on teh mat",
]


@pytest.fixture
def db(make_db):
    return make_db(CORPUS)


@pytest.fixture
def model(db):
    with nextword.Model(db, personal=True) as model:
        yield model


def test_a_word_that_the_user_writes_in_lower_case_after_a_name_stays_so(make_db):
    db = make_db(["we use Google Search"] * 3 + ["we search"] * 5)
    with nextword.Model(db, personal=True) as model:
        assert words(model.predict("use Google", 1)) == ["Search"]
        model.learn("I use Google search")
        assert words(model.predict("use Google", 1)) == ["search"]


@pytest.mark.parametrize("method", METHODS)
def test_a_new_name_is_offered_after_one_use_in_its_context(model, method):
    model.learn("We ask Priya.")
    found = {s.word: s for s in model.predict("we ask", 6, method, explain=True)}
    why = found["Priya"].explanation
    assert (why.word_id, why.matched, why.terms["personal uses"]) == (None, None, 1)
    assert found["him"].explanation.matched.occurrences == 4
    assert words(model.complete("so PR", 1, method)) == ["PRIYA"]
    assert "Priya" not in words(model.predict("so", 3, method))


def test_scores_by_hand(model, db):
    model.learn("we ask Priya\nwe ask him\nwe ask him")
    with nextword.Model(db) as plain:
        chance = {s.word: s.score for s in plain.predict("we ask", 5, "kneser-ney")}
    [(tokens,)] = rows(db, "SELECT total FROM context WHERE id = 0")
    found = {s.word: s for s in model.predict("we ask", 6, "kneser-ney")}
    # 9 words in all, 3 after "ask" and 3 after "we ask". A name's one use counts as 2.
    per_use = 0.03 / 5009 + 0.13 / 8 + 0.36 / 9
    expected = 9 * 4 / tokens
    assert found["Priya"].score == pytest.approx(2 * per_use)
    assert found["him"].score == pytest.approx(
        chance["him"] * (2.4 / (expected + 0.4)) ** (1 / 3) + 1.5 * per_use
    )
    assert found["her"].score == pytest.approx(chance["her"] * (0.4 / (expected + 0.4)) ** (1 / 3))
    assert found["him"].probability is None


@pytest.mark.parametrize("method", METHODS)
def test_without_learned_words_the_answers_are_the_methods_own(model, db, home, method):
    with nextword.Model(db) as plain:
        before = plain.predict("we ask", 5, method)
        assert model.predict("we ask", 5, method) == before
        assert not home.exists()
        model.block("mat")
        assert model.predict("we ask", 5, method) == before
        model.learn("we ask Priya")
        assert plain.predict("we ask", 5, method) == before
        with pytest.raises(nextword.OptionError, match="personal=True"):
            plain.learn("anything")


@pytest.mark.parametrize("order", [1, 2, 3])
def test_personal_words_apply_on_top_of_any_model(model, make_db, order):
    model.learn("we ask Priya\nthey ask Quentin\n" * 3)
    with nextword.Model(make_db(generated_lines(1), order=order), personal=True) as other:
        assert words(other.predict("we ask", 1)) == ["Priya"]
        assert words(other.predict("they ask", 1)) == ["Quentin"]


def test_personal_words_and_typos_on_an_imported_model(db, tmp_path):
    nextword.export(tmp_path / "m.arpa", db)
    nextword.import_arpa(tmp_path / "m.arpa", tmp_path / "imported.db")
    with nextword.Model(tmp_path / "imported.db", personal=True) as model:
        model.learn("my code is Plumzork")
        assert "Plumzork" in words(model.predict("my code is", 2, explain=True))
        assert words(model.complete("is shrot", 1, explain=True)) == ["short"]
        assert words(model.complete("is plumzro", 1, explain=True)) == ["Plumzork"]


@pytest.mark.parametrize(("learned", "typed"), [("wiht", "wi"), ("i went wiht", "i went wi")])
def test_a_typo_learned_once_stays_below_the_word(model, learned, typed):
    model.learn(learned)
    found = [word.lower() for word in words(model.complete(typed))]
    assert found.index("with") < found.index("wiht")


def test_a_name_is_not_taken_for_a_typo(make_db):
    with nextword.Model(make_db(["we ask him"] + ["we go"] * 9), personal=True) as model:
        model.learn("we ask Tim")
        him, tim = model.predict("we ask", 2, "kneser-ney")
        assert tim.word == "Tim" and tim.score > him.score / 10


@pytest.mark.parametrize(
    ("learned", "typed", "spelled"),
    [
        ("we ask Rose", "we ask ro", "Rose"),
        ("we ask Rose", "a ro", "rose"),
        ("Zebras run", "the zeb", "zebras"),
        ("Priya runs with Priya", "the pri", "Priya"),
        ("iZork runs", "the izo", "iZork"),
        ("WE ASK FOR TEA", "we ask for t", "tea"),
        ("ask for Tea, ask for tea, ask for tea", "we ask for t", "tea"),
        ("we ask Zoë", "ask zoe", "Zoë"),
    ],
)
def test_spelling(model, learned, typed, spelled):
    model.learn(learned)
    assert words(model.complete(typed, 1)) == [spelled]


def test_blocking_ignores_case_and_keeps_the_list_full(model):
    model.learn("on TEH mat")
    model.block("Teh", "HIM")
    assert "teh" not in [word.lower() for word in words(model.complete("on TE", 9))]
    assert "teh" not in words(model.predict("on", 1000, allow_profanity=True))
    assert sorted(words(model.predict("we ask", 4))) == ["for", "her", "them", "why"]
    assert "him" not in words(model.complete("we ask hmi"))
    assert "him" not in model.generate("we ask", 200, seed=0).lower().split()
    model.allow("him")
    assert "him" in words(model.predict("we ask", 5))


def test_allowing_one_profane_word_leaves_the_others_hidden(model):
    model.allow("SHIT")
    model.learn("oh fuckwit")
    offered = words(model.predict("oh", 1000))
    assert "shit" in offered and not {"fuck", "fuckwit"} & set(offered)
    assert "fuckwit" in words(model.predict("oh", 5, allow_profanity=True))
