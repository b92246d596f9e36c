import json

import numpy as np
import pandas as pd
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from submissions import InputError
from tasks.task2 import reading
from tasks.task2.abbreviations import Abbreviations, is_obscure
from tasks.task2.difficulty import Difficulty
from tasks.task2.display import mark_terms
from tasks.task2.finding import listing_pattern
from tasks.task2.glosses import circular_words, presupposes, without_lead
from tasks.task2.spans import Sentence
from tasks.task2.tagger import likely_spans, word_tags
from tasks.task2.weights import DATA


def test_spans_stop_at_punctuation_and_keep_hyphens():
    sentence = Sentence("End-stage  renal (ESRD) care")
    spellings = [sentence.spelling(span) for span in sentence.spans]
    assert spellings == ["End-stage", "End-stage  renal", "renal", "ESRD", "care"]


def test_of_nested_terms_the_longer_is_located():
    assert Sentence("Heart failure harms the heart.").locate(["heart", "heart  failure", "lung"]) == {(0, 2), (4, 5)}


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.text("ab β1.-'’ (\n", max_size=30))
def test_the_pattern_allows_the_choices_and_nothing_else(text):
    sentence = Sentence(f"ion {text}")
    choices = [sentence.spelling(span) for span in sentence.spans]
    pattern = listing_pattern(choices)
    assert regex.fullmatch(pattern, json.dumps([" ".join(choice.split()) for choice in choices], ensure_ascii=False))
    assert regex.fullmatch(pattern, "[]")
    assert not regex.fullmatch(pattern, '["gel"]')


def test_span_chances_follow_the_tags_and_cover_a_word_at_most_once():
    sentence = Sentence("a spin glass state of matter")
    tags = np.eye(5)[word_tags(sentence, {(1, 4), (5, 6)})]
    assert set(likely_spans(sentence, tags, 20 * np.eye(6, 5))) == {(1, 4), (5, 6)}
    unsure = likely_spans(sentence, tags, np.zeros((6, 5)))
    assert all(sum(chance for span, chance in unsure.items() if word in range(*span)) < 1 for word in range(6))


@pytest.mark.parametrize(
    ("term", "expanded"),
    [
        ("LV", "left ventricular"),
        ("LV mass", "left ventricular mass"),
        ("RCT", "randomised controlled trial"),
        ("FEM", "finite element method"),
        ("XQZ", "XQZ"),
    ],
)
def test_abbreviations_are_expanded_from_the_abstract(term, expanded):
    abstract = (
        "In randomised controlled trials (RCTs), left ventricular (LV) mass fell. We use a finite element method."
    )
    assert Abbreviations(abstract).expand(term) == expanded


def test_only_rare_abbreviations_are_obscure():
    assert [is_obscure(term) for term in ("PASP", "DNA", "zircon")] == [True, False, False]


@pytest.mark.parametrize(
    ("term", "definition", "circular"),
    [
        ("dysbiosis", "A dysbiosis of the gut.", True),
        ("inflammatory change", "A change of an inflammatory kind.", True),
        ("metabolize", "To undergo metabolism.", True),
        ("ion", "One of several ions.", True),
        ("microglial function", "What microglia do.", True),
        ("microglial function", "What the brain cells called microglia do.", False),
        ("behavior", "How a person behaves.", True),
        ("intestinal epithelium", "The cells that line the intestines.", False),
        ("tryptophan metabolite", "What is made from tryptophan, an amino acid.", False),
        ("heart failure", "A state in which the heart pumps too weakly.", False),
    ],
)
def test_circular_definitions(term, definition, circular):
    assert bool(circular_words(definition, term)) == circular


def test_naming_the_term_as_the_subject_is_not_presupposing_it():
    assert without_lead("An ion (chemistry) is a charged atom.", "ion") == "a charged atom."
    texts = ["In physics, an ion is an atom.", "Ions can carry charge.", "A region.", "A pump for ions.", "ion pump"]
    assert [presupposes(text, "Ion") for text in texts] == [False, False, False, True, True]


def test_terms_are_marked_in_place_without_control_characters():
    marked = mark_terms("Heart failure harms\x1b the heart.", {"heart": "e", "Heart failure": "d", "lung": "m"})
    assert regex.sub(r"\x1b\[\d+m", "", marked) == "[Heart failure|d] harms the [heart|e]. + [lung|m]"


def test_chunks_keep_an_abstract_together(monkeypatch):
    monkeypatch.setattr(reading, "CHUNK", 3)
    assert list(reading.chunks("abacccc")) == [[0, 1, 2], [3, 4, 5], [6]]
    assert list(reading.chunks("ccccab", split=False)) == [[0, 1, 2, 3], [4, 5]]


def test_a_huge_sentence_is_refused_with_its_row():
    with pytest.raises(InputError, match=r"row 2: source_snt has 1,000,000 characters"):
        reading.read_sentences(pd.DataFrame({"snt_id": ["a", "b"], "source_snt": ["Ions.", "a" * 1_000_000]}))


def test_supplied_definitions_are_numbered_and_graded():
    rows = {"snt_id": "s", "term": "ion", "definition": "A", "positive": ["B", "C"], "negative": ["D", ""]}
    found = reading.read_definitions(pd.DataFrame(rows)).frame
    assert found[["def_id", "definition", "grade"]].to_numpy().tolist() == [
        ["1", "A", 2], ["2", "B", 1], ["3", "D", 0], ["4", "C", 1]
    ]  # fmt: skip


def test_one_id_for_two_definitions_is_refused():
    rows = pd.DataFrame({"snt_id": "s", "term": "ion", "def_id": 1, "definition": ["A", "B"]})
    with pytest.raises(InputError, match="row 2: def_id 1"):
        reading.read_definitions(rows)


@pytest.mark.parametrize("change", [{"format_version": 2}, {"weights": [1]}, {"cut_offs": [None, 1]}])
def test_unusable_weights_are_refused(tmp_path, change):
    path = tmp_path / "weights.json"
    path.write_text(json.dumps(json.loads((DATA / "difficulty.json").read_text()) | change))
    with pytest.raises(InputError, match="not difficulty weights of format 1"):
        Difficulty.load(path)
