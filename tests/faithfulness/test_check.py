import json

import pytest

from evaluation.faithfulness import FaithfulnessCheck, Fault
from evaluation.faithfulness.judgement import kind_of

SOURCE = (
    "Naps improved recall in nine trials, which were small and took place in schools (SMD 0.41, 95% CI 0.18 to 0.64)."
)


@pytest.fixture(scope="module")
def check():
    return FaithfulnessCheck()


def test_each_sentence_gets_its_own_verdict(check):
    fair, padded, gutted = check.judge(
        [
            (SOURCE, "Naps helped memory in nine small studies in schools."),
            (SOURCE, "Naps helped memory in nine studies. Naps also protect the heart."),
            (SOURCE, "There were trials."),
        ]
    )
    assert fair.problems == ()
    assert [tuple(map(kind_of, sentence.problems)) for sentence in padded.sentences] == [(), (Fault.UNSUPPORTED,)]
    assert gutted.problems == (Fault.MAIN_POINT,)
    assert fair.risk < padded.risk
    assert fair.meaning > gutted.meaning


def test_the_end_of_a_long_source_is_read(check):
    source = " ".join(f"Plot {number} was sown with barley in the spring." for number in range(300))
    source += " The orchard was destroyed by a storm."
    true, false = check.judge_sentences([(source, ["A storm wrecked the orchard.", "A fire wrecked the orchard."])])[0]
    assert not true.problems
    assert false.problems


def test_real_chain_outputs(check, shared_data):
    lines = (shared_data / "faithfulness" / "chain_outputs.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    judged = zip(rows, check.judge([(row["source"], row["output"]) for row in rows]), strict=True)
    rejected = [row["faithful"] for row, judgement in judged if judgement.problems]
    assert rejected.count(False) >= 19
    assert rejected.count(True) <= 2
