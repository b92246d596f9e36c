"""The candidates in Task 2.3's file of supplied definitions, numbered in one way for systems and for scoring."""

from dataclasses import replace

from submissions.loading import Dataset

GRADES = {"definition": 2, "positive": 1, "negative": 0}


def supplied_definitions(supplied: Dataset) -> Dataset:
    """A row for each candidate: snt_id, term, def_id, definition, source_snt and, where the file implies one, grade.

    A file with `def_id` has one candidate a row. Otherwise a term's distinct texts under `definition`, `positive` and
    `negative` are numbered from 1 in the order of the file, and the column gives the grade.
    """
    table = supplied.table
    numbered = "def_id" in table.columns
    graded = not numbered and ("positive" in table.columns or "negative" in table.columns)
    seen: dict[str, dict[str, str]] = {}
    found: list[tuple[int, str, str, int]] = []
    for index, item in enumerate(supplied.ids):
        known = seen.setdefault(item, {})
        if numbered:
            identifier, text = table.columns["def_id"][index], table.columns["definition"][index]
            if identifier is None:
                raise table.error(index, "def_id has no value")
            if identifier not in known:
                found.append((index, identifier, text, 0))
            if known.setdefault(identifier, text) != text:
                raise table.error(index, f"def_id {identifier} of this term has another definition in an earlier row")
            continue
        for name, grade in GRADES.items():
            cell = table.columns[name][index] if name in table.columns else None
            for spelled in [cell] if isinstance(cell, str) else cell or ():
                if (text := " ".join(spelled.split())) and text not in known:
                    known[text] = str(len(known) + 1)
                    found.append((index, known[text], text, grade))
    candidates = table.take([index for index, *_ in found])
    kept = {name: cells for name, cells in candidates.columns.items() if name in ("snt_id", "term", "source_snt")}
    added = ("def_id", "definition", "grade") if graded else ("def_id", "definition")
    candidates.columns = kept | {name: [row[place] for row in found] for place, name in enumerate(added, 1)}
    return replace(supplied, table=candidates)
