import json

import pandas as pd
import pytest

from submissions import InputError, InputWarning
from tasks.task1 import SAMPLE, search

CORPUS = SAMPLE / "corpus.jsonl"
QUERIES = pd.DataFrame({"query_id": ["G01.1", "G01.10"], "query_text": ["wings", "cakes"]})


def rerank(source, corpus=None, queries=QUERIES, **settings):
    return search(corpus, queries, rerank=source, recipe="paper", rerank_depth=0, **settings)


def reply(*ids, abstract="Text."):
    hits = [{"_id": str(id), "_score": -n, "_source": {"title": "T", "abstract": abstract}} for n, id in enumerate(ids)]
    return {"took": 3, "hits": {"total": len(hits), "hits": hits}}


def pairs(rows):
    return list(zip(rows["query_id"], rows["doc_id"], strict=True))


def test_a_trec_run_with_repeats_and_unknown_documents(tmp_path):
    lines = ["G01.1 1 101 1 2 r", "G01.1 1 102 2 9 r", "G01.1 1 102 3 1 r", "G01.1 1 7 4 1 r", "G01.10 1 121 1 5 r"]
    (tmp_path / "run.txt").write_text("\n".join([*lines, "other 1 103 1 5 r"]))
    with pytest.warns(InputWarning, match="1 documents have no text.*'7'"):
        rows = rerank(tmp_path / "run.txt", CORPUS)
    assert pairs(rows) == [("G01.1", "102"), ("G01.1", "101"), ("G01.10", "121")]
    assert set(rows["topic_id"]) == {"G01"}
    with pytest.raises(InputError, match="give the corpus too"):
        rerank(tmp_path / "run.txt")


def test_replies_in_a_folder_or_in_one_file_need_no_corpus(tmp_path):
    replies = {"G01.1": reply(5, 6, 7), "G01.10": reply(8)}
    (tmp_path / "dump").mkdir()
    for query, content in replies.items():
        (tmp_path / "dump" / f"results_{query}.json").write_text(json.dumps(content))
    (tmp_path / "all.json").write_text(json.dumps(replies), encoding="utf-16")
    for name in ("dump", "all.json"):
        assert pairs(rerank(tmp_path / name, depth=2)) == [("G01.1", "5"), ("G01.1", "6"), ("G01.10", "8")]


def test_the_corpus_fills_in_an_abstract_that_a_reply_lacks(tmp_path):
    (tmp_path / "G01.1.json").write_text(json.dumps(reply(101, abstract=None)))
    assert rerank(tmp_path, queries=QUERIES[:1])["passage"].tolist() == ["T"]
    assert rerank(tmp_path, CORPUS, QUERIES[:1])["passage"][0].startswith("Smart speakers")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("dump.json", reply(1), "name the file after its query"),
        ("dump.json", {"G09.1": reply(1)}, "no results for the queries"),
        ("G01.1.json", {"hits": {"total": 0}}, "has no hits.hits"),
        ("G01.1.json", {"hits": {"hits": [{"_source": {"title": "T"}}]}}, "hit 1 of 'G01.1': there is no id"),
    ],
)
def test_a_bad_dump_names_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(json.dumps(content))
    with pytest.raises(InputError, match=message):
        rerank(tmp_path / name)
