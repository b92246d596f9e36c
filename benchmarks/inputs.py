"""The inputs of `python -m benchmarks`. Each function writes `size` items into the current folder.

No speed was tuned on these texts: the tracks' own benchmarks use the dev files and ASSET valid. Only the standard
library is imported here, since a child process starts with the peak memory of its parent.
"""

import json
import random
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.timing import run_python

RUNS = 3
CANDIDATES = 30  # for each query
_TEXT_FIELDS = {"snt": ("snt_id", "source_snt", "simplified_snt"), "abs": ("abs_id", "source_abs", "simplified_abs")}
Row = dict[str, Any]


def _write(name: str, rows: Iterable[Row]) -> None:
    with Path(name).open("w", encoding="utf-8") as stream:
        for number, row in enumerate(rows):
            stream.write((",\n" if number else "[\n") + json.dumps(row))
        stream.write("\n]\n")


def _write_lines(name: str, lines: Iterable[str]) -> None:
    Path(name).write_text("".join(" ".join(line.split()) + "\n" for line in lines), "utf-8")


def _spread(rows: list[Any], size: int, length: Any = len) -> list[Any]:
    """A sample with the same mix of lengths, whatever its size."""
    ordered = sorted(rows, key=length)
    return [ordered[(2 * at + 1) * len(ordered) // (2 * size)] for at in range(size)]


def _cochrane(data: Path, unit: str) -> list[tuple[str, str]]:
    """Each source with its reference."""
    identifier, source, target = _TEXT_FIELDS[unit]
    sources, references = (
        json.loads((data / f"task3/cochrane/train_{unit}_{part}.json").read_bytes()) for part in ("source", "reference")
    )
    targets = {row[identifier]: row[target] for row in references}
    return [(row[source], targets[row[identifier]]) for row in sources]


def _rewrites(pairs: list[tuple[str, str]], fields: tuple[str, str, str], gold_field: str = "") -> None:
    """An input, its gold and some runs; and the same as files of lines, for the peers."""
    identifier, source, target = fields
    _write("input.json", ({identifier: f"d{n}", source: text} for n, (text, _) in enumerate(pairs)))
    _write("gold.json", ({identifier: f"d{n}", gold_field or target: text} for n, (_, text) in enumerate(pairs)))
    _write_lines("input.txt", (text for text, _ in pairs))
    _write_lines("gold.txt", (text for _, text in pairs))
    for run in range(RUNS):
        texts = [" ".join(word for at, word in enumerate(text.split(), 1) if at % (7 + run)) for text, _ in pairs]
        facts = {"run_id": f"team_task3_{run}", "manual": 0}
        _write(f"run{run}.json", ({**facts, identifier: f"d{n}", target: text} for n, text in enumerate(texts)))
        _write_lines(f"run{run}.txt", texts)


def sentences(data: Path, size: int) -> None:
    _rewrites(_spread(_cochrane(data, "snt"), size, lambda pair: len(pair[0])), _TEXT_FIELDS["snt"])


def abstracts(data: Path, size: int) -> None:
    _rewrites(_spread(_cochrane(data, "abs"), size, lambda pair: len(pair[0])), _TEXT_FIELDS["abs"])


def short_abstracts(data: Path, size: int) -> None:
    """Of 700 to 1,300 characters, as in CLEF's own corpus. Cochrane's are mostly longer."""
    pairs = [pair for pair in _cochrane(data, "abs") if 700 <= len(pair[0]) <= 1300]
    _rewrites(_spread(pairs, size, lambda pair: len(pair[0])), _TEXT_FIELDS["abs"])


def many_sentences(data: Path, size: int) -> None:
    """An input and a run. The sentences come round again, so a number keeps them apart."""
    pairs = _cochrane(data, "snt")
    for name, field, side, facts in (
        ("input.json", "source_snt", 0, {}),
        ("run0.json", "simplified_snt", 1, {"run_id": "team_task3_0", "manual": 0}),
    ):
        numbered = enumerate(islice(cycle(pairs), size))
        _write(name, ({**facts, "snt_id": f"d{n}", field: f"{pair[side]} ({n})"} for n, pair in numbered))


def translations(data: Path, size: int) -> None:
    sources, references = (
        (data / f"task3/asset/asset.test.{part}").read_text("utf-8").splitlines() for part in ("orig", "simp.0")
    )
    pairs = _spread(list(zip(sources, references, strict=True)), size, lambda pair: len(pair[0]))
    _rewrites(pairs, ("id", "translation", "simplified"), "reference")


def generated_sentences(data: Path, size: int) -> None:
    """The references, to be judged against their sources."""
    pairs = _spread(_cochrane(data, "snt"), size, lambda pair: len(pair[0]))
    _write("input.json", ({"id": f"d{n}", "source": old, "sentences": [new]} for n, (old, new) in enumerate(pairs)))
    _write_lines("input.txt", (old for old, _ in pairs))
    _write_lines("gold.txt", (new for _, new in pairs))


def term_run(data: Path, size: int) -> None:
    """The gold is each sentence's three longest words, and the run its first three long ones."""
    texts = [text for text, _ in _spread(_cochrane(data, "snt"), size, lambda pair: len(pair[0]))]
    words = [list(dict.fromkeys(word for word in text.lower().split() if len(word) > 4)) for text in texts]
    _write("input.json", ({"snt_id": f"d{n}", "source_snt": text} for n, text in enumerate(texts)))
    for name, order, facts in (("gold.json", len, {}), ("run0.json", bool, {"run_id": "team_task2_0", "manual": 0})):
        chosen = ((n, word) for n, own in enumerate(words) for word in sorted(own, key=order, reverse=True)[:3])
        _write(name, ({**facts, "snt_id": f"d{n}", "term": word, "difficulty": "d"} for n, word in chosen))


def definitions(data: Path, size: int) -> None:
    rows = json.loads((data / "task2/definitions.json").read_bytes())[-size:]
    _write(
        "input.json",
        (
            {"snt_id": f"d{n}", "term": row["term"], "definition": row["definition"], "negative": row["wrong"]}
            for n, row in enumerate(rows)
        ),
    )


def retrieval_run(data: Path, size: int) -> None:
    """A TREC run of 100 results for each query, and its judgements."""
    draw = random.Random(0)
    results = ((query, *hit) for query in range(size) for hit in enumerate(draw.sample(range(1000), 100), 1))
    _write_lines("run0.trec", (f"G{query}.1 Q0 {doc} {rank} {1 / rank} run0" for query, rank, doc in results))
    judged = ((query, doc) for query in range(size) for doc in draw.sample(range(1000), 50))
    _write_lines("qrels.txt", (f"G{query}.1 0 {doc} {draw.randrange(3)}" for query, doc in judged))


def collection(data: Path, size: int) -> None:
    """Queries, each the opening of a lay summary; CANDIDATES abstracts for each; and a run that lists them."""
    pairs = _cochrane(data, "abs")[-size * CANDIDATES :]
    documents = ({"id": n, "title": "", "abstract": text[:1000]} for n, (text, _) in enumerate(pairs))
    _write_lines("corpus.jsonl", map(json.dumps, documents))
    queries = [" ".join(summary.split()[:15]) for _, summary in pairs[::CANDIDATES]]
    _write("queries.json", ({"query_id": f"G{n}.1", "query_text": text} for n, text in enumerate(queries)))
    _write_lines("first.trec", (f"G{n // CANDIDATES}.1 Q0 {n} {n} {-n} first" for n in range(len(pairs))))


def corpus(data: Path, size: int) -> None:
    """Task 1's synthetic abstracts, and one query."""
    write = "from benchmarks.task1 import Path, write_corpus; write_corpus(Path('corpus.jsonl'), {}, False)"
    run_python("-c", write.format(size))
    _write("queries.json", [{"query_id": "G1.1", "query_text": "digital assistant"}])
