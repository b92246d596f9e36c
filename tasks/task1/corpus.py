"""From a corpus's records to documents."""

import json
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from submissions.errors import InputError, quoted, some_of
from submissions.tables import Source
from submissions.tables.opening import MAX_CELL_CHARACTERS
from submissions.tables.table import column_name
from submissions.values import exact_id, to_text
from tasks.task1.records import read_records

MAX_ID_CHARACTERS = 1000
# For each part of a document, the names that corpora give it, in order of preference.
_IDS = ("doc_id", "docno", "id", "json_key")
_TITLES = ("title",)
_ABSTRACTS = ("abstract", "indexed_abstract", "abstract_inverted_index", "text", "contents")
_KNOWN = (*_IDS, *_TITLES, *_ABSTRACTS)


class Document(NamedTuple):
    docno: str
    title: str
    abstract: str

    @property
    def text(self) -> str:
        """What a model reads: the title and the abstract, but not the title twice."""
        return self.abstract if self.abstract.startswith(self.title) else f"{self.title} {self.abstract}".strip()


def corpus_name(source: Source) -> str:
    return str(source) if isinstance(source, str | Path) else "the corpus frame"


def read_corpus(source: Source) -> Iterator[Document]:
    """Every document of a file or frame, in order. Empty and repeated ones are included."""
    for row, record in read_records(source, _KNOWN):
        try:
            yield to_document(record)
        except ValueError as error:
            raise InputError(f"{corpus_name(source)}, row {row}: {error}") from error


def to_document(record: Any) -> Document:
    """Read a record or an Elasticsearch hit. Raises ValueError with the cause."""
    if not isinstance(record, dict):
        raise ValueError(f"expected an object with named fields, found {quoted(record)}")
    fields = record.get("_source", record.get("source"))  # a table's reader drops the underscore
    if isinstance(fields, dict) and not any(_field_names(tuple(record))[1:]):
        record = {"doc_id": record.get("_id", record.get("id")), **fields}
    ids, titles, abstracts = _field_names(tuple(record))
    identifier = _first(record, ids)
    docno = "" if identifier is None else _storable(exact_id(identifier))
    if not docno:
        raise ValueError(f"there is no id; the fields are {some_of(list(record), 8)}")
    if len(docno) > MAX_ID_CHARACTERS:
        raise ValueError(f"the id is longer than the limit of {MAX_ID_CHARACTERS:,} characters")
    return Document(docno, _text(_first(record, titles)), _text(_first(record, abstracts)))


@lru_cache(maxsize=4096)
def _field_names(keys: tuple[str, ...]) -> list[list[str]]:
    names = [(column_name(key, _KNOWN), key) for key in keys]
    return [[key for wanted in part for name, key in names if name == wanted] for part in (_IDS, _TITLES, _ABSTRACTS)]


def _first(record: dict[str, Any], keys: list[str]) -> Any:
    for key in keys:
        if (value := record[key]) not in (None, "") and value == value:  # NaN is how pandas saves no value
            return value
    return None


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str) and value.startswith('{"IndexLength"'):  # some dumps hold the object as a string
        value = json.loads(value)
    text = _uninvert(value) if isinstance(value, dict) else to_text(value)
    if len(text) > MAX_CELL_CHARACTERS:
        raise ValueError(f"a text is longer than the limit of {MAX_CELL_CHARACTERS:,} characters")
    return _storable(text.strip())


def _uninvert(abstract: dict[str, Any]) -> str:
    """The text of AMiner's `{IndexLength, InvertedIndex: {word: [positions]}}`, or of the inner object alone."""
    try:
        inverted = abstract["InvertedIndex"] or {} if "IndexLength" in abstract else abstract
        words = {position: word for word, positions in inverted.items() for position in positions}
        if not all(type(position) is int for position in words):
            raise TypeError
    except (TypeError, AttributeError, KeyError):
        raise ValueError(f"{quoted(abstract)} is neither a text nor an inverted abstract") from None
    return " ".join([words[position] for position in sorted(words)])


def _storable(text: str) -> str:
    # JSON can hold half a surrogate pair, which neither an index nor a tokenizer takes.
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
