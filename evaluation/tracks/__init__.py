"""Load the files of one evaluation, and hand them to the track that scores them."""

from collections.abc import Sequence
from importlib import import_module

from evaluation.settings import Settings
from evaluation.tracks.line_files import is_lines, line_up
from evaluation.tracks.track import Track
from submissions import FORMATS, Dataset, Format, InputError, load_gold, load_input, load_run
from submissions.definitions import supplied_definitions
from submissions.errors import warn
from submissions.loading import read_as
from submissions.tables import Source

# By name, so that a track's libraries load only when it is used.
_TRACKS = {
    "simplification": ("rewriting", "Rewriting"),
    "aoa": ("rewriting", "Translations"),
    "retrieval": ("retrieval", "Retrieval"),
    "terms": ("terms", "Terms"),
    "definitions": ("definitions", "Definitions"),
    "detection": ("detection", "Detection"),
}
_TEXT_SETTINGS = ("documents", "lowercase", "word_ranks", "bertscore", "spurious", "age", "lexicon", "comet")


def open_track(
    run_sources: Sequence[Source | Dataset],
    gold_sources: Sequence[Source | Dataset],
    input_source: Source | Dataset | None,
    settings: Settings,
) -> Track:
    runs = [load_run(source, settings.task) for source in run_sources]
    # A file of lines says nothing about its task, so the other files decide.
    telling = [run for run in runs if not is_lines(run) or settings.task]
    golds = [_load_gold(source, telling[0].format if telling else None) for source in gold_sources]
    for gold in golds:
        if "run_id" in gold.table.columns:
            warn(f"{gold.name} has a run_id, but is used as gold; every file that follows --gold is")
    first = next(iter([*telling, *golds, *runs]))
    format = first.format
    for run in runs:
        if run.format.track != format.track and not (is_lines(run) and format.track == "aoa"):
            titles = f"{run.name} is a run of {run.format.title}, but {first.name} is of {format.title}"
            raise InputError(f"{titles}; score each task by itself")
    input = None if input_source is None else load_input(input_source, _related(format))

    if format.track in ("simplification", "aoa"):
        lined_up = line_up([*runs, *golds, *filter(None, [input])], input or next(iter([*golds, *runs])))
        runs, golds = lined_up[: len(runs)], lined_up[len(runs) : len(runs) + len(golds)]
        input = lined_up[-1] if input else None
    elif not golds:
        raise InputError(f"a run of {format.title} cannot be scored without --gold")
    elif unused := [name for name in _TEXT_SETTINGS if getattr(settings, name)]:
        raise InputError(f"--{unused[0].replace('_', '-')} is for rewritten text, not for {format.title}")
    module, name = _TRACKS[format.track]
    track: type[Track] = getattr(import_module(f"{__name__}.{module}"), name)
    return track(runs, golds, input, settings)


def _load_gold(source: Source | Dataset, format: Format | None) -> Dataset:
    if format and format.track == "definitions" and not isinstance(source, Dataset):
        # The organisers' file of supplied definitions has its grades in the names of its columns.
        columns = read_as(source, "gold", format)[1].columns
        if "def_id" not in columns and {"positive", "negative"} & set(columns):
            return supplied_definitions(load_input(source, format))
    return load_gold(source, _related(format) if format else None)


def _related(format: Format) -> list[Format]:
    return [format, *(other for other in FORMATS.values() if other.track == format.track)]
