"""A file of lines has only its line numbers for ids, so it must be shown to line up with the other files."""

from collections.abc import Sequence

from submissions.errors import InputError, quoted
from submissions.loading import Dataset


def is_lines(dataset: Dataset) -> bool:
    return dataset.table.container == "lines"


def line_up(datasets: Sequence[Dataset], anchor: Dataset) -> list[Dataset]:
    """The datasets without blank lines past the last item of `anchor`, which is the input or else a gold file."""
    line_files = [dataset for dataset in datasets if is_lines(dataset)]
    if not line_files:
        return list(datasets)
    if not is_lines(anchor):
        for number, item in enumerate(anchor.ids, 1):
            if item != str(number):
                raise InputError(
                    f"{line_files[0].name} is plain lines, with no ids, but {anchor.name} has ids such as "
                    f"{quoted(item)}. Files are joined by id, never by position: add the id column"
                )
    size = _filled(anchor) if is_lines(anchor) else len(anchor)
    for dataset in line_files:
        if not _filled(dataset) <= size <= len(dataset):
            raise InputError(f"{dataset.name} has {len(dataset):,} lines, but {anchor.name} has {size:,} items")
    numbers = set(anchor.ids)
    for dataset in datasets:
        # Ids that start at 0 would join to the wrong lines.
        if not is_lines(dataset) and (strange := next((item for item in dataset.ids if item not in numbers), None)):
            raise InputError(f"{dataset.name}: id {quoted(strange)} is not a line number of {line_files[0].name}")
    return [dataset.head(size) if is_lines(dataset) else dataset for dataset in datasets]


def _filled(dataset: Dataset) -> int:
    """The number of the last line that is not blank."""
    *_, texts = dataset.table.columns.values()
    return max((number for number, text in enumerate(texts, 1) if text and text != [""]), default=0)
