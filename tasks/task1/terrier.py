"""The paper's first stage: real Terrier. Java is confined to this file, and starts at the first use."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd
import regex

from inference.errors import needs_extra
from tasks.task1.frames import pt, ranked
from tasks.task1.index import CorpusIndex

TERRIER_VERSION = "5.11"
HELPER_VERSION = "0.0.8"
JAVA_HEAP_MB = 3000
_NEEDS_JAVA = "--recipe paper needs Java 11 or newer: install a JDK (such as Debian's default-jdk), or set JAVA_HOME"


def start_java() -> None:
    """Start the pinned Terrier, unless the user's program has started its own."""
    if pt.java.started():
        return
    with needs_extra("task1"):
        environment = import_module("jnius_config.env")
    try:
        environment.get_java_setup(sys.platform).get_jnius_lib_location()
    except Exception as error:  # pyjnius raises Exception itself
        raise OSError(_NEEDS_JAVA) from error
    pt.terrier.set_version(TERRIER_VERSION)
    pt.terrier.set_helper_version(HELPER_VERSION)
    if pt.java.configure["mem"] is None:
        pt.java.set_memory_limit(JAVA_HEAP_MB)
    try:
        with redirect_stdout(sys.stderr):  # Java and the download of its jars print to standard output
            pt.java.init()
    except (ValueError, OSError) as error:
        raise OSError(f"cannot download Terrier {TERRIER_VERSION}; see docs/task1.md for Maven ({error})") from error
    except Exception as error:  # a Java that is too old fails in several ways
        raise OSError(f"{_NEEDS_JAVA} ({error})") from error


def without_accents(text: str) -> str:
    """Terrier's tokeniser breaks a word at an accented letter."""
    return text if text.isascii() else regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFKD", text))


class TerrierIndex(CorpusIndex):
    engine = "terrier"

    def __init__(self, *args: Any, **options: Any) -> None:
        start_java()
        super().__init__(*args, **options)

    def describe(self) -> dict[str, Any]:
        return {**super().describe(), "version": pt.terrier.version()}

    def _index(self, texts: Iterator[tuple[int, str]], folder: Path) -> None:
        failures: list[Exception] = []
        sent = 0

        def documents() -> Iterator[dict[str, str]]:
            # PyTerrier reads this in a thread, where an error would look like the end of the corpus.
            nonlocal sent
            try:
                for position, text in texts:
                    yield {"docno": str(position), "text": without_accents(text)}
                    sent += 1
            except Exception as error:
                failures.append(error)

        try:
            indexer = pt.terrier.IterDictIndexer(str(folder), meta_reverse=[])
            index = pt.terrier.IndexFactory.of(indexer.index(documents()))
            indexed = len(index)
            index.close()
        except import_module("jnius").JavaException as error:
            failures.append(OSError(f"Terrier failed to index into {folder}: {str(error).splitlines()[0]}"))
        if failures:
            raise failures[0]
        if indexed != sent:
            raise OSError(f"Terrier indexed only {indexed:,} of {sent:,} documents into {folder}")


class TerrierRetriever(pt.Transformer):
    """Queries to results, by one of Terrier's weighting models."""

    def __init__(self, index: TerrierIndex, depth: int = 4000, wmodel: str = "TF_IDF") -> None:
        self.index, self.depth, self.wmodel = index, depth, wmodel
        self._terrier = pt.terrier.Retriever(
            str(index.folder / index.engine),
            wmodel=wmodel,
            num_results=depth,
            properties={"matching.retrieved_set_size": str(depth)},
        )

    def transform(self, queries: pd.DataFrame) -> pd.DataFrame:
        pt.validate.query_frame(queries, ["query"])
        # Only letters and digits reach Terrier's query parser, so no text can be an operator or a control.
        words = [regex.sub(r"[^a-z0-9]+", " ", without_accents(query).lower()).strip() for query in queries["query"]]
        searches = [{"qid": str(row), "query": text} for row, text in enumerate(words) if text]
        hits = self._terrier.transform(pd.DataFrame(searches, columns=["qid", "query"]))
        results = queries.iloc[hits["qid"].astype(int)]
        docnos = self.index.store.docnos_at(hits["docno"])
        return ranked(results.assign(docno=docnos, score=hits["score"].to_numpy(float)))
