"""Task 2's inputs, checked against its limits, and cut into chunks that keep an abstract together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from submissions import Dataset, InputError, load_input
from submissions.definitions import supplied_definitions
from submissions.tables import Source

TERM_FORMATS = ("2024-2.1", "2023-2")
MAX_SENTENCE = 20_000  # characters
MAX_TERM = 500
CHUNK = 1_000  # rows


def within_limits(data: Dataset) -> Dataset:
    return data.within(MAX_SENTENCE, "source_snt", "definition").within(MAX_TERM, "term")


def read_sentences(source: Source | Dataset) -> Dataset:
    return within_limits(load_input(source, TERM_FORMATS))


def read_definitions(source: Source | Dataset, limit: int | None = None) -> Dataset:
    """A row for each supplied definition of the first `limit` terms."""
    data = within_limits(supplied_definitions(load_input(source, "2024-2.3")))
    if not len(data):
        raise InputError(f"{data.name}: every definition is empty")
    kept = set(list(dict.fromkeys(data.ids))[:limit])
    return replace(data, table=data.table.take([index for index, item in enumerate(data.ids) if item in kept]))


def document_keys(data: Dataset) -> list[str]:
    """Each sentence's abstract. A sentence with no `doc_id` stands alone."""
    documents = data.table.columns.get("doc_id", [None] * len(data))
    return [f"document {doc}" if doc else f"sentence {own}" for doc, own in zip(documents, data.ids, strict=True)]


def chunks(documents: Sequence[str], *, split: bool = True) -> Iterator[list[int]]:
    """Positions, about `CHUNK` at a time. With `split`, a longer document is cut."""
    members = defaultdict(list)
    for position, document in enumerate(documents):
        members[document].append(position)
    chunk: list[int] = []
    for positions in members.values():
        step = CHUNK if split else len(positions)
        for start in range(0, len(positions), step):
            part = positions[start : start + step]
            if chunk and len(chunk) + len(part) > CHUNK:
                yield sorted(chunk)
                chunk = []
            chunk += part
    yield sorted(chunk)
