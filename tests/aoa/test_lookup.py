import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evaluation
from aoa_translation.reader import Reader
from evaluation.aoa.lexicon import load_lexicon
from evaluation.aoa.lookup import Lookup
from evaluation.aoa.metrics import DaleChall, aoa_metrics
from evaluation.text import score_texts
from submissions import InputError


def hard(reader, text, strict=True):
    return sorted(word.text for word in reader.hard_words(text, strict))


@pytest.mark.parametrize(
    ("form", "listed"),
    [
        ("ceded", "cede"),
        ("attests", "attest"),
        ("mice", "mouse"),
        ("singing", "sing"),
        ("mules", "mule"),
        ("doesn’t", "do"),
        ("won't", "will"),
        ("parliament's", "parliament"),
        ("colours", "color"),
        ("utilised", "utilize"),
        ("centres", "center"),
        ("tyres", "tire"),
        ("anaemia", "anemia"),
        ("rock-inscription", "inscription"),
        ("by-product", "byproduct"),
        ("inscrip\xadtion", "inscription"),
    ],
)
def test_a_form_has_the_age_of_its_entry(reader, form, listed):
    assert reader.lookup.hardest_age(form) == reader.lookup.lexicon.ages[listed]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cognition is hard.", ["Cognition"]),
        ("It was late. Cognition failed.", ["Cognition"]),
        ('He said: "Cognition is hard."', ["Cognition"]),
        ("We met Mr. Bishop at the Reservoir Hotel.", []),
        ("Bessarabia is far away.", []),
        ("Trump took a walk.", []),
        ("Reservoir is a town, and we like Reservoir.", []),
        ("NATO met in the 1940s at www.cognition.example or cognition.com now.", []),
        ("THE INSCRIPTION IS OLD", ["INSCRIPTION"]),
        ("It is a Paris-ceded town.", ["Paris-ceded"]),
        ("We saw the Cyber-Controller's dog in Côte d'Azur.", []),
        ("Its dog usually doesn't bite.", []),
    ],
)
def test_names_are_skipped_and_other_capitals_are_not(reader, text, expected):
    assert hard(reader, text) == expected


def test_only_the_strict_lookup_sees_an_unlisted_word(reader):
    assert hard(reader, "It is an echidna.", strict=False) == []
    assert hard(reader, "It is an echidna.") == ["echidna"]


def test_a_word_learnt_at_exactly_the_age_is_too_hard(tmp_path):
    (path := tmp_path / "ages.csv").write_text("word,age\ncat,10\ndog,9.99\n")
    assert hard(Reader(10, path), "cats and dogs", strict=False) == ["cats"]


def test_a_readers_own_words():
    own = Reader(words=["climb", "ice cream"], keep=["Inscriptions"])
    assert hard(own, "Climbing for ice cream, we saw ice and an inscription.") == ["Climbing", "ice cream"]
    with pytest.raises(InputError, match="both"):
        Reader(words=["cats"], keep=["cat"])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(st.sampled_from("aA1sé'’-‑. \n@İß語\u0301\xad") | st.characters(), max_size=30))
def test_words_are_stretches_of_any_text(reader, text):
    for word in reader.lookup.words(text):
        assert text[word.start : word.end] == word.text
        assert 0 <= word.listed_age <= word.strict_age


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("Word,AoA_Kup,AoA_Kup_lem\nnull,1,12.5\ncat,,3\nodd,NA,NA\n", "utf-8-sig"),
        ("My list\n\nWORD;Age\nNull;12,5\n\ncat;3\ncat;9\n", "cp1252"),
        ("word\tminAoA\taverageAoA\nnull\t1\t12.5\ncat\t1\t3\n", "utf-16"),
        ("null,12.5\ncat,3\n", "utf-8"),
        ("entry,learnt\nnull,12.5\ncat,3\n", "utf-8"),
    ],
)
def test_word_lists_as_people_save_them(tmp_path, content, encoding):
    (path := tmp_path / "list.csv").write_text(content, encoding)
    assert load_lexicon(path).ages == {"null": 12.5, "cat": 3}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,age\ncat,3\ndog,young\n", "row 3"),
        ("word,age\ncat,300\n", "not an age"),
        ("cat,3\ndog,3\nword,4\nzoo,5\n", "header"),
        ("a,b,c\n1,2,3\n", "columns"),
    ],
)
def test_a_bad_word_list_names_the_cause(tmp_path, content, message):
    (path := tmp_path / "list.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        load_lexicon(path)


def test_a_spanish_list_brings_spanish_lemmas(tmp_path):
    (path := tmp_path / "es.txt").write_text("word\taverageAoA\nniño\t2.5\nperro\t2\nadquirir\t10.2\n", "utf-16")
    assert hard(Reader(10, path), "Los niños adquirieron perros.") == ["adquirieron"]


@pytest.mark.parametrize("name", ["AoA_51715_words.csv", "AoA_ratings_Kuperman_et_al_BRM.xlsx"])
def test_the_published_files(shared_data, name):
    lookup = Lookup(load_lexicon(shared_data / "aoa" / name))
    assert [lookup.hardest_age(word) for word in ("abalones", "aardvark")] == pytest.approx([12.23, 9.89])
    assert {"null", "true", "false"} <= lookup.lexicon.ages.keys()


def test_the_metrics(tmp_path):
    (path := tmp_path / "ages.csv").write_text("word,age\ncat,3\nfeline,11\n")
    sources, outputs = ["a feline", "a feline", "a feline", "a cat"], ["a cat", "an echidna cat", "", "a feline"]
    scores = score_texts(sources, outputs, metrics=aoa_metrics(10, path))
    assert (scores["success_rate"], scores["strict_success_rate"]) == (0.5, 0.25)
    assert (scores["hard_success_rate"], scores["average_aoa"]) == pytest.approx((1 / 3, 17 / 3))


def test_dale_chall():
    text = "The cat sat on the inscription. It was a very big cat."
    expected = 0.1579 * 100 / 12 + 0.0496 * 6 + 3.6365
    assert score_texts([""], [text], metrics=[DaleChall()])["dale_chall"] == pytest.approx(expected)


def test_scoring_loads_neither_torch_nor_spacy():
    code = (
        "import sys; from evaluation.aoa.metrics import aoa_metrics; from evaluation.text import score_texts;"
        "score_texts(['a'], ['an echidna'], metrics=aoa_metrics());"
        "print({'torch', 'spacy', 'nltk', 'lftk'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_run_scores_through_the_shared_scorer():
    run = pd.DataFrame({"id": [1], "translation": ["We reside here now."], "simplified": ["We live here now."]})
    [row] = evaluation.score(run, pd.DataFrame({"id": [1], "reference": ["We live here now."]})).to_dict("records")
    assert (row["hard_success_rate"], row["bleu"]) == pytest.approx((1, 100))
