"""The bundled training sentences: 25 fields of science, written and marked by a language model."""

import pandas as pd
import regex

from tasks.task2.weights import DATA


def marked_sentences() -> pd.DataFrame:
    """`field`, `doc_id`, `source_snt` and `terms`. In the file, `# name` starts a field and [brackets] mark a term."""
    rows, field = [], ""
    for line in (DATA / "marked_terms.txt").read_text("utf-8").splitlines():
        if line.startswith("# "):
            field = line[2:]
        elif line:
            rows.append((field, field, regex.sub(r"[\[\]]", "", line), regex.findall(r"\[(.*?)\]", line)))
    return pd.DataFrame(rows, columns=["field", "doc_id", "source_snt", "terms"])
