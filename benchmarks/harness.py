"""Time scoring and validating beside their peers: python -m benchmarks.harness --data DIR

Each figure is the best of several fresh processes, so that no cache helps it.
"""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.timing import Usage, run_python

LARGEST_INPUT = 152_072
RUNS = 20

# Each program writes the seconds that it took after importing its library into the file that is its last argument.
SACREBLEU = """
import sys, time, sacrebleu
start = time.perf_counter()
run, *references = (open(name, encoding="utf-8").read().splitlines() for name in sys.argv[1:-1])
sacrebleu.corpus_bleu(run, references)
print(time.perf_counter() - start, file=open(sys.argv[-1], "w"), flush=True)
"""
SCORE = """
import json, sys, time, evaluation.leaderboard, evaluation.tracks.rewriting, pandas
start = time.perf_counter()
evaluation.score(sys.argv[2], sys.argv[4:-1], sys.argv[3], **json.loads(sys.argv[1]))
print(time.perf_counter() - start, file=open(sys.argv[-1], "w"), flush=True)
"""
JSONSCHEMA = """
import json, sys, jsonschema
schema, run = (json.load(open(name, encoding="utf-8")) for name in sys.argv[1:])
jsonschema.validate(run, schema)
"""


def _inside(*arguments: object) -> Usage:
    with tempfile.TemporaryDirectory() as folder:
        clock = Path(folder, "seconds")
        return replace(run_python(*arguments, clock), seconds=float(clock.read_text()))


def best_of(repeats: int, *arguments: object, inside: bool = False) -> Usage:
    """The time of a whole Python process or, with `inside`, the time that it reports."""
    run = _inside if inside else run_python
    return min((run(*arguments) for _ in range(repeats)), key=lambda usage: usage.seconds)


def show(task: str, ours: Usage, peer_name: str = "", peer: Usage | None = None) -> None:
    beside = f"{peer_name}: {peer.seconds:.2f} s | {ours.seconds / peer.seconds:.2f}" if peer else "|"
    click.echo(f"| {task} | {ours.seconds:.2f} s | {ours.peak_gb * 1000:.0f} MB | {beside} |")


def write_runs(folder: Path, first: list[str], sources: list[str]) -> None:
    """Runs that all differ: each has the source for some items, and cuts the other outputs short in its own way."""
    folder.mkdir()
    for run in range(RUNS):
        lines = [
            source if item % RUNS < run // 2 else " ".join(output.split()[run % 3 : 40 - run])
            for item, (source, output) in enumerate(zip(sources, first, strict=True))
        ]
        (folder / f"run{run}.txt").write_text("\n".join(lines) + "\n", "utf-8")


def write_large(path: Path, field: str, texts: list[str], **constant: object) -> Path:
    with path.open("w", encoding="utf-8") as stream:
        for row in range(LARGEST_INPUT):
            record = constant | {"snt_id": f"G1.1_{row // 9}_{row % 9}", field: texts[row % len(texts)]}
            stream.write((",\n" if row else "[") + json.dumps(record))
        stream.write("]")
    return path


@click.command()
@click.option("--data", type=click.Path(path_type=Path, exists=True), required=True)
@click.option("--repeats", default=3)
def main(data: Path, repeats: int) -> None:
    source = data / "task3/asset/asset.valid.orig"
    run, *references = (source.with_suffix(f".simp.{number}") for number in range(10))
    sources, outputs = (path.read_text("utf-8").splitlines() for path in (source, run))
    click.echo("| Task | Time | Peak memory | Peer | Time / peer's |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_runs(folder / "runs", outputs, sources)
        tests = {"baseline": "run0"}
        cases = {"All metrics, 1 run": (run, {}), f"{RUNS} runs, intervals and tests": (folder / "runs", tests)}
        for inside in (True, False):
            bleu = best_of(repeats, "-c", SACREBLEU, run, *references, inside=inside)
            for title, (runs, settings) in cases.items():
                options = [f"--{name}={value}" for name, value in settings.items()]
                command = ["-m", "evaluation", "score", runs, *options, "--input", source, "--gold", *references]
                call = ["-c", SCORE, json.dumps(settings), runs, source, *references] if inside else command
                how = "Python call" if inside else "command"
                show(f"{title} ({how})", best_of(repeats, *call, inside=inside), "`corpus_bleu`", bleu)

        large = write_large(folder / "run.json", "simplified_snt", outputs, run_id="Team_task3_large", manual=0)
        large_input = write_large(folder / "input.json", "source_snt", sources, query_id="G1.1", doc_id=2892036907)
        schema = Path(__file__).parents[1] / "submissions/schemas/2024-3.1.json"
        peer = best_of(1, "-c", JSONSCHEMA, schema, large)
        for title, options in (("", []), (", with its input", ["--input", str(large_input)])):
            ours = best_of(repeats, "-m", "submissions", "validate", large, *options)
            show(f"Validate {LARGEST_INPUT:,} rows{title}", ours, "`jsonschema`", peer)
    for package in ("evaluation", "submissions"):
        show(f"`python -m {package} --help`", best_of(repeats, "-m", package, "--help"))


if __name__ == "__main__":
    main()
