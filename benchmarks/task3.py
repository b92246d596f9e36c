"""Task 3 on Cochrane dev200 beside the plain transformers loop: `python -m benchmarks.task3 --data DIR`."""

import tempfile
from pathlib import Path

import click

import evaluation
from benchmarks.timing import run_python, seconds
from inference.language_model import SMOL_LM
from tasks.task3 import simplify_texts
from tasks.task3.reading import read_input

JOBS = {
    "one-stage": (1, ["--recipe", "paper", "--path", "l"]),
    "unquantised": (1, ["--recipe", "paper", "--path", "l", "--engine", "torch"]),
    "paper-slsl": (4, ["--recipe", "paper", "--path", "slsl"]),
    "slsl": (4, ["--path", "slsl"]),
    "auto": (4, ["--path", "auto"]),
}


def spread(texts: list[str], count: int) -> list[str]:
    """A sample with the same mix of lengths."""
    ordered = sorted(texts, key=len)
    return [ordered[(2 * at + 1) * len(ordered) // (2 * count)] for at in range(count)]


def plain_seconds(texts: list[str], batch_size: int) -> float:
    """For one item and one stage, with the model already loaded."""
    from benchmarks.plain_loop import PlainLoop

    model = PlainLoop(batch_size=batch_size)
    return seconds(lambda: simplify_texts(texts, model, "l", recipe="paper")) / len(texts)


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The folder with task3/.")
@click.option("--job", "jobs", type=click.Choice(list(JOBS)), multiple=True, default=("one-stage", "slsl", "auto"))
@click.option("--plain-items", default=8, show_default=True)
@click.option("--batched/--no-batched", default=True, help="Also time `generate` on a batch of 32.")
@click.option("--runs", type=click.Path(path_type=Path), help="Keep the runs in this folder.")
def main(data: Path, jobs: tuple[str, ...], plain_items: int, batched: bool, runs: Path | None) -> None:
    source, gold = (data / "task3" / "cochrane" / f"dev200_snt_{part}.json" for part in ("source", "reference"))
    texts = list(read_input(source).frame["source_snt"])
    with tempfile.TemporaryDirectory() as scratch:
        common = ["-m", "tasks.task3", "--input", source, "--model", SMOL_LM]
        run_python(*common, "--limit", 1, "--no-cache", "--output", Path(scratch) / "converted.json")
        timed = {}
        for job in jobs:  # before the peers, whose weights would count towards a child's peak memory
            output = (runs or Path(scratch)) / f"{job}.json"
            usage = run_python(*common, *JOBS[job][1], "--no-cache", "--run-id", job, "--output", output)
            timed[job] = usage, evaluation.score(output, gold, source)["sari"].item()
            click.echo(f"{job}: {usage}", err=True)
    peers = {"plain loop": plain_seconds(spread(texts, plain_items), 1)} if plain_items else {}
    peers |= {"batches of 32": plain_seconds(spread(texts, 32), 32)} if batched else {}
    for name, each in peers.items():
        click.echo(f"{name}: {each:.2f} s an item a stage")
    for job, (usage, sari) in timed.items():
        each = usage.seconds / len(texts)
        ratios = "".join(f", {JOBS[job][0] * peer / each:.1f} times the {name}" for name, peer in peers.items())
        click.echo(f"{job}: {each:.3f} s an item, peak {usage.peak_gb:.1f} GB, SARI {sari:.2f}{ratios}")


if __name__ == "__main__":
    main()
