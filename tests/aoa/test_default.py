import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aoa_translation.default.edits import difference, substitute
from aoa_translation.default.method import _pieces
from aoa_translation.default.rules import broken_rules
from aoa_translation.default.thesaurus import Thesaurus
from aoa_translation.pipeline import Simplifier
from aoa_translation.reader import Reader
from aoa_translation.settings import Settings
from inference.search import Verdict


class Approving:
    """A judge that applies the rules, and then approves only the phrases that it was given."""

    def __init__(self, reader, phrases):
        self.reader, self.phrases = reader, phrases

    def rate(self, choices, least_fit):
        return [[self.verdict(each.edit) for each in candidates] for _, candidates in choices]

    def verdict(self, edit):
        approved = any(phrase in edit.new for phrase in self.phrases)
        return Verdict(edit.after, tuple(broken_rules(edit, self.reader, True)) or (() if approved else ("false",)))

    def forget(self):
        pass

    def describe(self):
        return {}


def run(reader, model, text, approved, **settings):
    simplifier = Simplifier(reader, model, Settings(**settings), Approving(reader, approved))
    return simplifier.simplify(pd.DataFrame({"translation": [text]})).iloc[0]


def replaced(text, word, phrase):
    return substitute(text, text.index(word), text.index(word) + len(word), phrase)


@pytest.mark.parametrize(
    ("text", "word", "phrase", "expected"),
    [
        ("It is an edifice.", "edifice", "a building", "It is a building."),
        ("A veteran ran.", "veteran", "old soldier", "An old soldier ran."),
        ("It is an efficacious drug.", "efficacious", "useful", "It is a useful drug."),
        ("Cognition is hard.", "Cognition", "thinking", "Thinking is hard."),
        ("Take vitamin A supplements.", "supplements", "extras", "Take vitamin A extras."),
        ("the regime's end", "regime's", "government", "the government's end"),
        ("It is comprised of sand.", "comprised", "made of", "It is made of sand."),
    ],
)
def test_a_phrase_is_fitted_to_its_place(text, word, phrase, expected):
    edit = replaced(text, word, phrase)
    assert (edit.before, edit.after) == (text, expected)


@pytest.mark.parametrize(
    ("word", "phrase"),
    [
        ("ceded", "gave up"),
        ("ceded", "given up"),
        ("resembles", "looks like"),
        ("commencing", "beginning"),
        ("criteria", "rules"),
        ("legislatures", "groups of law makers"),
        ("utilised", "used"),
    ],
)
def test_the_table_follows_the_hard_words_inflection(reader, word, phrase):
    assert phrase in Thesaurus(reader.lookup).phrases(word)


@pytest.mark.parametrize(
    ("after", "problem"),
    [
        ("The big old monotreme ate an inscription.", "too hard"),
        ("The big old Echidna ate an inscription.", "too hard"),
        ("The big old ate an inscription.", "content dropped"),
        ("The animal ate a note.", "content dropped"),
        ("The big old type of animal ate an inscription.", "content dropped"),
        ("The big old old ate an inscription.", "repeats"),
        ("The large old echidna ate an inscription.", "no hard word is gone"),
    ],
)
def test_cheap_ways_to_success_are_ruled_out(reader, after, problem):
    edit = difference("The big old echidna ate an inscription.", after)
    assert next(broken_rules(edit, reader, True)).startswith(problem)


@pytest.mark.parametrize(("text", "form"), [("Work commenced in May.", "began"), ("It was commenced in May.", "begun")])
def test_the_table_tells_a_past_tense_from_a_participle(reader, text, form):
    candidates = Thesaurus(reader.lookup).candidates(text, reader.hard_words(text)[0])
    assert min(candidates, key=lambda candidate: candidate.rank).edit.new == form


def test_a_word_in_the_table_needs_no_language_model(reader):
    row = run(reader, object(), "We reside here.\n\nIt is hot.  They reside there.", ["live"])
    assert row["simplified"] == "We live here.\n\nIt is hot.  They live there."
    assert (row["hard_words"], row["replacements"]) == (["reside"], {"reside": "live"})


@pytest.mark.parametrize(
    "text", ["The wind fell to 1002 mbar.", "We grow Acacia pubescens.", "A pulpit is a high stand."]
)
def test_units_latin_names_and_defined_words_stay_and_are_flagged(reader, text):
    row = run(reader, object(), text, [])
    assert (row["simplified"], len(row["still_hard"])) == (text, 1)


def test_rounds_remember_what_failed_and_end_in_constrained_generation(reader, scripted):
    model = scripted(lambda request: "small animal" if request.pattern else "monotreme, dog")
    assert run(reader, model, "We saw an echidna.", ["small"])["simplified"] == "We saw a small animal."
    assert model.asked[1].endswith("Failed: monotreme, dog")
    allowed = model.requests[-1].pattern.split("|")
    assert ("animal" in allowed, "inscription" in allowed) == (True, False)


def test_a_word_with_no_true_replacement_stays_and_is_explained(reader, scripted):
    def answer(request):
        if "\nWord: " not in request.messages[-1].content:
            return "dog"
        return "a small animal that lays eggs" if request.temperature else "a monotreme"

    row = run(reader, scripted(answer), "We saw an echidna.", [], explain=True)
    assert (row["simplified"], row["still_hard"]) == ("We saw an echidna.", ["echidna"])
    assert row["explanations"] == {"echidna": "a small animal that lays eggs"}


def test_a_readers_own_words_go_and_the_kept_ones_stay(scripted):
    own = Reader(words=["huge"], keep=["inscription"])
    model = scripted(lambda request: "big")
    assert run(own, model, "It is a huge inscription.", ["big", "writing"])["simplified"] == "It is a big inscription."
    assert "keep" in next(broken_rules(difference("a huge inscription", "a big note"), own, True))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(*[st.text('aB .?\n\r\x85\xa0(。"', max_size=25)] * 2)
def test_cutting_and_comparing_lose_nothing(one, other):
    assert "".join(_pieces(one)) == one
    edit = difference(one, other)
    assert (edit.before, edit.after) == (one, other)


def test_a_plural_takes_a_bare_apostrophe():
    assert replaced("the clergy's homes", "clergy's", "church leaders").after == "the church leaders' homes"


def test_a_set_phrase_is_replaced_whole(reader):
    text = "We swim on a regular basis."
    word = next(word for word in reader.lookup.words(text) if word.text == "basis")
    assert {each.edit.old for each in Thesaurus(reader.lookup).candidates(text, word)} == {"on a regular basis"}


@pytest.mark.parametrize(
    ("before", "after", "problem"),
    [
        ("He is a veteran pilot.", "He is a man who fought pilot.", "reads badly"),
        ("Ban spoke first.", "A man spoke first.", "meaning in doubt"),
        ("It has an inscription and an edifice.", "It has writing.", "content dropped: one word for several"),
    ],
)
def test_a_phrase_must_fill_the_place_of_what_it_replaces(reader, before, after, problem):
    assert any(found.startswith(problem) for found in broken_rules(difference(before, after), reader, True))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Then arsonists set it alight.", "Then people who start fires set it alight."),
        ("In the aftermath of the storm we left.", "After the storm we left."),
    ],
)
def test_a_fair_phrase_breaks_no_rule(reader, before, after):
    assert not list(broken_rules(difference(before, after), reader, True))
