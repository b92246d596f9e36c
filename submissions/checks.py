"""The rules of a run that span rows, or compare it with its input. Rows may arrive in chunks."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from submissions.errors import quoted
from submissions.findings import Problem, Severity
from submissions.formats.declaration import Format, join_ids
from submissions.loading import Dataset
from submissions.tables.table import Table

RUNAWAY_RATIO = 6
RUNAWAY_FLOOR = 200
RUNAWAY_WITHOUT_SOURCE = {"sentence": 2_000, "document": 20_000}
_USUAL_RUN_ID = re.compile(r"[^_\s]+_task_?\d[\w.]*_\S+", re.IGNORECASE)


def is_runaway(output: str, source: str) -> bool:
    return len(output) > max(RUNAWAY_RATIO * len(source), RUNAWAY_FLOOR)


class RunChecks:
    def __init__(self, format: Format, input: Dataset | None) -> None:
        self.format, self.input = format, input
        self._input_rows = {} if input is None else {item: index for index, item in enumerate(input.ids)}
        self._run_id: str | None = None
        self._first_rows: dict[str, int] = {}
        self._rows_per_item: Counter[str] = Counter()
        self._tokens_per_item: Counter[str] = Counter()

    def check(self, table: Table) -> Iterator[Problem]:
        """Check rows whose cells are converted; a cell that could not be is None, and was reported already."""
        yield from self._run_ids(table)
        key = self.format.run.key
        if any(name not in table.columns for name in key):
            return
        if any(None in table.columns[name] for name in key):
            keys = zip(*(table.columns[name] for name in key), strict=True)
            table = table.take([index for index, parts in enumerate(keys) if None not in parts])
        items = join_ids(table.columns, self.format.item)
        yield from self._ids(table, items)
        yield from self._limits(table, items)
        yield from self._answers(table, items)

    def missing(self, partial: bool) -> Iterator[Problem]:
        """The input's items that no row covered. A sentence may have no term, and a query no document."""
        severity: Severity = "warning" if partial or self.format.track in ("terms", "retrieval") else "error"
        for item, index in self._input_rows.items():
            if self.input and item not in self._rows_per_item:
                message = f"{quoted(item)} (row {self.input.table.rows[index]} of the input) is not in the run"
                yield Problem(severity, "missing id", "/".join(self.format.item), None, message)

    def _run_ids(self, table: Table) -> Iterator[Problem]:
        for row, run_id in zip(table.rows, table.columns.get("run_id", ()), strict=False):
            if run_id is None or run_id == self._run_id:
                continue
            if self._run_id is not None:
                message = f"{quoted(run_id)}, but the run began as {quoted(self._run_id)}"
                yield Problem("error", "mixed run ids", "run_id", row, message)
                continue
            self._run_id = run_id
            if self.format.track != "aoa" and not _USUAL_RUN_ID.fullmatch(run_id[:200]):
                message = f"{quoted(run_id)} is not of the form team_task_name, such as UBO_Task3.1_slsl"
                yield Problem("warning", "unusual run id", "run_id", row, message)

    def _ids(self, table: Table, items: list[str]) -> Iterator[Problem]:
        layout = self.format.run
        for row, key in zip(table.rows, () if layout.repeats else join_ids(table.columns, layout.key), strict=False):
            if key in self._first_rows:
                message = f"{quoted(key)} is also in row {self._first_rows[key]}"
                yield Problem("error", "duplicate id", "/".join(layout.key), row, message)
            self._first_rows.setdefault(key, row)
        for row, item in zip(table.rows, items, strict=True):
            if self.input and item not in self._input_rows:
                yield Problem(
                    "error", "unknown id", "/".join(self.format.item), row, f"{quoted(item)} is not in the input"
                )

    def _limits(self, table: Table, items: list[str]) -> Iterator[Problem]:
        format = self.format
        for row, item in zip(table.rows, items, strict=True):
            self._rows_per_item[item] += 1
            if self._rows_per_item[item] - 1 == format.max_rows_per_item:
                things = "documents" if format.track == "retrieval" else "terms"
                severity: Severity = "error" if things == "documents" else "warning"
                message = f"{quoted(item)} has more than {format.max_rows_per_item} {things}"
                yield Problem(severity, f"too many {things}", format.item[0], row, message)
        if (limit := format.max_tokens_per_item) and format.output in table.columns:
            for row, item, text in zip(table.rows, items, table.columns[format.output], strict=True):
                before = self._tokens_per_item[item]
                self._tokens_per_item[item] += len((text or "").split())
                if before <= limit < self._tokens_per_item[item]:
                    message = f"the passages of {quoted(item)} pass {limit:,} tokens here"
                    yield Problem("warning", "too many tokens", format.output, row, message)

    def _answers(self, table: Table, items: list[str]) -> Iterator[Problem]:
        format, output = self.format, self.format.output
        sources = self._from_input(format.source, items, table)
        sentences = self._from_input("sentences", items, table)
        longest = RUNAWAY_WITHOUT_SOURCE["sentence" if format.documents else "document"]
        for index, answer in enumerate(table.columns.get(output, ())):
            row = table.rows[index]
            if isinstance(answer, list) and isinstance(sentences[index], list) and len(answer) != len(sentences[index]):
                message = f"{len(answer)} labels for {len(sentences[index])} sentences"
                yield Problem("error", "wrong number of labels", output, row, message)
            if not isinstance(answer, str):
                continue
            if not answer.strip():
                meaning = "the sentence counts as left out" if format.empty_means_deleted else "the text is empty"
                yield Problem("warning", "empty text", output, row, meaning)
            source = sources[index] if format.track in ("simplification", "aoa") else None
            if is_runaway(answer, source) if isinstance(source, str) else len(answer) > longest:
                beside = f" for a source of {len(source):,}" if isinstance(source, str) else ""
                yield Problem("warning", "runaway text", output, row, f"{len(answer):,} characters{beside}")
        if any(field.name == "explanation" for field in format.run.fields):
            definitions = table.columns.get("definition", [None] * len(table))
            for row, level, definition in zip(
                table.rows, table.columns.get("difficulty", ()), definitions, strict=False
            ):
                if level == "d" and not definition:
                    yield Problem("warning", "empty text", "definition", row, "a difficult term has no definition")

    def _from_input(self, column: str, items: list[str], table: Table) -> list[Any]:
        """A column of the input, lined up with the run's rows; without an input, the run's own copy."""
        if self.input is None or column not in self.input.table.columns:
            return table.columns.get(column, [None] * len(items))
        cells = self.input.table.columns[column]
        return [cells[self._input_rows[item]] if item in self._input_rows else None for item in items]
