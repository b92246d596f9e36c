import pytest

from evaluation import score_items, write_report
from evaluation.text import Corpus
from evaluation.text.bertscore import BertScore

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def bertscore():
    return BertScore(SMALL_ENCODER)


def test_bertscore_follows_meaning(bertscore):
    source = "The drug reduced mortality."
    outputs = [source, "The medicine cut deaths.", "Rabbits enjoy carrots!", ""]
    values = bertscore.values(Corpus([source] * 4, [["Unrelated words.", outputs[1]]] * 4), outputs)
    copy, paraphrase, other, empty = values[:, 1]
    assert copy == pytest.approx(1, abs=1e-5) and copy > paraphrase > other + 0.2 and empty == 0
    assert values[1, 0] == pytest.approx(1, abs=1e-5)  # the closest reference counts


def test_bertscore_reads_a_long_text_to_its_end(bertscore):
    start = "The trial went on for another year. " * 80
    source, output = start + "The drug worked. " * 40, start + "Rabbits enjoy carrots! " * 40
    assert bertscore.values(Corpus([source]), [output])[0, 1] < 0.95


def test_the_spurious_rate_and_its_reasons(tmp_path, source, gold, make_run):
    run = make_run("a", 0)[:2]
    run.loc[0, "simplified_snt"] = run.simplified_snt[0].replace("240", "975")
    assert list(score_items(run, gold, source, spurious=True).spurious_rate) == [1, 0]
    board = write_report(tmp_path / "report.html", run, None, source, spurious=True)
    assert board.spurious_rate[0] == 0.5
    assert "1 flagged" in (tmp_path / "report.html").read_text()
