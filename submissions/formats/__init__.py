"""Every format, and how one is recognised from a table's fields."""

from collections.abc import Sequence

from submissions.errors import InputError, some_of
from submissions.formats import aoa, clef2023, clef2024, clef2025, clef2026
from submissions.formats.declaration import Format, Role
from submissions.tables.table import Table

# Where two formats fit a file equally well, the earlier one is taken.
FORMATS = {
    format.name: format for edition in (clef2024, clef2023, clef2025, clef2026, aoa) for format in edition.FORMATS
}
FORMAT_NAMES = sorted(name for format in FORMATS.values() for name in (format.name, *format.same_as))
KNOWN_COLUMNS = frozenset(
    name
    for format in FORMATS.values()
    for layout in (format.input, format.gold, format.run)
    for field in layout.fields
    for name in (field.name, *field.aliases)
)

Formats = str | Format | Sequence[str | Format] | None
"""One format, the formats that a file may have, or None for any."""


def get_format(name: str | Format) -> Format:
    if isinstance(name, Format):
        return name
    for format in FORMATS.values():
        if name in (format.name, *format.same_as):
            return format
    raise InputError(f"there is no format {name!r}; choose from {', '.join(FORMAT_NAMES)}")


def candidates(formats: Formats) -> list[Format]:
    if formats is None:
        return list(FORMATS.values())
    return [get_format(name) for name in ([formats] if isinstance(formats, str | Format) else formats)]


def recognise(table: Table, role: Role, formats: Formats = None) -> Format:
    """The format that the table is closest to. It may still lack some of that format's fields."""
    choices = candidates(formats)
    best = max(choices, key=lambda format: _fit(table, format, role))
    if len(choices) > 1 and not set(best.layout(role).match(table.columns)) - {"run_id", "manual"}:
        raise InputError(
            f"{table.name}: no known {role} has the columns {some_of(list(table.columns), 8)}; "
            "check that the header is there"
        )
    return best


def _fit(table: Table, format: Format, role: Role) -> tuple[bool, int, int, int]:
    layout = format.layout(role)
    found = layout.match(table.columns)
    # Editions with the same fields differ in their labels.
    graded = [field for field in layout.fields if field.name in found and field.name in ("difficulty", "labels")]
    unreadable = sum(len(field.convert_all(table.columns[found[field.name]])[1]) for field in graded)
    lacking = len(layout.lacks(found))
    return not lacking, -unreadable, len(found) - lacking, -lacking
