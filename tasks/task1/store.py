"""The texts of an indexed corpus, by position or by id."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tasks.task1.corpus import Document

TERRIER_ID_LENGTH = 20  # where PyTerrier cuts an id, unless told otherwise


@dataclass
class CorpusCounts:
    documents: int = 0
    empty_abstracts: int = 0  # found by their titles
    long_ids: int = 0  # kept whole
    repeated_ids: int = 0  # left out: the first one counts
    without_text: int = 0  # left out

    def __str__(self) -> str:
        return (
            f"{self.documents:,} documents ({self.empty_abstracts:,} with an empty abstract, {self.long_ids:,} with an "
            f"id over {TERRIER_ID_LENGTH} characters); left out: {self.repeated_ids:,} with a repeated id, "
            f"{self.without_text:,} with no text"
        )


@dataclass(frozen=True)
class DocumentStore:
    path: Path

    @contextmanager
    def _connect(self, options: str) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.resolve().as_uri()}?{options}"
        try:
            # PyTerrier pulls documents from a thread of its own.
            with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
                yield database
        except sqlite3.Error as error:
            raise OSError(f"cannot use the index in {self.path.parent}: {error}") from error

    def fill(self, documents: Iterable[Document], counts: CorpusCounts) -> Iterator[tuple[int, Document]]:
        """Store the documents, and pass on each that is kept, with its position."""
        with self._connect("mode=rwc") as database:
            # No journal: the folder is thrown away if the build fails.
            database.executescript(
                "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA cache_size = -200000;"
                "CREATE TABLE documents (position INTEGER PRIMARY KEY, docno TEXT UNIQUE, title TEXT, abstract TEXT)"
            )
            insert = "INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?)"
            for document in documents:
                if not (document.title or document.abstract):
                    counts.without_text += 1
                elif not database.execute(insert, (counts.documents, *document)).rowcount:
                    counts.repeated_ids += 1
                else:
                    yield counts.documents, document
                    counts.documents += 1
                    counts.empty_abstracts += not document.abstract
                    counts.long_ids += len(document.docno) > TERRIER_ID_LENGTH
            database.commit()

    def at(self, positions: Iterable[int]) -> list[Document]:
        with self._connect("immutable=1") as database:
            select = "SELECT docno, title, abstract FROM documents WHERE position = ?"
            return [Document(*database.execute(select, (int(position),)).fetchone()) for position in positions]

    def docnos_at(self, positions: Iterable[int]) -> list[str]:
        with self._connect("immutable=1") as database:
            select = "SELECT docno FROM documents WHERE position = ?"
            return [database.execute(select, (int(position),)).fetchone()[0] for position in positions]

    def find(self, docnos: Iterable[str]) -> dict[str, Document]:
        """The documents that have these ids. Unknown ids are left out."""
        with self._connect("immutable=1") as database:
            select = "SELECT docno, title, abstract FROM documents WHERE docno = ?"
            return {docno: Document(*row) for docno in set(docnos) for row in database.execute(select, (docno,))}
