import csv
import gzip
import io
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from submissions import InputError
from tasks.task1 import records
from tasks.task1.corpus import Document, read_corpus, to_document

RECORDS = [
    {"id": 1, "title": "Wings, lift", "abstract": 'A 5" wing;\nit "stalls", über.'},
    {"id": 2892036907, "title": "null", "abstract": ""},
]
DOCUMENTS = [Document("1", "Wings, lift", 'A 5" wing;\nit "stalls", über.'), Document("2892036907", "null", "")]


def delimited(separator, header=("id", "title", "abstract")):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([header, *(record.values() for record in RECORDS)])
    return text.getvalue()


@pytest.fixture(params=["whole", "streamed"])
def save(request, tmp_path, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(records, "WHOLE_FILE_BYTES", 0)
        monkeypatch.setattr(records, "BLOCK_CHARACTERS", 7)

    def save(name, text):
        path = tmp_path / name
        path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return path

    return save


@pytest.mark.parametrize("packed", ["", ".gz"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lines.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS))),
        ("indented.json", "\ufeff" + json.dumps(RECORDS, indent=2)),
        ("aminer.json", "[\n" + "\n,".join(map(json.dumps, RECORDS)) + "\n]\n"),
        ("commas.csv", delimited(",")),
        ("semicolons.csv", "Our corpus\n\n" + delimited(";", ("Doc ID", "Title", "ABSTRACT")) + ";;\n"),
        ("tabs.tsv", delimited("\t")),
    ],
)
def test_every_form_gives_the_same_documents(save, name, text, packed):
    assert list(read_corpus(save(name + packed, text))) == DOCUMENTS


def test_a_frame_is_a_corpus():
    frame = pd.DataFrame(RECORDS).astype({"id": float}).replace("", None)
    assert list(read_corpus(frame)) == DOCUMENTS


def test_quotation_marks_in_a_tsv_that_never_quotes_are_text(save):
    path = save("bare.tsv", 'id\ttitle\tabstract\n1\t"Open\ta 5" disk\n2\tNext\t"Quoted" start\n')
    assert list(read_corpus(path)) == [Document("1", '"Open', 'a 5" disk'), Document("2", "Next", '"Quoted" start')]


INVERTED = {"IndexLength": 5, "InvertedIndex": {"the": [3, 0], "cat": [1], "saw": [2], "dog.": [4]}}


@pytest.mark.parametrize(
    "record",
    [
        {"id": 7, "indexed_abstract": INVERTED},
        {"id": "7", "abstract": None, "indexed_abstract": json.dumps(INVERTED)},
        {"id": 7.0, "abstract_inverted_index": INVERTED["InvertedIndex"]},
        {"_id": "7", "_score": 1.5, "_source": {"abstract": "the cat saw the dog."}},
        {"docno": "7", "text": "the cat saw the dog.", "source": {"name": "a journal"}},
    ],
)
def test_shapes_of_a_record(record):
    assert to_document(record) == Document("7", "", "the cat saw the dog.")


def test_a_huge_position_takes_no_memory_and_half_a_surrogate_pair_is_replaced():
    inverted = {"IndexLength": 10**15, "InvertedIndex": {"far": [10**15], "near\ud800": [0]}}
    assert to_document({"id": 10**30, "indexed_abstract": inverted}) == Document(str(10**30), "", "near? far")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"id": 1, "title": "a"}\n{"id": 2, title}\n{"id": 3}', "line 2.*not valid JSON"),
        ("a.json", '[{"id": 1, "title": "a"},\n{"id": 2, "title": "b"}', "cut off"),
        ("a.jsonl", '{"id": 1, "title": "a"}\n{"title": "b"}', "row 2: there is no id"),
        ("a.jsonl", '{"id": 1, "title": "a"}\n[[1]]', "row 2: expected an object"),
        ("a.jsonl", '{"id": 1, "abstract": {"a": "b"}}', "row 1.*neither a text nor an inverted abstract"),
        ("a.jsonl", '{"id": 1, "title": ' + "[" * 100_000, "nested"),
        ("a.jsonl", json.dumps({"id": "x" * 1001, "title": "a"}), "id is longer"),
        ("a.csv", "id,title,abstract\n1,a,b\n2,a,b,c\n", "row 3: 4 fields"),
        ("a.csv", 'id,title,abstract\n1,a,b\n2,"a,b,c\n', "row 3: a quoted text is not closed"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_corpus_names_the_place_and_the_cause(save, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        list(read_corpus(save(name, text)))


def test_a_stream_is_read_only_as_far_as_needed_and_an_endless_record_is_refused(monkeypatch):
    monkeypatch.setattr(records, "BLOCK_CHARACTERS", 100)
    monkeypatch.setattr(records, "MAX_RECORD_CHARACTERS", 1000)
    stream = io.StringIO('[{"id": 1}, {"title": "' + "x" * 100_000)
    rows = records.stream_json(stream, "corpus")
    assert (next(rows), stream.tell()) == ((1, {"id": 1}), 100)
    with pytest.raises(InputError, match="longer than the limit"):
        next(rows)
    assert stream.tell() < 3000


VALUES = st.recursive(st.text() | st.integers() | st.booleans() | st.none(), st.lists, max_leaves=4)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.dictionaries(st.text(), VALUES, max_size=3), max_size=5), st.integers(1, 40), st.booleans())
def test_streamed_json_does_not_depend_on_where_blocks_end(objects, block, as_array):
    text = json.dumps(objects, indent=1) if as_array else "\n".join(map(json.dumps, objects))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "BLOCK_CHARACTERS", block)
        rows = list(records.stream_json(io.StringIO(text), "corpus"))
    assert [record for _, record in rows] == objects
    assert all(text.split("\n")[line - 1].strip().startswith("{") for line, _ in rows)
