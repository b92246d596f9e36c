"""Task 1: quality on Cranfield, T5's speed beside pyterrier-t5, and indexing beside Terrier.

python -m benchmarks.task1 --data DIR [quality] [t5] [indexing]
"""

import json
import resource
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import click
import numpy as np

from tasks import task1

REAL_CORPUS = 4_232_520


def show(**figures: Any) -> None:
    rounded = {name: round(value, 4) if isinstance(value, float) else value for name, value in figures.items()}
    click.echo(json.dumps(rounded))


def quality(cranfield: Path, cache: bool) -> None:
    """Each stage of the default recipe, and Terrier's TF_IDF."""
    from evaluation import score

    corpus, queries = cranfield / "corpus.jsonl", task1.read_queries(cranfield / "queries.json")

    def report(name: str, results: Any, seconds: float) -> None:
        run = results[results["rank"] < 100][["qid", "docno", "score"]]
        scores = score([run], [cranfield / "qrels.txt"]).iloc[0]
        show(system=name, ndcg_10=scores["ndcg_10"], map=scores["map"], mrr=scores["mrr"], seconds=seconds)

    for settings in (task1.Settings(recipe="paper", depth=100, rerank_depth=0), task1.Settings(cache=cache)):
        results = queries
        for name, stage in task1.build_recipe(corpus, settings).ranking.items():
            start = time.perf_counter()
            results = stage.transform(results)
            report(name, results, time.perf_counter() - start)


def t5(cranfield: Path, model: str, queries: int, depth: int) -> None:
    """Both sides score the same pairs with their defaults, after loading and one warm-up, with no cache."""
    from pyterrier_t5 import MonoT5ReRanker

    index = task1.LexicalIndex(cranfield / "corpus.jsonl")
    first_stage = task1.LexicalRetriever(index, depth) >> task1.TextLoader(index)
    pairs = first_stage(task1.read_queries(cranfield / "queries.json").head(queries))
    rerankers = {
        "peer": MonoT5ReRanker(model, model, verbose=False),
        "ours": task1.MonoT5(model, cache=False),
        "full": task1.MonoT5(model, full_precision=True, cache=False),
    }
    speeds = {}
    for name, reranker in rerankers.items():
        reranker(pairs.head(2))
        start = time.perf_counter()
        pairs[name] = reranker(pairs)["score"]
        speeds[name] = len(pairs) / (time.perf_counter() - start)
    by_query = [group["ours"].corr(group["full"], method="spearman") for _, group in pairs.groupby("qid")]
    show(
        model=model,
        pairs=len(pairs),
        **{f"{name}_pairs_a_second": speed for name, speed in speeds.items()},
        ratio=speeds["ours"] / speeds["peer"],
        spearman=pairs["ours"].corr(pairs["full"], method="spearman"),
        spearman_within_queries=float(np.mean(by_query)),
    )


def _inverted(abstract: str) -> dict[str, Any]:
    words, positions = abstract.split(), defaultdict(list)
    for position, word in enumerate(words):
        positions[word].append(position)
    return {"IndexLength": len(words), "InvertedIndex": positions}


def write_corpus(path: Path, count: int, inverted: bool) -> None:
    """Abstracts of 160 words on average, by Zipf's law. Each has a new word too, so the vocabulary keeps growing."""
    import wordfreq

    words = np.array([word for word in wordfreq.top_n_list("en", 300_000) if word.isalpha()], dtype=object)
    weights = 1 / (np.arange(len(words)) + 2.7)
    random = np.random.default_rng(0)
    pool = random.choice(words, 4_000_000, p=weights / weights.sum())
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            start, stride = random.integers(len(pool) // 2), random.integers(1, 8000)
            drawn = pool[start::stride][: random.integers(90, 231)].tolist()
            coined = "".join(chr(97 + number // 26**place % 26) for place in range(6))
            title, abstract = " ".join(drawn[:10]), f"{' '.join(drawn[10:])} {coined}."
            text = {"indexed_abstract": _inverted(abstract)} if inverted else {"abstract": abstract}
            file.write(json.dumps({"id": number * 7919 % 2_147_483_647, "title": title, **text}) + "\n")


def _build(engine: str, corpus: Path) -> tuple[float, float]:
    """Seconds, without imports and Java's start, and the peak memory of this process in GB."""
    from tasks.task1.lexical import LexicalIndex
    from tasks.task1.terrier import pt, start_java

    if engine == "terrier":
        start_java()
    with tempfile.TemporaryDirectory(dir=corpus.parent) as folder, corpus.open("rb") as lines:
        start = time.perf_counter()
        if engine == "terrier":  # as PyTerrier's users do it, and with no texts kept
            records = map(json.loads, lines)
            documents = ({"docno": str(r["id"]), "text": f"{r['title']} {r['abstract']}"} for r in records)
            pt.terrier.IterDictIndexer(folder).index(documents)
        else:
            LexicalIndex(corpus, folder)
        seconds = time.perf_counter() - start
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def indexing(sizes: tuple[int, ...], terrier_up_to: int, inverted: bool) -> None:
    for size in sizes:
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as alone,
        ):
            corpus = Path(folder) / "corpus.jsonl"
            alone.submit(write_corpus, corpus, size, inverted).result()
            ours, peak = alone.submit(_build, "tantivy", corpus).result()
            minutes = ours * REAL_CORPUS / size / 60
            show(abstracts=size, engine="tantivy", seconds=ours, peak_gb=peak, minutes_for_real_corpus=minutes)
            if size <= terrier_up_to and not inverted:
                seconds, peak = alone.submit(_build, "terrier", corpus).result()
                show(abstracts=size, engine="terrier", seconds=seconds, peak_gb=peak, ratio=seconds / ours)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["quality", "t5", "indexing"]))
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="Holds task1/cranfield.")
@click.option("--cache", is_flag=True, help="Let quality use cached scores. Its times then mean little.")
@click.option("--t5-model", default="google/flan-t5-base", show_default=True)
@click.option("--t5-queries", default=2, show_default=True)
@click.option("--t5-depth", default=30, show_default=True)
@click.option("--size", "sizes", multiple=True, type=int, default=[100_000, 1_000_000], show_default=True)
@click.option("--terrier-up-to", default=1_000_000, show_default=True, help="Leave Terrier out above this size.")
@click.option("--inverted", is_flag=True, help="Save the abstracts as AMiner does. Leaves Terrier out.")
def main(parts: tuple[str, ...], data: Path, **options: Any) -> None:
    cranfield = data / "task1" / "cranfield"
    if not parts or "quality" in parts:
        quality(cranfield, options["cache"])
    if not parts or "t5" in parts:
        t5(cranfield, options["t5_model"], options["t5_queries"], options["t5_depth"])
    if not parts or "indexing" in parts:
        indexing(options["sizes"], options["terrier_up_to"], options["inverted"])


if __name__ == "__main__":
    main()
