"""Every declared format, from its input to its upload."""

import json
import zipfile
from pathlib import Path

import jsonschema
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import submissions
from submissions import FORMATS, InputError, load_gold, load_input, load_run, pack, validate, write_run
from submissions.schema import field_schema, run_schema, schema_errors

PLACE = {"pair_id": "CD1", "para_id": 0, "sent_id": 2, "complex": "Hard."}
SENTENCE = {"snt_id": "a_1", "source_snt": "An enzyme."}
LABELLED = {"id": 4, "source": "A.", "sentences": ["A.", "B."]}
# For each format, a row of its input and what a system adds to it.
CASES = {
    "2024-1": (
        {"topic_id": "G01", "query_id": "G01.1", "query_text": "drones"},
        {"doc_id": "12", "rel_score": 0.5, "comb_score": 1.0, "passage": "Drones fly."},
    ),
    "2024-2.1": (SENTENCE, {"term": "enzyme", "difficulty": "d"}),
    "2024-2.2": (SENTENCE, {"term": "enzyme", "difficulty": "d", "definition": "A protein.", "explanation": "Fast."}),
    "2024-2.3": ({"snt_id": "a_1", "term": "enzyme", "definition": "A protein."}, {"def_id": "d1", "rank": 1}),
    "2023-2": (SENTENCE, {"term": "enzyme", "difficulty": 2.0, "definition": "A protein."}),
    "2024-3.1": (SENTENCE, {"simplified_snt": "Easy."}),
    "2024-3.2": ({"abs_id": "a", "source_abs": "Hard."}, {"simplified_abs": "Easy."}),
    "2025-1.1": (PLACE, {"prediction": "Easy."}),
    "2026-1.1": (PLACE | {"language": "en"}, {"prediction": "Easy."}),
    "2025-1.2": ({"pair_id": "CD1", "source": "Cochrane", "complex": "Hard."}, {"prediction": "Easy."}),
    "2025-2.1": ({"abs_id": "a", "sentence": "B.", "gen_id": "g"}, {"is_spurious": True}),
    "2026-2.1": (LABELLED, {"labels": ["None", "Overgeneration"]}),
    "2026-2.2": (LABELLED, {"labels": ["None", "REPETITIVE_CONTENT"]}),
    "aoa": ({"id": 2, "translation": "Hard."}, {"simplified": "Easy."}),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_run_is_written_recognised_and_packed(save, tmp_path, name):
    row, answer = CASES[name]
    data, path = load_input(save("input.json", [row]), name), tmp_path / "run.json"
    write_run(path, pd.DataFrame([data.frame.iloc[0].to_dict() | answer]), name, "T_task1_x", input=data)
    written = json.loads(path.read_text())

    shipped = json.loads((Path(submissions.__file__).parent / "schemas" / f"{name}.json").read_text())
    assert shipped == run_schema(FORMATS[name]), f"refresh it with: python -m submissions schema {name}"
    jsonschema.validate(written, shipped)
    assert all(written[0][key] == value for key, value in row.items() if key in written[0])
    pd.DataFrame(written).to_csv(tmp_path / "run.tsv", sep="\t", index=False)
    for run in (path, tmp_path / "run.tsv", pd.DataFrame(written)):
        result = validate(run, data.path)
        assert (result.format.name, result.errors) == (name, [])
        assert load_run(run).frame.equals(load_run(path).frame)

    [upload] = pack(path, data.path)
    with zipfile.ZipFile(upload) as archive:
        assert (upload.name, archive.namelist()) == ("T_task1_x.zip", ["T_task1_x.json"])
        assert json.loads(archive.read("T_task1_x.json")) == written
    assert validate(upload).problems == []


def test_the_2025_references(save):
    keyed = load_gold(save("a.json", {"CD1": {"simple_auto": "Easy."}}))
    assert (keyed.format.name, keyed.ids, list(keyed.frame.simple_auto)) == ("2025-1.2", ["CD1"], ["Easy."])
    published = load_gold(save("b.csv", "pair_id,para_id,sent_id,simple\nCD1,0,0,\"['A.', 'B.']\"\nCD1,0,1,[]\n"))
    assert (published.ids, list(published.frame.simple)) == (["CD1/0/0", "CD1/0/1"], ["A. B.", ""])


def test_2023_difficulty_may_be_missing(save):
    gold = load_gold(save("a.tsv", "snt_id\tterm\tdifficulty\tdefinition\na\tx\t2.0\t\na\ty\t\t\n"))
    assert (gold.format.name, gold.table.columns["difficulty"]) == ("2023-2", [2, None])


def test_aoa_needs_one_of_its_texts(save):
    assert list(load_input(save("a.csv", "id,hypothesis\n1,Hello\n")).frame.translation) == ["Hello"]
    with pytest.raises(InputError, match="row 2: there is no source or translation"):
        load_input(save("b.json", [{"id": 1, "source": "Hallo"}, {"id": 2}]), "aoa")


def test_a_named_format_wins(save, run_rows):
    assert validate(save("a.json", run_rows), format="2023-3.1").valid
    assert {p.field for p in validate(save("a.json", run_rows), format="2024-3.2").errors} == {
        "abs_id",
        "simplified_abs",
    }


SCALARS = st.sampled_from([None, True, 0, 1, 2, -1, 0.5, 1.0, 1.5, -0.5, "", "d", "None", "x", {}])


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.sampled_from([field for format in FORMATS.values() for field in format.run.fields]),
    st.lists(SCALARS | st.lists(SCALARS, max_size=2), max_size=25),
)
def test_the_fast_schema_check_agrees_with_jsonschema_on_every_cell(field, cells):
    validator = jsonschema.Draft202012Validator(field_schema(field))
    assert list(dict(schema_errors(field, cells))) == [
        at for at, cell in enumerate(cells) if not validator.is_valid(cell)
    ]
