"""The expected values come from running EASSE 0.2.4."""

import math
from collections import Counter

import numpy as np
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from evaluation import Settings, score
from evaluation.text import Bleu, Corpus, LexicalComplexity, Sari, measure, official_metrics, score_texts
from evaluation.text.fkgl import syllables
from evaluation.text.tokens import Vocabulary
from submissions import InputError

quick = settings(max_examples=100, deadline=None, derandomize=True)

SOURCES = [
    "The drug reduced mortality by 12.5% (95% CI 3-20) in adults, e.g. those over 60.",
    "Convolutional networks exhibit remarkable robustness; however, they remain opaque.",
    "We describe the results.",
]
OUTPUTS = [
    "The drug cut deaths by 12.5% in adults. It helped those over 60.",
    "Neural networks are very robust. However, they are hard to understand.",
    "We describe the results.",
]
REFERENCES = [
    ["The drug cut deaths by 12.5% in older adults.", "In adults over 60, the drug reduced deaths by 12.5%."],
    [
        "Neural networks are robust. But they are hard to explain.",
        "These networks are very robust, but they remain unclear.",
    ],
    ["We show the results.", "We describe the results."],
]
SARI = ["sari", "sari_add", "sari_keep", "sari_delete"]
FEATURES = [
    "compression_ratio",
    "sentence_splits",
    "levenshtein_similarity",
    "exact_copies",
    "additions_proportion",
    "deletions_proportion",
]


def pick(scores, names):
    return pytest.approx([scores[name] for name in names], abs=1e-6)


def test_the_small_case():
    scores = score_texts(SOURCES, OUTPUTS, REFERENCES)
    assert pick(scores, SARI) == [66.16715972131678, 43.15187770023264, 64.44003527336861, 90.9095661903491]
    assert pick(scores, ["bleu", "fkgl"]) == [54.9034477219498, 0.6257142857142846]
    assert pick(scores, FEATURES) == [
        0.8650290885585,
        1.2222222222222,
        0.7637130801687,
        1 / 3,
        0.2893772893772,
        0.3699633699633,
    ]
    first_only = score_texts(SOURCES, OUTPUTS, [texts[0] for texts in REFERENCES])
    assert pick(first_only, SARI) == [60.69147794954247, 46.67832167832168, 45.27027027027027, 90.12584190003545]
    assert score_texts(SOURCES, SOURCES)["fkgl"] == pytest.approx(1.484930232558142)


def test_the_small_case_in_lower_case():
    scores = score_texts(SOURCES, OUTPUTS, REFERENCES, official_metrics(Settings(lowercase=True)))
    assert scores["bleu"] == pytest.approx(55.54570250728591, abs=1e-6)
    assert pick(scores, FEATURES) == [
        0.8650290885585,
        1.2222222222222,
        0.7721518987341,
        1 / 3,
        0.2655677655677,
        0.3461538461538,
    ]


