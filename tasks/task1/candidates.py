"""A first stage that the user already has: a run, or saved Elasticsearch replies."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from submissions import load_run
from submissions.errors import InputError, quoted, some_of, warn
from submissions.tables import Source
from submissions.tables.opening import decode, open_bytes, plain_name, read_bytes
from submissions.values import to_number
from tasks.task1.corpus import Document, to_document
from tasks.task1.frames import pt, ranked
from tasks.task1.texts import TextLoader, find_documents

_REPLY = re.compile(rb'(?<!\\)"hits"\s*:\s*\{')
Hit = tuple[str, str, float]


class GivenResults(pt.Transformer):
    """Queries to the best `depth` of the user's own results, with their texts.

    A run needs the `corpus` for its texts. A dump has its own, and takes from the corpus those that it lacks.
    """

    def __init__(self, source: Source, query_ids: Collection[str], corpus: Source | None, depth: int = 100) -> None:
        name = str(source) if isinstance(source, str | Path) else "the run frame"
        documents: dict[str, Document] = {}
        if isinstance(source, str | Path) and _is_dump(Path(source)):
            hits = list(_read_dump(Path(source), query_ids, documents))
        elif corpus is None:
            raise InputError(f"{name} is a run, which has no abstracts: give the corpus too")
        else:
            run = load_run(source, "2024-1").frame
            hits = list(zip(run["query_id"], run["doc_id"], run["rel_score"], strict=True))
        results = ranked(pd.DataFrame(hits, columns=["qid", "docno", "score"]).astype({"score": float}))
        results = results[results["qid"].isin(query_ids)].drop_duplicates(["qid", "docno"]).groupby("qid").head(depth)
        if results.empty:
            raise InputError(f"{name} has no results for the queries {some_of(list(query_ids))}")
        wanted = set(results["docno"])
        lacking = {docno for docno in wanted if docno not in documents or not documents[docno].abstract}
        if lacking and corpus is not None:
            documents |= find_documents(corpus, lacking)
        if unknown := sorted(wanted.difference(documents)):
            if len(unknown) == len(wanted):
                raise InputError(f"{name}: found no text for any of its documents, such as {quoted(unknown[0])}")
            warn(f"{name}: {len(unknown):,} documents have no text, and are left out: {some_of(unknown)}")
        self._results, self._texts = results[~results["docno"].isin(unknown)], TextLoader(documents)

    def transform(self, queries: pd.DataFrame) -> pd.DataFrame:
        pt.validate.query_frame(queries)
        return self._texts.transform(ranked(queries.astype({"qid": str}).merge(self._results, on="qid")))


def _is_dump(path: Path) -> bool:
    if path.is_dir():
        return True
    with open_bytes(path) as stream:
        return bool(_REPLY.search(stream.read(1 << 16).replace(b"\0", b"")))  # UTF-16 too, as PowerShell saves


def _read_dump(path: Path, query_ids: Collection[str], documents: dict[str, Document]) -> Iterator[Hit]:
    """Yield the hits of a reply, of replies by query id, or of a folder of either. Their texts go to `documents`."""
    files = [file for file in sorted(path.iterdir()) if _is_json(file)] if path.is_dir() else [path]
    for file in files:
        for query_id, reply in _replies(file, query_ids, alone=file == path).items():
            try:
                hits = list(reply["hits"]["hits"])
            except (KeyError, TypeError):
                raise InputError(f"{file}: the reply for {quoted(query_id)} has no hits.hits") from None
            for rank, hit in enumerate(hits, 1):
                try:
                    document = to_document(hit)
                    # A search that is sorted by a field gives no score.
                    score = -rank if hit.get("_score") is None else to_number(hit["_score"])
                except ValueError as error:
                    raise InputError(f"{file}, hit {rank} of {quoted(query_id)}: {error}") from error
                if document.text:
                    documents.setdefault(document.docno, document)
                yield query_id, document.docno, score


def _is_json(file: Path) -> bool:
    return plain_name(file).suffix.lower() == ".json" and not file.name.startswith(".")


def _replies(file: Path, query_ids: Collection[str], alone: bool) -> dict[str, Any]:
    text, _ = decode(read_bytes(file), str(file))
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file}: not valid JSON ({error})") from error
    if not isinstance(content, dict) or "error" in content:
        raise InputError(f"{file}: not a reply of a successful Elasticsearch search")
    if "hits" not in content:
        return {query_id: reply for query_id, reply in content.items() if query_id in query_ids}
    # A reply does not say what was asked, so its file's name must.
    stem = plain_name(file).stem
    if named := [name for name in query_ids if re.search(rf"(?i)(?<![^_\s-]){re.escape(name)}(?![^_\s-])", stem)]:
        longest = max(named, key=len)
        if any(name not in longest for name in named):
            raise InputError(f"{file}: the name fits several queries: {some_of(named)}")
        return {longest: content}
    if alone:
        raise InputError(f"{file}: name the file after its query, as in {next(iter(query_ids), 'G01.1')}.json")
    return {}
