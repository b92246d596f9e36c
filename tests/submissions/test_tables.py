import csv
import gzip
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from submissions import InputError, InputWarning, load_gold, load_input, load_run, read_table
from submissions.tables import opening
from submissions.values import exact_id, to_list, to_number

ROWS = [
    {"snt_id": "007", "source_snt": 'Café prices rose, "sharply"; 5% – or more.'},
    {"snt_id": "null", "source_snt": "None"},
    {"snt_id": "2892036907", "source_snt": "First line.\nSecond line."},
]
quick = settings(max_examples=120, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))


def delimited(separator=",", rows=ROWS, header=("snt_id", "source_snt"), **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **dialect).writerows([header, *(row.values() for row in rows)])
    return text.getvalue()


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


SHEET = [["My data"], [], ["Snt ID", "Source snt"], ["007", ROWS[0]["source_snt"]], ["null", "None"], []]
SAVED = {
    "array.json": json.dumps(ROWS, indent=2),
    "bom.json": json.dumps(ROWS).encode("utf-8-sig"),
    "wrapped.json": json.dumps({"version": 1, "data": ROWS}),
    "pandas.json": pd.DataFrame(ROWS).to_json(),
    "lines.jsonl": "\n\n".join(map(json.dumps, ROWS)),
    "lines.json": "\r\n".join(map(json.dumps, ROWS)),
    "json.txt": json.dumps(ROWS),
    "packed.json.gz": gzip.compress(json.dumps(ROWS).encode()),
    "commas.csv": delimited(),
    "semicolons.CSV": delimited(";"),
    "tabs.tsv": delimited("\t"),
    "tabs.tsv.gz": gzip.compress(delimited("\t").encode()),
    "all-quoted.tsv": delimited("\t", quoting=csv.QUOTE_ALL),
    "excel.txt": delimited("\t").encode("utf-16"),
    "windows.csv": delimited().encode("cp1252"),
    "mac.csv": delimited().replace("\r\n", "\r"),
    "title.csv": "sep=;\nSentences, May\n;\n" + delimited(";") + ";\n \n",
    "words.csv": delimited(header=("SntId ", "Source Snt")),
    "train.tsv": delimited("\t", header=("snt_id", "snt_source")),
    "book.xlsx": workbook([["Notes"]], [*SHEET, [2892036907.0, ROWS[2]["source_snt"]]]),
}


