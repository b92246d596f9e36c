"""Each run's JSON Schema, made from its declaration. The folder `schemas` holds a copy of each for other tools."""

from collections.abc import Iterator, Sequence
from typing import Any

from submissions.errors import quoted
from submissions.formats.declaration import Field, Format

_TYPES = {"id": ["string", "integer"], "text": ["string"], "flag": ["boolean"], "labels": ["array"]}


def is_required(field: Field) -> bool:
    return field.need != "never" and not field.sparse


def field_schema(field: Field) -> dict[str, Any]:
    empty = [] if is_required(field) else [None]
    if field.kind == "label":
        return {"enum": [*field.choices, *empty]}
    types = [*_TYPES.get(field.kind, [field.kind]), *("null" for _ in empty)]
    schema: dict[str, Any] = {"type": types if len(types) > 1 else types[0]}
    if field.kind == "id":
        schema["minLength"] = 1
    if field.kind == "labels":
        schema["items"] = {"enum": list(field.choices)}
    bounds = zip(("minimum", "maximum"), field.bounds, strict=True)
    return schema | {keyword: bound for keyword, bound in bounds if bound is not None}


def run_schema(format: Format) -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"SimpleText run {format.name}: {format.title}",
        "type": "array",
        "minItems": 1,
        "items": {
            "type": "object",
            "required": [field.name for field in format.run.fields if is_required(field)],
            "properties": {field.name: field_schema(field) for field in format.run.fields},
        },
    }


def schema_errors(field: Field, cells: Sequence[Any]) -> Iterator[tuple[int, str]]:
    """The position and cause of each cell that breaks the field's schema.

    jsonschema is too slow to see every row of a large run, so it sees one cell of each kind that the schema can
    tell apart, and then only the cells of the kinds that failed.
    """
    from jsonschema import Draft202012Validator

    validator = Draft202012Validator(field_schema(field))
    verdicts: dict[object, bool] = {}
    causes: dict[str, str] = {}
    for index, cell in enumerate(cells):
        kind = _kind(field, cell)
        if kind not in verdicts:
            verdicts[kind] = validator.is_valid(cell)
        if not verdicts[kind]:
            spelled = repr(cell)
            if spelled not in causes:
                error = next(validator.iter_errors(cell))
                causes[spelled] = error.message.replace(repr(error.instance), quoted(error.instance))
            yield index, causes[spelled]


def _kind(field: Field, cell: Any) -> object:
    if isinstance(cell, str):
        return cell if field.choices else bool(cell)
    if isinstance(cell, int | float):
        low, high = field.bounds
        return type(cell), cell % 1 == 0, low is not None and cell < low, high is not None and cell > high
    return type(cell), repr(cell) if field.choices else None
