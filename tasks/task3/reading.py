"""Task 3's inputs as passages."""

from collections.abc import Iterator, Sequence

from submissions import Dataset, InputError, load_gold, load_input
from submissions.tables import Source
from tasks.task3.chain import Passage

FORMATS = ("2024-3.1", "2024-3.2", "2025-1.1", "2026-1.1", "2025-1.2")
LONGEST_TEXT = 100_000  # characters; a long abstract has 8,000


def read_input(source: Source | Dataset, limit: int | None = None) -> Dataset:
    data = load_input(source, FORMATS).head(limit)
    return data.within(LONGEST_TEXT, data.format.source)


def holds_documents(data: Dataset) -> bool:
    return data.format.documents is None


def passages(data: Dataset) -> Iterator[Passage]:
    """Each row, with its query and with the rows beside it that are the sentences beside it."""
    columns = data.table.columns
    texts, queries = columns[data.format.source], columns.get("query_text")
    places = _places(data)
    for index, text in enumerate(texts):
        document, number = places[index]
        before, after = (
            texts[other] if document and 0 <= other < len(texts) and places[other] == (document, number + shift) else ""
            for shift, other in ((-1, index - 1), (1, index + 1))
        )
        yield Passage(text, (queries[index] or "") if queries else "", before, after)


def _places(data: Dataset) -> list[tuple[str, int]]:
    """Each sentence's document and its number there. Ids look like G11.1_2892036907_2."""
    columns = data.table.columns
    if "sent_id" in data.format.item:
        return list(zip(columns["pair_id"], columns["sent_id"], strict=True))
    parts = (identifier.rpartition("_") for identifier in data.ids)
    numbered = not holds_documents(data)
    return [
        (head, int(tail)) if numbered and tail.isdecimal() and len(tail) < 9 else ("", 0) for head, _, tail in parts
    ]


def references_for(data: Dataset, files: Sequence[Source]) -> list[list[str]]:
    """For each row of the input, its reference in each file that has one."""
    golds = [load_gold(file, data.format.name) for file in files]
    references = [dict(zip(gold.ids, gold.table.columns[gold.format.reference], strict=True)) for gold in golds]
    return [[gold[item] for gold in references if item in gold] for item in data.ids]


def training_pairs(files: Sequence[Source]) -> list[tuple[str, list[str]]]:
    """Each source with its references: from one table that has both, or from the sources and then reference files."""
    data = read_input(files[0])
    if len(files) == 1 and data.table.container == "lines":
        raise InputError(f"{data.name}: give the file of references too")
    rows = zip(data.table.columns[data.format.source], references_for(data, files[1:] or files), strict=True)
    if not (pairs := [(source, references) for source, references in rows if source and any(references)]):
        raise InputError(f"{data.name}: no source has a reference with its id")
    return pairs
