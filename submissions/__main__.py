"""python -m submissions validate | pack | formats | schema"""

import json
from pathlib import Path

import click

from submissions import FORMATS, InputError, Validation, fix, get_format, pack, validate
from submissions.command import Group, describe
from submissions.folders import find_runs
from submissions.formats import FORMAT_NAMES
from submissions.options import FILE, input_option, runs_argument, task_option
from submissions.schema import run_schema

partial_option = click.option("--partial", is_flag=True, help="An id of the input that a run lacks is only a warning.")


@click.group(cls=Group)
def main() -> None:
    """Check and pack runs for the CLEF SimpleText lab."""


@main.command("validate")
@runs_argument
@input_option
@task_option
@partial_option
@click.option("--all", "list_all", is_flag=True, help="List every row, not the first 100 of each kind of problem.")
@click.option("--json", "as_json", is_flag=True, help="Print every problem as JSON.")
@click.option("--fix", "repair", is_flag=True, help="Write a corrected copy, and check that.")
@click.option("--output", type=FILE, metavar="FILE", help="With --fix: the copy.  [default: RUN.fixed.json]")
@click.option("--run-id", help="With --fix: the run_id to put in every row.")
@click.option("--manual", type=click.IntRange(0, 1), help="With --fix: the manual flag to put in every row.")
def validate_command(
    runs: tuple[Path, ...],
    input: Path | None,
    task: str | None,
    partial: bool,
    list_all: bool,
    as_json: bool,
    repair: bool,
    output: Path | None,
    run_id: str | None,
    manual: int | None,
) -> None:
    """List the problems of each RUN, a file or a folder. The exit status is 1 if any has an error."""
    paths = find_runs(runs, [input])
    if not repair and (output or run_id or manual is not None):
        raise click.UsageError("--output, --run-id and --manual go with --fix")
    if len(paths) > 1 and (output or run_id):
        raise click.UsageError("--output and --run-id take one run")
    results: list[Validation] = []
    for path in paths:
        try:
            if repair:
                done = fix(path, output, input, format=task, partial=partial, run_id=run_id, manual=manual)
                summary = f"{path}: wrote {done.path}" if done.path else f"{path}: nothing that --fix can repair"
                click.echo("\n  ".join([summary, *done.changes]), err=as_json)
            results.append(done.validation if repair else validate(path, input, format=task, partial=partial))
        except (InputError, OSError) as error:  # the other runs are still worth checking
            click.echo(f"Error: {describe(error)}", err=True)
        else:
            if not as_json:
                click.echo(results[-1].describe(None) if list_all else results[-1].describe())
    if as_json:
        click.echo(json.dumps([result.to_record() for result in results], indent=1))
    if len(results) < len(paths) or not all(result.valid for result in results):
        raise SystemExit(1)


@main.command("pack")
@runs_argument
@input_option
@task_option
@partial_option
@click.option("--output", type=FILE, metavar="FOLDER", help="Where the ZIP files go.  [default: beside each run]")
def pack_command(
    runs: tuple[Path, ...], input: Path | None, task: str | None, partial: bool, output: Path | None
) -> None:
    """Validate each RUN and make its upload, RUN_ID.zip."""
    if output and output.suffix.lower() == ".zip":
        raise click.UsageError("--output is a folder: each ZIP must be named after its run_id")
    for path in pack(list(runs), input, folder=output, format=task, partial=partial):
        click.echo(path)


@main.command("formats")
def formats_command() -> None:
    """List the formats and the fields of their runs."""
    for name, format in sorted(FORMATS.items()):
        notes = [*(f"also {other}" for other in format.same_as), *([] if format.confirmed else ["unconfirmed"])]
        click.echo(f"{name:9} {'; '.join([format.title, *notes])}")
        click.echo(f"{'':9} {', '.join(field.name for field in format.run.fields)}")


@main.command("schema")
@click.argument("task", metavar="EDITION-TASK", type=click.Choice(FORMAT_NAMES))
def schema_command(task: str) -> None:
    """Print the JSON Schema of a run."""
    click.echo(json.dumps(run_schema(get_format(task)), indent=2))


if __name__ == "__main__":
    main(prog_name="python -m submissions")
