"""An index's folder. It is named after its corpus's content and appears only when whole, so it is never stale."""

import hashlib
import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar

from tqdm import tqdm

from inference.cache import answer_once
from inference.storage import build_once, cache_folder
from submissions.errors import InputError, warn
from submissions.sidecars import file_hash
from submissions.tables import Source
from tasks.task1.corpus import corpus_name, read_corpus
from tasks.task1.store import CorpusCounts, DocumentStore

log = logging.getLogger(__name__)
FORMAT_VERSION = 1
REHASH_BELOW_BYTES = 256 << 20
_STORE, _FACTS = "documents.sqlite", "corpus.json"


class CorpusIndex(ABC):
    """Opens the index of a corpus file or frame, and builds it first if `folder` has none for this content."""

    engine: ClassVar[str]

    def __init__(self, corpus: Source, folder: str | Path | None = None) -> None:
        state = _file_state(corpus)
        self.sha256 = _content_hash(corpus, state)
        parent = Path(folder) if folder else cache_folder() / "indexes"
        self.folder = parent.resolve() / f"{self.engine}-v{FORMAT_VERSION}-{self.sha256[:32]}"
        build_once(self.folder, lambda partial: self._build(corpus, state, partial))
        self.store = DocumentStore(self.folder / _STORE)
        try:
            facts = json.loads((self.folder / _FACTS).read_bytes())
            self.counts = CorpusCounts(**facts["counts"])
            intact = all((self.folder / file).stat().st_size == size for file, size in facts["files"].items())
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            intact = False
        if not intact:  # as after a copy that was interrupted
            raise InputError(f"{self.folder}: the index is damaged; remove this folder, and it is built again")
        log.info("Corpus: %s", self.counts)
        if self.counts.empty_abstracts == self.counts.documents:
            warn(f"{corpus_name(corpus)} has no field named abstract with a value, so only titles are searched")

    def describe(self) -> dict[str, Any]:
        return {"engine": self.engine, "sha256": self.sha256, **asdict(self.counts)}

    @abstractmethod
    def _index(self, texts: Iterator[tuple[int, str]], folder: Path) -> None:
        """Index each text under its position. The store knows the ids, so an engine never cuts one."""

    def _build(self, corpus: Source, state: list[Any], folder: Path) -> None:
        name, counts = corpus_name(corpus), CorpusCounts()
        log.info("Indexing %s into %s. This happens once.", name, self.folder)

        def texts() -> Iterator[tuple[int, str]]:
            documents = tqdm(read_corpus(corpus), "indexing", unit=" documents", delay=1, leave=False, disable=None)
            for position, document in DocumentStore(folder / _STORE).fill(documents, counts):
                yield position, f"{document.title} {document.abstract}"
            if not counts.documents:
                raise InputError(f"{name}: no document has a title or an abstract")

        (folder / self.engine).mkdir()
        self._index(texts(), folder / self.engine)
        if _file_state(corpus) != state:
            raise InputError(f"{name} changed while it was being indexed; run the command again")
        files = [file for file in folder.rglob("*") if file.is_file() and not file.name.startswith(".")]
        facts = {
            "format_version": FORMAT_VERSION,
            "corpus": Path(name).name,
            "sha256": self.sha256,
            "counts": asdict(counts),
            "files": {file.relative_to(folder).as_posix(): file.stat().st_size for file in files},
        }
        (folder / _FACTS).write_text(json.dumps(facts, indent=2), encoding="utf-8")


def _file_state(corpus: Source) -> list[Any]:
    """The size of a file, and all else that shows a change without reading it. Empty for a frame."""
    if not isinstance(corpus, str | Path):
        return []
    path = Path(corpus)
    status = path.stat()
    if not path.is_file():
        raise InputError(f"{corpus}: the corpus must be a plain file, since it is read twice")
    return [status.st_size, str(path.resolve()), status.st_ino, status.st_mtime_ns, status.st_ctime_ns]


def _content_hash(corpus: Source, state: list[Any]) -> str:
    if isinstance(corpus, str | Path):
        remember = state[0] >= REHASH_BELOW_BYTES
        return answer_once(
            [state], lambda _: [(0, file_hash(corpus))], identity="sha256", enabled=remember, label="hashing"
        )[0]
    digest = hashlib.sha256()
    for document in read_corpus(corpus):
        digest.update(json.dumps(document).encode())
    return digest.hexdigest()
