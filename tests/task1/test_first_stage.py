import json
import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from submissions import InputError, InputWarning
from tasks.task1 import SAMPLE, LexicalIndex, LexicalRetriever, TerrierIndex, TerrierRetriever, TextLoader, records
from tasks.task1.store import CorpusCounts

LONG = "https://example.org/papers/number-"
CORPUS = [
    {"id": LONG + "1", "title": "Café acoustics", "abstract": "Noise in a café."},
    {"id": LONG + "2", "title": "Wing flutter", "abstract": "Flutter of a swept wing, and aeroelastic damping."},
    {"id": 3, "title": "Aeroelastic damping", "abstract": ""},
    {"id": 3, "title": "A repeat about zebras", "abstract": "Zebras."},
    {"id": 5, "title": "", "abstract": " "},
    *({"id": 10 + number, "title": "Filler", "abstract": "Equal words."} for number in range(4)),
]
needs_java = pytest.mark.skipif(not shutil.which("java"), reason="Terrier needs Java")
ENGINES = [LexicalIndex, pytest.param(TerrierIndex, marks=needs_java)]


def save(path, corpus=CORPUS):
    path.write_text("".join(json.dumps(record) + "\n" for record in corpus))
    return path


@pytest.fixture(scope="module", params=ENGINES)
def retriever(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first stage é")
    index = request.param(save(folder / "corpus.jsonl"), folder)
    return TerrierRetriever(index) if request.param is TerrierIndex else LexicalRetriever(index, feedback=False)


def test_odd_documents_are_handled_and_counted(retriever):
    assert retriever.index.counts == CorpusCounts(7, empty_abstracts=1, long_ids=2, repeated_ids=1, without_text=1)
    assert retriever.search("damping")["docno"].tolist() == ["3", LONG + "2"]
    assert retriever.search("zebras").empty


@pytest.mark.parametrize(
    "query",
    ["title:flutter", 'flutter" AND (', "-flutter^2", "#combine(flutter)", "applypipeline:off flutter", "FLÜTTER*\0"],
)
def test_any_text_is_only_words(retriever, query):
    assert retriever.search(query)["docno"].tolist() == [LONG + "2"]


def test_queries_with_no_known_word_do_not_disturb_the_others(retriever):
    texts = ["", "the of", "???", "翼のフラッター", "cafe", "café " + " ".join(f"w{n}" for n in range(2000))]
    results = retriever(pd.DataFrame({"qid": list("abcdef"), "query": texts, "topic_id": "T"}))
    assert results[["qid", "docno", "rank", "topic_id"]].to_numpy().tolist() == [
        [query, LONG + "1", 0, "T"] for query in "ef"
    ]


def test_texts_are_loaded_by_id(retriever):
    loader = TextLoader(retriever.index)
    assert (retriever >> loader).search("noise")["text"].tolist() == ["Café acoustics Noise in a café."]
    with pytest.raises(InputError, match="no document '99'"):
        loader(pd.DataFrame({"qid": ["1"], "docno": ["99"]}))


def test_feedback_and_expansion_find_documents_that_lack_the_query_words(tmp_path):
    index = LexicalIndex(pd.DataFrame(CORPUS), tmp_path)
    assert LexicalRetriever(index).search("flutter")["docno"].tolist() == [LONG + "2", "3"]
    expanded = pd.DataFrame({"qid": ["1"], "query": ["flutter"], "expansion": ["noise"]})
    assert LexicalRetriever(index, feedback=False)(expanded)["docno"].tolist() == [LONG + "2", LONG + "1"]
    assert LexicalRetriever(index, depth=2).search("filler")["docno"].tolist() == ["10", "11"]


@needs_java
def test_terrier_goes_deeper_than_its_default_of_1000(tmp_path):
    corpus = pd.DataFrame({"id": range(1300), "abstract": "wing"})
    assert len(TerrierRetriever(TerrierIndex(corpus, tmp_path), depth=1200).search("wing")) == 1200


def test_a_corpus_whose_abstracts_have_another_name_gets_a_warning(tmp_path):
    with pytest.warns(InputWarning, match="only titles are searched"):
        LexicalIndex(pd.DataFrame({"id": [1], "title": "Wings", "summary": "Lift."}), tmp_path)


def test_an_index_is_reused_for_the_same_content_and_never_for_other(tmp_path, monkeypatch):
    path = save(tmp_path / "corpus.jsonl")
    first, before = LexicalIndex(path, tmp_path), path.stat()
    with monkeypatch.context() as patch:
        patch.setattr(LexicalIndex, "_index", None)
        assert LexicalIndex(shutil.copy(path, tmp_path / "copy.jsonl"), tmp_path).folder == first.folder
    path.write_text(path.read_text().replace("swept", "delta"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert len(LexicalRetriever(LexicalIndex(path, tmp_path), feedback=False).search("delta")) == 1


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("corpus", "message"), [([*CORPUS, {"title": "no id"}], "row 10"), ([{"id": 1}], "no document has a title")]
)
def test_a_failed_build_leaves_no_index(engine, corpus, message, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "WHOLE_FILE_BYTES", 0)
    with pytest.raises(InputError, match=message):
        engine(save(tmp_path / "corpus.jsonl", corpus), tmp_path)
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_a_killed_build_is_begun_again_and_a_damaged_index_is_refused(tmp_path):
    path = save(tmp_path / "corpus.jsonl")
    folder = LexicalIndex(path, tmp_path).folder
    folder.rename(folder.with_name(f"{folder.name}.partial"))
    assert LexicalIndex(path, tmp_path).counts.documents == 7
    os.truncate(folder / "documents.sqlite", 100)
    with pytest.raises(InputError, match="damaged"):
        LexicalIndex(path, tmp_path)


def test_without_java_the_paper_recipe_says_what_to_install_in_one_line(tmp_path):
    inputs = ["--corpus", SAMPLE / "corpus.jsonl", "--queries", SAMPLE / "queries.json"]
    command = [sys.executable, "-m", "tasks.task1", "--recipe", "paper", *inputs, "--output", tmp_path / "run.json"]
    environment = {**os.environ, "JAVA_HOME": str(tmp_path), "PATH": ""}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "install a JDK" in result.stderr
