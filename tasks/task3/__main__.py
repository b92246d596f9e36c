"""The commands of Task 3."""

from pathlib import Path
from typing import Any

import click

from inference import LanguageModel
from submissions import InputError
from submissions.command import Group
from submissions.options import stack
from tasks.options import FILE, FOLDER, language_model_options, or_sample, output_options
from tasks.task3.settings import SAMPLES, Settings, parse_path

_input_option = click.option("--input", type=FILE, help="[default: a bundled sample]")
_recipe_options = stack(
    click.option("--prompts", type=FOLDER, help="A folder with your own prompts, such as s.txt and l.txt."),
    click.option("--examples", type=FILE, multiple=True, help="Training pairs; or sources, and again for references."),
    click.option("--selector", type=FILE, help="Weights made by `fit`."),
)


def _checked_path(path: str | None, recipe: str) -> str:
    try:
        return parse_path(path, recipe)
    except InputError as error:
        raise click.BadParameter(str(error), param_hint="--path") from error


@click.group(cls=Group, invoke_without_command=True)
@_input_option
@click.option("--path", help="Stages, such as slsl: s splits sentences, l replaces words. [default: auto; paper: sl]")
@output_options
@_recipe_options
@language_model_options()
def main(
    input: Path | None,
    path: str | None,
    output: Path | None,
    run_id: str | None,
    model: LanguageModel,
    limit: int | None,
    **chosen: Any,
) -> None:
    """Simplify sentences or abstracts, and write a CLEF run."""
    context = click.get_current_context()
    if context.invoked_subcommand:
        if any(context.get_parameter_source(name) == click.core.ParameterSource.COMMANDLINE for name in context.params):
            raise click.UsageError(f"put the options after '{context.invoked_subcommand}'")
        return
    settings = Settings(_checked_path(path, chosen["recipe"]), **chosen)
    from submissions import load_run
    from tasks.task3.reading import read_input
    from tasks.task3.run import Simplifier, default_run_id, write_simplified

    data = read_input(or_sample(input, SAMPLES / "sentences.json"), limit)
    run_id = run_id or default_run_id(data, settings)
    output = output or Path(f"{run_id}.json")
    click.echo(write_simplified(data, Simplifier(settings, model), output, run_id), err=True)
    if input is None:
        written = load_run(output).table.columns[data.format.output]
        for source, text in zip(data.table.columns[data.format.source], written, strict=True):
            click.echo(f"- {source}\n+ {text}\n")
    click.echo(output)


@main.command()
@_input_option
@click.option("--gold", type=FILE, multiple=True, help="References. Several files are several references.")
@click.option("--path", "paths", multiple=True, default=("slsl", "lsls"), show_default=True, help="Once for each path.")
@click.option("--drop-filtered", is_flag=True, help="Leave filtered items out of the scores, as the paper did.")
@click.option("--output", type=FOLDER, default="study", show_default=True, help="A folder for the table and plots.")
@_recipe_options
@language_model_options()
def study(
    input: Path | None, gold: tuple[Path, ...], paths: tuple[str, ...], output: Path, limit: int | None, **chosen: Any
) -> None:
    """Score every stage of several paths, and plot the scores."""
    if input and not gold:
        raise click.UsageError("a study of --input needs its --gold")
    checked = [_checked_path(path, chosen["recipe"]) for listed in paths for path in listed.split(",")]
    from submissions.atomic import prepare_output
    from tasks.task3 import studies
    from tasks.task3.reading import read_input

    data = read_input(or_sample(input, SAMPLES / "sentences.json"), limit)
    prepare_output(output / "stages.csv", [input, *gold])
    table = studies.study(data, gold or SAMPLES / "sentences_reference.json", checked, **chosen)
    studies.write_study(table, output)
    click.echo(table.drop(columns="depth").to_string(index=False, float_format="%.2f"))
    click.echo(f"Wrote stages.csv, metrics.png and changes.png in {output}", err=True)


@main.command()
@_input_option
@click.option("--abstracts", type=FILE, help="The abstracts that the 2025 input's abs_id refers to.")
@click.option("--subtask", type=click.Choice(["2.1", "2.2"]), default="2.1", help="2.2 names the kind of error (2026).")
@output_options
@click.option("--model", help="An NLI model. The thresholds were set for the default one.")
@click.option("--limit", type=click.IntRange(min=1), help="Take only the first N rows.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write cached answers.")
def detect(
    input: Path | None,
    abstracts: Path | None,
    subtask: str,
    output: Path | None,
    run_id: str | None,
    model: str | None,
    limit: int | None,
    no_cache: bool,
) -> None:
    """Find the sentences that their source does not support."""
    from evaluation.faithfulness import FaithfulnessCheck
    from submissions import RunWriter, load_input
    from tasks.task3 import detection

    data = load_input(or_sample(input, SAMPLES / "generated.json"), detection.FORMATS).head(limit)
    run_id, check = run_id or f"toolkit_task{subtask}_check", FaithfulnessCheck(model, cache=not no_cache)
    output = output or Path(f"{run_id}.json")
    with RunWriter(output, detection.run_format(data, subtask), run_id, input=data, keep=[abstracts]) as writer:
        run = detection.detect(data, abstracts, subtask=subtask, check=check)
        writer.manifest |= {"system": "task3 detect", **check.describe()}
        trace = [
            {"id": item, "steps": [], "problems": why} for item, why in zip(data.ids, run["problems"], strict=True)
        ]
        writer.write(run.drop(columns="problems"), trace)
    click.echo(output)


@main.command()
@click.option(
    "--pairs",
    multiple=True,
    metavar="SOURCES,REFERENCES...",
    help="Training files with commas between them, to fit the selector. Once for each data set.",
)
@click.option("--plans", type=FILE, help="Sentences with Cochrane-auto's `label` column, to fit the planner instead.")
@click.option("--output", type=FILE, required=True, help="The JSON file of weights to write.")
@language_model_options()
def fit(
    pairs: tuple[str, ...],
    plans: Path | None,
    output: Path,
    model: LanguageModel,
    limit: int | None,
    seed: int,
    **_: Any,
) -> None:
    """Fit the weights that choose among candidates. --limit is how many sentences of each set get candidates."""
    if bool(pairs) == bool(plans):
        raise click.UsageError("give either --pairs or --plans")
    from inference.linear import to_json
    from submissions.atomic import atomic_write, prepare_output
    from tasks.task3 import fitting

    sets = [[Path(name) for name in names.split(",")] for names in pairs]
    prepare_output(output, [plans, *(file for files in sets for file in files)])
    models = fitting.fit_planner(plans) if plans else fitting.fit(sets, model, limit=limit, seed=seed)
    atomic_write(output, to_json(models))
    click.echo(output)


if __name__ == "__main__":
    main()
