"""`python -m tasks.task2`"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from inference import LanguageModel
from submissions import Dataset, InputError, RunWriter
from submissions.command import Group
from submissions.sidecars import file_hash
from tasks.options import FILE, FOLDER, language_model_options, or_sample, output_options
from tasks.task2.fit_commands import fit
from tasks.task2.settings import MAX_TERMS, MODEL_WEIGHT, SAMPLE, Settings


@click.group(cls=Group, invoke_without_command=True)
@click.option("--input", "source", type=FILE, help="Sentences or, for 2.3, supplied definitions. [default: a sample]")
@click.option("--subtask", type=click.Choice(["2.1", "2.2", "2.3"]), default="2.1", show_default=True)
@click.option("--edition", type=click.Choice(["2024", "2023"]), help="The run's shape. [default: the input's]")
@output_options
@click.option("--max-terms", type=click.IntRange(0), help=f"A sentence; 0 lifts it. [default: {MAX_TERMS}; paper: 0]")
@click.option("--terms", type=FILE, help="For 2.2: explain these terms (snt_id, term) instead of finding some.")
@click.option("--show", is_flag=True, help="Print the terms marked in their sentences, as for the sample.")
@click.option("--model-weight", default=MODEL_WEIGHT, show_default=True, help="Its vote on a term; 0 never asks it.")
@click.option("--term-weights", type=FILE, help="From `fit terms`.")
@click.option("--difficulty-weights", type=FILE, help="From `fit difficulty`.")
@click.option("--prompts", type=FOLDER, help="A folder of your own prompts.")
@language_model_options()
def main(
    source: Path | None,
    subtask: str,
    edition: str | None,
    output: Path | None,
    run_id: str | None,
    terms: Path | None,
    show: bool,
    model: LanguageModel,
    limit: int | None,
    **options: Any,
) -> None:
    """Find and rate terms (2.1), explain the difficult ones (2.2), or rank supplied definitions (2.3)."""
    context = click.get_current_context()
    if context.invoked_subcommand:
        return
    engine = context.params["engine"]
    try:
        settings = Settings(engine=None if engine == "endpoint" else engine, **options)
    except InputError as error:
        raise click.UsageError(str(error)) from error
    if subtask != "2.1" and settings.recipe == "paper":
        raise click.UsageError("the paper entered only subtask 2.1")
    if subtask == "2.3" and edition == "2023":
        raise click.UsageError("2023 had no subtask 2.3")
    if terms and subtask != "2.2":
        raise click.UsageError("--terms goes with --subtask 2.2")
    show = show or not source
    source = or_sample(source, SAMPLE / ("definitions.tsv" if subtask == "2.3" else "documents.json"))
    run_id = run_id or settings.run_id(subtask)
    output = output or Path(f"{run_id}.json")
    files = {"terms": terms, "term_weights": settings.term_weights, "difficulty_weights": settings.difficulty_weights}
    manifest = {
        "task": "task2",
        "settings": {**asdict(settings), "max_terms": settings.most_terms or 0, "subtask": subtask, "limit": limit},
        "file_sha256": {name: file_hash(path) for name, path in files.items() if path},
    }
    from tasks.task2.reading import read_definitions, read_sentences

    if subtask == "2.3":
        data = read_definitions(source, limit)
        with RunWriter(output, data.format, run_id, input=data, manifest=manifest, keep=files.values()) as writer:
            _rank(writer, data, model, settings, show)
    else:
        data = read_sentences(source).head(limit)
        format = "2023-2" if (edition or data.format.name).startswith("2023") else f"2024-{subtask}"
        with RunWriter(output, format, run_id, input=data, manifest=manifest, keep=files.values()) as writer:
            _find(writer, data, model, settings, show, explain=subtask == "2.2", terms=terms)
    click.echo(f"Wrote {writer.validation.rows:,} rows in the format {writer.format.name}.", err=True)
    click.echo(output)


def _find(writer: RunWriter, data: Dataset, model: LanguageModel, settings: Settings, show: bool, **how: Any) -> None:
    from tasks.task2.difficulty import LEVELS
    from tasks.task2.display import term_lines
    from tasks.task2.run import TermRun

    run = TermRun(data, model, settings, **how)
    texts = dict(zip(data.ids, data.table.columns["source_snt"], strict=True))
    for rows, trace in run:
        if show:
            click.echo("\n".join(term_lines({entry["id"]: texts[entry["id"]] for entry in trace}, rows)))
        if writer.format.name == "2023-2":
            rows = rows.assign(difficulty=rows["difficulty"].map(LEVELS.index))
        writer.write(rows, trace)
    writer.manifest |= run.describe()
    if run.counts["retries"]:
        click.echo(f"{run.counts['retries']:,} replies yielded nothing and were asked for again.", err=True)


def _rank(writer: RunWriter, data: Dataset, model: LanguageModel, settings: Settings, show: bool) -> None:
    from tasks.task2.display import ranking_lines
    from tasks.task2.ranking import Ranker

    ranker = Ranker(model, settings)
    for rows, trace in ranker.rank(data):
        if show:
            click.echo("\n".join(ranking_lines(rows)))
        writer.write(rows, trace)
    writer.manifest |= ranker.describe()


main.add_command(fit)

if __name__ == "__main__":
    main()
