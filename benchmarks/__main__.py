"""Time every feature beside its peer: python -m benchmarks --data DIR [FEATURE or GROUP]..."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path

import click

from benchmarks import inputs
from benchmarks.features import FEATURES, GROUPS, Feature, Peer, Plain
from benchmarks.timing import Usage, run_python
from inference.storage import cache_folder

START_UP = "start-up"
_COMMANDS = ("submissions", "evaluation", "tasks.task1", "tasks.task2", "tasks.task3", "aoa_translation")
_COLUMNS = ("Feature", "Input", "Command", "From the cache", "Python", "Peer", "Peer's time", "Peer / ours")
_USER_CACHE = cache_folder().resolve()
_MODEL_FOLDERS = ("downloads", "openvino-v1", "tokenizers-v1")


def _models() -> set[Path]:
    return {path for name in _MODEL_FOLDERS for path in (_USER_CACHE / name).iterdir() if path.is_dir()}


def _uncached(*arguments: str) -> Usage:
    """Run on a new cache, with the models but no answers or indexes. A first download or conversion is left out."""
    folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
    for name in _MODEL_FOLDERS:
        (_USER_CACHE / name).mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(_USER_CACHE / name)
    os.environ["SIMPLETEXT_CACHE"] = str(folder)
    before, usage = _models(), run_python(*arguments)
    return usage if _models() == before else _uncached(*arguments)


@contextmanager
def _scratch() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


def _characters() -> int:
    return len(Path("input.txt").read_text("utf-8"))


@cache
def _plain_loop(data: Path, track: str) -> tuple[Usage, float]:
    """What it takes to start and load, and the seconds for each character of input."""
    with _scratch():
        (inputs.translations if track == "aoa" else inputs.sentences)(data, 1)
        whole = _uncached("-c", f"from benchmarks import peers; peers.plain_loop('{track}')")
        rate = json.loads(Path("rate.json").read_text())
        return Usage(whole.seconds - rate * _characters(), whole.peak_gb), rate


def _time_peer(peer: Peer | Plain, data: Path, skip_slow: bool) -> tuple[str, Usage | None]:
    if isinstance(peer, Peer):
        return peer.name, None if peer.slow and skip_slow else _uncached(*peer.arguments)
    loading, rate = _plain_loop(data, peer.track)
    return "plain loop, estimated", Usage(loading.seconds + peer.passes * rate * _characters(), loading.peak_gb)


def _show(*cells: object) -> None:
    texts = (f"{cell.seconds:.2f} s, {cell.peak_gb:.2f} GB" if isinstance(cell, Usage) else cell for cell in cells)
    click.echo(f"| {' | '.join(str(text or '-') for text in texts)} |")


def _time_feature(feature: Feature, data: Path, size: int, skip_slow: bool) -> None:
    command = cached = call = None
    with _scratch():
        feature.write_input(data, size)
        if feature.command:
            command = _uncached("-m", *feature.command.split())
            cached = run_python("-m", *feature.command.split()) if feature.models else None
        if not (feature.models and skip_slow):
            call = _uncached("-c", f"from pandas import read_json as read; {feature.call}")
        name, peer = _time_peer(feature.peer, data, skip_slow)
    ratio = f"{peer.seconds / ours.seconds:.1f}" if peer and (ours := command or call) else None
    _show(feature.name, f"{size:,} {feature.unit}", command, cached, call, name, peer, ratio)


def _time_start_up() -> None:
    peer = run_python("-c", "import pandas")
    for package in _COMMANDS:
        ours = run_python("-m", package, "--help")
        ratio = f"{peer.seconds / ours.seconds:.1f}"
        _show(START_UP, f"`{package} --help`", ours, None, None, "importing pandas", peer, ratio)


@click.command(help=__doc__)
@click.argument("chosen", nargs=-1, type=click.Choice([START_UP, *GROUPS, *FEATURES]))
@click.option("--data", type=click.Path(exists=True, path_type=Path, resolve_path=True), required=True)
@click.option("--full", is_flag=True, help="Run the slow peers and Python calls on the large inputs too.")
def main(chosen: tuple[str, ...], data: Path, full: bool) -> None:
    _show(*_COLUMNS)
    _show(*["---"] * len(_COLUMNS))
    names, failed = chosen or (START_UP, *GROUPS), []
    if START_UP in names:
        _time_start_up()
    for feature in (each for name in names if name != START_UP for each in GROUPS.get(name) or [FEATURES[name]]):
        try:
            _time_feature(feature, data, feature.size, skip_slow=False)
            _time_feature(feature, data, 10 * feature.size, skip_slow=not full)
        except SystemExit as error:  # such as a peer that is not installed; the other features are still worth timing
            click.echo(error, err=True)
            failed.append(feature.name)
    if failed:
        raise click.ClickException(f"could not time {', '.join(failed)}")


if __name__ == "__main__":
    main()