@pytest.mark.filterwarnings("ignore:.*is not UTF-8")
@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(save, name):
    data = load_input(save(name, SAVED[name]))
    assert data.format.name == "2024-3.1"
    assert data.frame.to_dict("records") == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "", "the file is empty"),
        ("a.txt", "```\nA text.\n```", "code fence"),
        ("a.json", "[]", "there are no rows"),
        ("a.json", '[\n{"snt_id": "a",', "line 2, .*cut off"),
        ("a.json", '[{"snt_id": "a"},\n]', "no comma after the last item"),
        ("a.jsonl", '{"snt_id": "a"}\n{"snt_id": oops}', "line 2, column 12"),
        ("a.json", '[{"snt_id": "a", "source_snt": "x"}, 3]', "row 2: expected an object"),
        ("a.json", '[{"snt_id": "a", "source_snt": "x"}, {"snt_id": "b"}]', "row 2: source_snt has no value"),
        ("a.json", '[{"snt_id": "a", "source_snt": ["x", "y"]}]', "row 1: source_snt: .* is not a text"),
        ("a.json", '[{"snt_id": "a", "source_snt": "\\ud83d"}]', "row 1: source_snt holds half of a character"),
        ("a.tsv", "snt_id\tsource_snt\na\tOne line\nand another.\n", "row 3: .* line break"),
        ("a.json", "[" * 100_000, "nested deeper"),
        ("a.json", '[{"snt_id": ' + "[" * 30 + "]" * 30 + "}]", "row 1: snt_id is nested deeper"),
        ("a.csv", "snt_id,text\na,b\n", "no column source_snt"),
        ("a.txt", "snt_id\ttext\na\tb\n", "no column source_snt"),
        ("a.txt", "a\tOne text.\nb\tAnother.\n", "check that the header is there"),
        ("a.csv", "snt_id,source_snt\na,b\nc,one, two\n", "row 3: 3 fields"),
        ("a.csv", 'snt_id,source_snt\na,"one, two\nb,c\n', "row 2: a quoted text is not closed"),
        ("a.csv", "snt_id,source_snt\n2.89204E+09,b\n", "row 2: snt_id: .* was rounded"),
        ("a.csv", "snt_id,source_snt\na,b\na,c\n", "row 3: snt_id 'a' is also in row 2"),
        ("a.csv", "snt_id,source_snt,Source_snt\na,b,c\n", "two columns are named source_snt"),
        ("a.tsv", "query_text\tsnt_id\tsource_snt\nq\ta\tSome text.\nq\tr\tb\tMore text.\n", "row 3: 4 fields"),
        ("a.json.gz", gzip.compress(b"[]" * 99)[:-9], "damaged or cut off"),
        ("a.xlsx", b"PK\x03\x04 broken", "damaged"),
        ("a.txt", "a text with no mark".encode("utf-16-le"), "not a text file"),
        ("a.txt", "x" * 2_000_001, "row 1: line is longer than the limit"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_bad_files_get_one_line_with_the_cause(save, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}") as error:
        load_input(save(name, content))
    assert "\n" not in str(error.value)


def test_the_size_limit_holds_for_unpacked_content(save, monkeypatch):
    monkeypatch.setattr(opening, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="larger than the limit"):
        read_table(save("a.txt.gz", gzip.compress(b"a" * 2000)))


def test_latin_1_and_a_stray_tab_load_with_warnings(save):
    path = save("a.tsv", "snt_id\tsource_snt\na\tA naïve text.\nb\tOne part\tand another.\n".encode("latin-1"))
    with pytest.warns(InputWarning) as seen:
        assert list(load_input(path).frame.source_snt) == ["A naïve text.", "One part and another."]
    assert "not UTF-8" in str(seen[0].message) and "row 3" in str(seen[1].message)


def test_a_text_saved_as_a_formula_is_kept(save):
    book = workbook([["snt_id", "source_snt"], ["a", "=cmd()"]])
    assert list(load_input(save("a.xlsx", book)).frame.source_snt) == ["=cmd()"]


def test_rows_may_spell_a_field_in_two_ways(save):
    gold = load_gold(save("a.json", [{"id": 1, "reference": "A."}, {"id": 2, "references": ["B.", "C."]}]))
    assert list(gold.frame.references) == [["A."], ["B.", "C."]]


def test_unbalanced_quotes_are_text(save):
    texts = ['"It opens', "Between.", 'and closes"', '"Whole."', 'A 3" disk', '"Yes," he said.']
    path = save("a.tsv", "id\tsentence\tscore\n" + "".join(f"{n}\t{text}\t1\n" for n, text in enumerate(texts)))
    assert list(read_table(path).sentence) == texts


def test_a_file_may_have_both_stray_quotes_and_quoted_line_breaks(save):
    path = save("a.tsv", 'snt_id\tsource_snt\na\t"Open\nb\tA 3" disk\nc\t"Two\nlines"\n')
    assert list(load_input(path).frame.source_snt) == ['"Open', 'A 3" disk', "Two\nlines"]


def test_any_table_is_indexed_by_its_rows_in_the_file(save):
    path = save("norms.txt", "Norms\nword\taverageAoA\nnull\t9,5\n\ncasa\t2,1\n".encode("utf-16"))
    frame = read_table(path, required=["word", "average_aoa"])
    assert frame.to_dict("index") == {
        3: {"word": "null", "average_aoa": "9,5"},
        5: {"word": "casa", "average_aoa": "2,1"},
    }
    with pytest.raises(InputError, match="no column age"):
        read_table(path, ["word"], required=["age"])


def test_lines_keep_their_numbers(save):
    data = load_input(save("a.txt", "Name, term, source, and so on.\n\n[1] One\u2028line\x0c here\n\n"))
    assert data.ids == ["1", "2", "3"]
    assert list(data.frame.source_snt) == ["Name, term, source, and so on.", "", "[1] One\u2028line\x0c here"]
    assert list(load_input(save("b.txt", "Hello."), "aoa").frame.translation) == ["Hello."]
    assert load_run(save("My system.txt", "Hello.")).run_id == "My system"


def test_frames_keep_their_ids():
    frame = pd.DataFrame({"doc_id": [2892036907.0, None], "snt_id": [1, 2], "source_snt": ["a", "b"]}, index=[5, 5])
    assert load_input(frame).frame.to_dict("list") == {
        "doc_id": ["2892036907", None],
        "snt_id": ["1", "2"],
        "source_snt": ["a", "b"],
    }
    assert load_input(frame.set_index("snt_id")).ids == ["1", "2"]


def test_a_repeated_id_is_one_item_and_its_first_reference_counts(save):
    assert len(load_input(save("a.json", [*ROWS, ROWS[0]]))) == 3
    gold = load_gold(save("b.csv", "snt_id,simplified_snt\na,first\na,second\n"))
    assert list(gold.frame.simplified_snt) == ["first"]


def test_numbered_queries_keep_their_zero(save):
    assert load_input(save("a.csv", "query_id;query_text\n1.0;a\n1.1;b\n1.10;c\n")).ids == ["1.0", "1.1", "1.10"]


@pytest.mark.parametrize("header", ["", "query_id Q0 doc_id grade\n", "qid\t0\tdocid\trel\n"])
def test_qrels(save, header):
    gold = load_gold(save("qrels.txt", header + "G01.1\t0\t007\t2\n\nG01.1\t0\t12.0\t0\n"))
    assert gold.frame[["query_id", "doc_id", "grade"]].values.tolist() == [["G01.1", "007", 2], ["G01.1", "12", 0]]


def test_trec_runs(save):
    run = load_run(save("a.run", "q1 1 d1 1 12.5 bm25\nq1  Q0 d2 2 -1e-3 bm25\n"))
    assert (run.format.name, run.run_id, list(run.frame.rel_score)) == ("2024-1", "bm25", [12.5, -0.001])
    with pytest.raises(InputError, match="row 3: 5 fields"):
        load_run(save("b.run", "q1 Q0 d1 1 2 x\nq1 Q0 d2 2 1 x\nq1 Q0 d3 3 0\n"))


@pytest.mark.parametrize(
    ("function", "cell", "value"),
    [
        (exact_id, 2892036907.0, "2892036907"),
        (exact_id, " 12.0 ", "12"),
        (exact_id, "2.892036907E+09", "2892036907"),
        (exact_id, ["a"], "a"),
        (exact_id, "01.0", "01.0"),
        (exact_id, "1e5", "1e5"),
        (exact_id, 2**70, str(2**70)),
        (to_number, "0,125", 0.125),
        (to_number, "5E-01", 0.5),
        (to_list, "['a', \"it's\"]", ["a", "it's"]),
        (to_list, "[1] is a source", ["[1] is a source"]),
    ],
)
def test_cells(function, cell, value):
    assert function(cell) == value


@pytest.mark.parametrize(
    ("function", "cell"),
    [
        (exact_id, 1e18),
        (exact_id, True),
        (exact_id, "a\0"),
        (to_number, "1,234"),
        (to_number, "nan"),
        (to_number, 10**400),
    ],
)
def test_doubtful_cells_are_refused(function, cell):
    with pytest.raises(ValueError):
        function(cell)


@quick
@given(st.lists(st.text('ab "\t,;|\né\\', min_size=1).map(str.strip), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_comes_back(save, texts, separator):
    rows = [{"snt_id": f"s{number}", "source_snt": text} for number, text in enumerate(texts)]
    assert load_input(save("a.csv", delimited(separator, rows))).frame.to_dict("records") == rows


@quick
@pytest.mark.filterwarnings("ignore::submissions.InputWarning")
@given(st.sampled_from(list(SAVED)), st.integers(0, 200), st.integers(0, 9), st.binary(max_size=4))
def test_damage_never_crashes_the_reader(save, name, start, length, junk):
    content = SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name]
    try:
        data = load_input(save(name, content[:start] + junk + content[start + length :]))
    except InputError as error:
        assert name in str(error)
    else:
        assert all(isinstance(text, str) for text in data.table.columns[data.format.source])
