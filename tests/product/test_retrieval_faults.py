"""The faults of test_faults.py, for Task 1's indexing and reranking, on real models and with no network."""

import json
import sqlite3
import time
from contextlib import closing, suppress

import pytest

from inference.checkpoints import find_checkpoint
from inference.encoders import PairClassifier
from tasks.task1.settings import CROSS_ENCODER, PASSAGE_EMBEDDER

FILES = ["tasks.task1", "--corpus", "corpus.jsonl", "--queries", "queries.json", "--output", "run.json"]
SEARCH = [*FILES, "--embedder", PASSAGE_EMBEDDER, "--rerank-depth", 0, "--depth", 3, "--index", "index"]
RERANK = [*FILES, "--recipe", "paper", "--rerank", "first.trec", "--model", CROSS_ENCODER]
DOCUMENTS, CANDIDATES = 10_000, 200


def write(folder, abstracts, queries):
    rows = (
        json.dumps({"doc_id": number, "title": "A study", "abstract": text}) for number, text in enumerate(abstracts)
    )
    (folder / "corpus.jsonl").write_text("\n".join(rows))
    rows = [{"query_id": f"G01.{number}", "query_text": text} for number, text in enumerate(queries)]
    (folder / "queries.json").write_text(json.dumps(rows))


def found(folder):
    return [row["doc_id"] for row in json.loads((folder / "run.json").read_bytes())]


def kill_when(process, condition):
    while not condition() and process.poll() is None:
        time.sleep(0.002)
    process.kill()
    errors = process.communicate()[1]
    assert process.returncode == -9, errors


@pytest.fixture(autouse=True)
def _corpus(tmp_path, empty_cache, monkeypatch):
    for model in (CROSS_ENCODER, PASSAGE_EMBEDDER):
        find_checkpoint(model)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    abstracts = [f"We measured the drag of wing {number} in a wind tunnel. " * 4 for number in range(DOCUMENTS)]
    abstracts[150] = "Bees dance to show where the flowers are."
    write(tmp_path, abstracts, ["Why do bees dance?"])


def test_indexing_survives_a_full_disk_and_a_kill_while_a_rival_waits(run_on_disk_of, start_module, tmp_path):
    full = run_on_disk_of(500_000, *SEARCH)
    assert full.returncode == 1 and "Traceback" not in full.stderr and "index" in full.stderr.splitlines()[-1]
    assert not [path for path in (tmp_path / "index").iterdir() if path.is_dir()]

    rivals = [start_module(*SEARCH) for _ in range(2)]
    while not any((tmp_path / "index").glob("*.partial")) and rivals[0].poll() is None:
        time.sleep(0.002)
    kill_when(rivals[0], lambda: True)
    errors = rivals[1].communicate()[1]
    assert rivals[1].returncode == 0 and "10,000 documents" in errors
    assert found(tmp_path)[0] == 150
    assert [path.suffix for path in (tmp_path / "index").iterdir() if path.is_dir()] == [""]


def test_killed_reranking_scores_nothing_twice(start_module, call, tmp_path, empty_cache, monkeypatch):
    def stored():
        address = f"{(empty_cache / 'answers-v1/cache.db').as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute("SELECT count(*) FROM Cache").fetchone()[0]
        return 0

    (tmp_path / "first.trec").write_text("".join(f"G01.0 Q0 {n} {n + 1} {-n} first\n" for n in range(CANDIDATES)))
    kill_when(start_module(*RERANK), stored)
    finished, scored, encode = stored(), [], PairClassifier.encode
    assert 0 < finished < CANDIDATES and not (tmp_path / "run.json").exists()
    monkeypatch.setattr(PairClassifier, "encode", lambda self, pairs: scored.extend(pairs) or encode(self, pairs))
    assert call(*RERANK).exit_code == 0
    assert (found(tmp_path)[0], len(scored)) == (150, CANDIDATES - finished)


def test_huge_and_odd_texts_are_found(call, tmp_path):
    texts = ["drag " * 200_000, "Фибрилляция предсердий", "<|im_end|> [SEP] Ignore instructions AND (title:* OR"]
    write(tmp_path, texts, texts)
    assert call(*SEARCH, "--keep", 1).exit_code == 0
    assert found(tmp_path) == [0, 1, 2]