PUBLISHED = {
    "test": {
        "Source": [20.733826, 92.560970, 10.016488, 1, 1, 1, 1, 0, 0],
        "ACCESS": [40.126073, 75.393497, 7.288572, 0.940794, 1.200093, 0.865163, 0.041783, 0.162276, 0.169746],
        "Dress-Ls": [36.591421, 85.539449, 7.663760, 0.765892, 0.991876, 0.821148, 0.253482, 0.039778, 0.260531],
        "UNTS": [35.186652, 64.984362, 7.600496, 0.853410, 0.997447, 0.845426, 0.105850, 0.109197, 0.218882],
    },
    "valid": {
        "asset.valid.simp": [44.938631, 78.683407, 6.690997, 0.834609, 1.166917, 0.810070, 0.0015, 0.132583, 0.273620]
    },
    "snt": {
        "Source": [17.404862, 34.149407, 13.087947, 1, 1, 1, 1, 0, 0],
        "Reference": [100, 100, 12.694452, 1.139499, 1.071758, 0.640559, 0.115274, 0.334929, 0.362065],
    },
    "abs": {
        "Source": [13.774326, 24.700214, 13.044704, 1, 1, 1, 1, 0, 0],
        "Reference": [100, 100, 12.694452, 0.582745, 0.656900, 0.528834, 0, 0.142241, 0.576589],
    },
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_public_data(name, shared_data):
    data = shared_data / "task3"
    if name in ("snt", "abs"):
        run = gold = data / f"cochrane/dev_{name}_reference.json"
        source = data / f"cochrane/dev_{name}_source.json"
    else:
        gold, source = sorted(data.glob(f"asset/asset.{name}.simp.*")), data / f"asset/asset.{name}.orig"
        run = data / "asset/outputs" if name == "test" else gold.pop(0)
    board = score(run, gold, source, official_rows=True).set_index("run_id")
    for run_id, expected in PUBLISHED[name].items():
        assert pick(board.loc[run_id], ["sari", "bleu", "fkgl", *FEATURES]) == expected


@pytest.mark.parametrize(
    ("count", "tokens"),
    [
        (0, "we be he she see free hmm 2020 ."),
        (1, "the simple people science create being rely café rhythm"),
        (2, "table nation social used makes area really video lonely queue employee covid-19 60"),
        (2, "cool prism couldnt mccoy tumble"),
        (3, "coaxing gradient"),
        (4, "etc"),
    ],
)
def test_syllables(count, tokens):
    tokens = tokens.split()
    assert {token: syllables(token) for token in tokens} == dict.fromkeys(tokens, count)


def test_sentence_counts():
    counts = {
        "": 0,
        ".": 1,
        "Use e.g. this.": 3,
        "See Fig. 3 in Smith et al. for details.": 3,
        "Wait... what?!": 5,
        "He said “stop.”": 1,
        '(He said "stop.")': 2,
    }
    assert Vocabulary().tokenise(list(counts), "cased").sentences.tolist() == list(counts.values())


@quick
@given(
    st.lists(st.sampled_from([*"aB1.,-'( \n\t\xa0Σ²", "&amp;", "&AMP;", "lt;", "<skipped>"]), max_size=14).map("".join)
)
def test_word_by_word_tokenising_equals_13a(text):
    assert Vocabulary().tokenise([text], "cased").strings == [Tokenizer13a()(text)]
    assert Vocabulary().tokenise([text], "lower").strings == [Tokenizer13a()(text.lower())]


TEXT = st.lists(st.sampled_from("abc"), max_size=7).map(" ".join)
ITEMS = st.lists(st.tuples(TEXT, TEXT, st.lists(TEXT, min_size=2, max_size=2)), min_size=1, max_size=3)


@quick
@given(ITEMS)
def test_bleu_equals_sacrebleu(items):
    sources, outputs, references = zip(*items, strict=True)
    expected = sacrebleu.corpus_bleu(outputs, list(zip(*references, strict=True))).score
    assert score_texts(sources, outputs, references, [Bleu()])["bleu"] == pytest.approx(expected)


def plain_sari_counts(source, output, references, order):
    def grams(text):
        words = text.split()
        return Counter(tuple(words[start : start + order]) for start in range(len(words) - order + 1))

    s, h, r, k = grams(source), grams(output), sum(map(grams, references), Counter()), len(references)
    counts = np.zeros(9)
    counts[:3] = len(set(h) - set(s)), len(set(r) - set(s)), len(set(h) & set(r) - set(s))
    for gram, count in s.items():
        kept = k * min(count, h[gram]), min(k * count, r[gram])
        deleted = [k * count - value for value in kept]
        counts[3:] += [*kept, min(kept), *deleted, min(deleted)]
    return counts


@quick
@given(ITEMS)
def test_sari_counts_equal_the_definition(items):
    sources, outputs, references = zip(*items, strict=True)
    expected = [np.column_stack([plain_sari_counts(*item, order) for order in (1, 2, 3, 4)]).ravel() for item in items]
    assert np.array_equal(Sari().statistics(Corpus(sources, references), outputs), expected)


def test_sari_variants():
    def sari(variant, source="a b c d", output="a", reference="a b"):
        return score_texts([source], [output], [reference], [Sari(variant)])

    # Deleted 1- to 4-grams: precision 2/3, 2/3, 1, 1, and recall 1.
    assert sari("official")["sari_delete"] == pytest.approx(90)
    assert sari("deletion-precision")["sari_delete"] == pytest.approx(250 / 3)
    assert sari("micro")["sari_delete"] == pytest.approx(1000 / 11)
    assert sari("official", "A.", "a.", "a.")["sari_add"] == 0
    assert sari("legacy", "A.", "a.", "a.")["sari_add"] == 50


def test_edge_cases():
    assert score_texts(SOURCES, SOURCES, SOURCES)["sari"] == pytest.approx(100 / 3)
    assert pick(score_texts(["A text."], [""], ["Text."]), ["bleu", "fkgl", *FEATURES]) == [0, 0, 0, 0, 0, 0, 0, 1]
    assert all(map(math.isfinite, score_texts([""], [""], [""]).values()))


def test_unequal_lengths_and_transposed_references_are_refused():
    with pytest.raises(InputError, match="3 sources, but 2 outputs"):
        score_texts(SOURCES, OUTPUTS[:2], REFERENCES)
    with pytest.raises(InputError, match="one list an item"):
        score_texts(SOURCES, OUTPUTS, list(zip(*REFERENCES, strict=True)))


def test_item_scores_are_corpora_of_one():
    items = measure(Corpus(SOURCES, REFERENCES), OUTPUTS).item_scores()
    alone = score_texts(SOURCES[1:2], OUTPUTS[1:2], REFERENCES[1:2])
    assert {name: values[1] for name, values in items.items()} == pytest.approx(alone)


def test_lexical_complexity(tmp_path):
    (tmp_path / "ranks.tsv").write_text("the\t9\n.\t8\ncat\t7\ndog\t6\nyak\t5\n")
    outputs = ["The cat saw the yak, a yak and a dog.", "The Cat.", "cat dog"]
    metric = LexicalComplexity(table=tmp_path / "ranks.tsv")
    expected = [math.log(5), math.log(50001), 0.25 * math.log(3) + 0.75 * math.log(4)]
    assert metric.values(Corpus(outputs), outputs) == pytest.approx(expected)
    assert metric.signature.startswith("ranks:ranks-")
    easy, hard = LexicalComplexity().values(Corpus(["", ""]), ["big house", "colossal dwelling"])
    assert easy < hard
