"""The AoA track's figures. Run: python -m benchmarks.aoa --data DIR PART..."""

import json
import time
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import click
import pandas as pd

import evaluation
from aoa_translation.dataset import build_dataset
from aoa_translation.pipeline import Simplifier, read_input
from aoa_translation.reader import Reader
from aoa_translation.settings import Settings, Training
from inference import LanguageModel, Reply, Request
from inference.translation import Seq2SeqModel

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SAMPLE = 40
PLAIN_REQUESTS = 5
LEAST_FITS = (Settings().least_fit, 0.2)
_SHOWN = ["count", "success_rate", "strict_success_rate", "hard_success_rate", "average_aoa", "bleu", "sari"]


def _run(
    name: str, simplifier: Simplifier, input: Path, gold: Path | None, work: Path, limit: int | None = None
) -> None:
    started, run = time.perf_counter(), work / f"{name}.json"
    rows = pd.concat(chunk.rows for chunk in simplifier.write(read_input(input).head(limit), run, name))
    seconds = time.perf_counter() - started
    scores = evaluation.score(run, gold, age=simplifier.reader.age).iloc[0]
    figures = ", ".join(f"{column} {scores[column]:.4g}" for column in _SHOWN if column in scores)
    click.echo(f"{name}: {figures}, began hard {sum(map(bool, rows['hard_words']))}, {seconds:.0f} s")


def hard200(data: Path, work: Path, model: LanguageModel) -> None:
    input, gold = data / "aoa/hard200_input.json", data / "aoa/hard200_reference.json"
    for fit in LEAST_FITS:
        simplifier = Simplifier(model=model, settings=Settings(cache=model.cache, least_fit=fit))
        _run(f"hard200_fit_{fit}", simplifier, input, gold, work)


def news(data: Path, work: Path, model: LanguageModel) -> None:
    for name, fit in product(("news_de_en", "news_ja_en"), LEAST_FITS):
        simplifier = Simplifier(model=model, settings=Settings(cache=model.cache, least_fit=fit))
        _run(f"{name}_fit_{fit}", simplifier, data / f"aoa/{name}.json", None, work)


def ages(data: Path, work: Path, model: LanguageModel) -> None:
    for age, limit in ((12, SAMPLE), (8, SAMPLE // 2), (6, SAMPLE // 4)):
        simplifier = Simplifier(Reader(age), model, Settings(cache=model.cache))
        _run(f"age_{age}", simplifier, data / "aoa/news_de_en.json", None, work, limit)


def dataset(data: Path, work: Path, model: LanguageModel) -> None:
    """Simple Wikipedia, and the references of ASSET valid's last 1,000 sentences, grouped by their source."""
    rows = pd.read_json(data / "aoa/simple_wikipedia.jsonl", lines=True)[["text"]].to_dict("records")
    for number in range(10):
        lines = (data / f"task3/asset/asset.valid.simp.{number}").read_text("utf-8").splitlines()
        rows += [{"text": line, "group": source} for source, line in enumerate(lines) if source >= 1000]
    there, back = (Seq2SeqModel(name, cache=model.cache) for name in ("google-t5/t5-small", "google/flan-t5-base"))
    built = build_dataset(pd.DataFrame(rows), Reader(), there, back, strict=True, max_words=18, limit=3150)
    built.save(work / "dataset")
    click.echo(json.dumps(built.facts))


def training(data: Path, work: Path, model: LanguageModel) -> None:
    from aoa_translation.training.loop import train

    pairs, dev, test = (work / "dataset" / f"{split}.json" for split in ("train", "dev", "test"))
    click.echo(train(pairs, dev, SMALL_MODEL, work / "adapter", Training(epochs=1, learning_rate=5e-4)))
    for name, adapter in (("untuned", None), ("tuned", work / "adapter")):
        small = LanguageModel(SMALL_MODEL, adapter=adapter, cache=model.cache)
        _run(name, Simplifier(model=small, settings=Settings("paper", lookup="strict")), test, test, work)


class _Recorded(LanguageModel):
    def __init__(self) -> None:
        super().__init__(cache=False)
        self.exchanges: list[tuple[Request, Reply]] = []

    def generate(self, requests: Sequence[Request], label: str = "") -> list[Reply]:
        replies = super().generate(requests, label)
        self.exchanges += zip(requests, replies, strict=True)
        return replies


def speed(data: Path, work: Path, model: LanguageModel) -> None:
    """The paper's loop, loading included. Plain `generate` gets a spread of its requests, scaled by tokens written."""
    from benchmarks.plain_loop import PlainLoop

    started, fast = time.perf_counter(), _Recorded()
    input, run = read_input(data / "aoa/hard200_input.json"), work / "paper.json"
    list(Simplifier(model=fast, settings=Settings("paper")).write(input, run, "paper"))
    seconds = time.perf_counter() - started
    click.echo(evaluation.score(run, data / "aoa/hard200_reference.json")[_SHOWN].to_string(index=False))

    def tokens(request: Request, reply: Reply) -> int:
        return fast.count_tokens(reply.text.removeprefix(request.prefill)) + 1

    ordered = sorted(fast.exchanges, key=lambda exchange: tokens(*exchange))
    step = len(ordered) // PLAIN_REQUESTS
    requests, plain = [request for request, _ in ordered[step // 2 :: step][:PLAIN_REQUESTS]], PlainLoop()
    plain.generate([Request(requests[0].messages, max_new_tokens=1)])  # it pages the weights in
    started = time.perf_counter()
    written = sum(map(tokens, requests, plain.generate(requests)))
    plain_seconds = (time.perf_counter() - started) * sum(tokens(*exchange) for exchange in ordered) / written
    click.echo(
        f"{len(ordered)} requests: {seconds:.0f} s; plain {plain_seconds:.0f} s; {plain_seconds / seconds:.1f} times"
    )


PARTS: dict[str, Any] = {part.__name__: part for part in (hard200, news, ages, dataset, training, speed)}


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--work", type=click.Path(path_type=Path), default="runs/aoa", help="Where the runs go.")
@click.option("--no-cache", is_flag=True)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(data: Path, work: Path, no_cache: bool, parts: tuple[str, ...]) -> None:
    model = LanguageModel(cache=not no_cache)
    for part in parts or PARTS:
        PARTS[part](data, work, model)


if __name__ == "__main__":
    main()
