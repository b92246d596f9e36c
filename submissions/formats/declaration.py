"""What a format says about itself. Reading, validating, writing and scoring all follow from this."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from submissions import values
from submissions.errors import quoted

Role = Literal["input", "gold", "run"]
Track = Literal["retrieval", "terms", "definitions", "simplification", "detection", "aoa"]
Kind = Literal["id", "text", "number", "integer", "flag", "label", "texts", "labels", "sentences"]

_CONVERTERS: dict[Kind, Callable[[Any], Any]] = {
    "id": values.exact_id,
    "text": values.to_text,
    "number": values.to_number,
    "integer": values.to_integer,
    "flag": values.to_flag,
    "texts": lambda cell: [values.to_text(text) for text in values.to_list(cell)],
    "sentences": lambda cell: " ".join(values.to_text(text) for text in values.to_list(cell)),
}
_PLAIN_ID = re.compile(r"[A-Za-z][!-~]*|[0-9]+")
_DOTTED_NUMBER = re.compile(r"[0-9]+\.0*[1-9][0-9]*")


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind = "text"
    need: Literal["always", "to submit", "never"] = "always"
    """A run that lacks a field needed only "to submit" is invalid, but can be scored."""
    aliases: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    bounds: tuple[int | None, int | None] = (None, None)
    numeric: bool = False
    """An id that the organisers expect as a JSON integer."""
    sparse: bool = False
    """The column is needed, but a cell may be empty."""

    def convert(self, cell: Any) -> Any:
        """The cell's value, or None if it has none. An empty text is a value."""
        if cell is None or (isinstance(cell, float) and cell != cell):
            return None
        if isinstance(cell, str) and self.kind not in ("text", "sentences") and not cell.strip():
            return None
        if self.kind == "label":
            return self._label(values.single(cell))
        if self.kind == "labels":
            return [self._label(label) for label in values.to_list(cell)]
        return _CONVERTERS[self.kind](cell)

    def convert_all(self, cells: Sequence[Any]) -> tuple[list[Any], dict[int, str]]:
        """A column's values, and the cause for each cell that could not be read, by position."""
        types = set(map(type, cells))
        if types == {str} and (self.kind == "text" or (self.kind == "id" and all(map(_PLAIN_ID.fullmatch, cells)))):
            return list(cells), {}
        if types == {str} and self.kind == "id" and any(map(_DOTTED_NUMBER.fullmatch, cells)):
            return [cell.strip() or None for cell in cells], {}  # beside 1.1, the id 1.0 is no float
        if types not in ({str}, {int}) or self.kind in ("texts", "labels"):  # 1 equals True, and no list is shared
            return self._convert_each(cells)
        distinct = list(set(cells))  # most columns repeat a few values
        converted, failures = self._convert_each(distinct)
        meanings = dict(zip(distinct, converted, strict=True))
        causes = {distinct[index]: cause for index, cause in failures.items()}
        failures = {index: causes[cell] for index, cell in enumerate(cells) if cell in causes} if causes else {}
        return list(map(meanings.__getitem__, cells)), failures

    def _convert_each(self, cells: Sequence[Any]) -> tuple[list[Any], dict[int, str]]:
        converted, failures = [], {}
        for index, cell in enumerate(cells):
            try:
                converted.append(self.convert(cell))
            except ValueError as error:
                converted.append(None)
                failures[index] = str(error)
        return converted, failures

    def _label(self, cell: Any) -> str:
        spelled = str(cell).strip().casefold()  # a null among labels is the label "None"
        for choice in self.choices:
            if choice.casefold() == spelled:
                return choice
        raise ValueError(f"{quoted(cell)} is not one of {', '.join(self.choices)}")


@dataclass(frozen=True)
class Layout:
    """The fields of one kind of file."""

    fields: tuple[Field, ...]
    key: tuple[str, ...]
    """The fields that tell one row from another."""
    any_of: tuple[str, ...] = ()
    """Optional fields of which a row needs at least one."""
    repeats: bool = False
    """Rows may share a key, and all of them are kept."""

    def match(self, columns: Mapping[str, object]) -> dict[str, str]:
        """For each field that a table has, the column that holds it."""
        found = {}
        for field in self.fields:
            if column := next((name for name in (field.name, *field.aliases) if name in columns), None):
                found[field.name] = column
        return found

    def lacks(self, found: Mapping[str, object]) -> list[str]:
        missing = [field.name for field in self.fields if field.need == "always" and field.name not in found]
        if self.any_of and not any(name in found for name in self.any_of):
            missing.append(" or ".join(self.any_of))
        return missing


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    track: Track
    """Which metrics score it."""
    input: Layout
    gold: Layout
    run: Layout
    item: tuple[str, ...]
    """The fields that tie a row of a run to the input and the gold."""
    source: str
    """The input's text."""
    output: str
    """The run's answer."""
    reference: str
    """The gold's answer."""
    copies_input: bool = False
    """A row of the run is the input's row with more fields."""
    same_as: tuple[str, ...] = ()
    """Other editions' names for this format."""
    documents: str | None = None
    """The format of the documents that these sentences make up."""
    empty_means_deleted: bool = False
    allows_tsv: bool = False
    max_rows_per_item: int | None = None
    max_tokens_per_item: int | None = None
    confirmed: bool = True
    """Whether the run's shape was seen in the organisers' or participants' material."""

    def layout(self, role: Role) -> Layout:
        return {"input": self.input, "gold": self.gold, "run": self.run}[role]


def join_ids(columns: Mapping[str, Sequence[Any]], names: Sequence[str]) -> list[str]:
    """One id a row. An id of several fields has a slash between them."""
    if len(names) == 1:
        return list(map(str, columns[names[0]]))
    return ["/".join(map(str, parts)) for parts in zip(*(columns[name] for name in names), strict=True)]


RUN_ID = Field("run_id", "id", "to submit")
MANUAL = Field("manual", "integer", "to submit", bounds=(0, 1))
