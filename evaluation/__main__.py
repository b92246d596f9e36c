"""python -m evaluation score | report"""

from pathlib import Path
from typing import Any, get_args

import click

from evaluation.settings import MAX_SAMPLES, Coverage, SariVariant, Settings
from submissions.atomic import atomic_write, prepare_output
from submissions.command import Command, Group
from submissions.options import FILE, input_option, runs_argument, stack, task_option


class ManyGolds(Command):
    """click gives an option one value, but a shell expands `--gold refs.*` to many."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            follows_gold = spread[-2:-1] == ["--gold"] and not argument.startswith("-")
            spread += ["--gold", argument] if follows_gold else [argument]
        return super().parse_args(ctx, spread)


scoring_options = stack(
    runs_argument,
    input_option,
    click.option("--gold", type=FILE, metavar="FILE...", multiple=True, help="References or judgements."),
    click.option("--no-gold", is_flag=True, help="Give only the metrics of rewritten text that need no reference."),
    task_option,
    click.option(
        "--ids",
        type=click.Choice(get_args(Coverage)),
        default=Settings.ids,
        help="Score a run on its own ids, on those common to all runs, or on all the gold's.",
    ),
    click.option("--documents", is_flag=True, help="Join sentences, and score whole documents."),
    click.option("--sort", metavar="METRIC", help="The metric that ranks the runs."),
    click.option("--baseline", metavar="RUN", help="Test each run against this run id or file, Source, or best."),
    click.option(
        "--samples", type=click.IntRange(1, MAX_SAMPLES), default=Settings.samples, help="For intervals and tests."
    ),
    click.option("--seed", type=click.IntRange(0), default=Settings.seed),
    click.option("--lowercase", is_flag=True, help="Ignore case in BLEU and the quality features too."),
    click.option("--sari", type=click.Choice(get_args(SariVariant)), default=Settings.sari),
    click.option("--word-ranks", type=FILE, metavar="FILE", help="EASSE's frequency table, for lexical complexity."),
    click.option("--bertscore", is_flag=True, help="Add BERTScore, a measure of meaning."),
    click.option("--bertscore-model", metavar="NAME", default=Settings.bertscore_model),
    click.option("--bertscore-layer", type=click.IntRange(1), help="By default, the one that suits the model."),
    click.option("--spurious", is_flag=True, help="Add the share of outputs that fail the faithfulness check."),
    click.option("--age", type=click.FloatRange(0, min_open=True), help="For the AoA metrics; the runs' own, or 10."),
    click.option(
        "--lexicon", type=FILE, metavar="FILE", help="A table of words and the ages at which they are learnt."
    ),
    click.option("--comet", metavar="CHECKPOINT", help="Add COMET, by this model."),
)


def _check_gold(gold: tuple[Path, ...], no_gold: bool) -> None:
    if bool(gold) == no_gold:
        raise click.UsageError("Give --gold FILE... or else --no-gold.")


@click.group(cls=Group, context_settings={"show_default": True})
def main() -> None:
    """Score and compare runs of any SimpleText task."""


@main.command(cls=ManyGolds)
@scoring_options
@click.option("--format", type=click.Choice(["table", "json", "csv", "markdown", "latex"]), default="table")
@click.option("--intervals", is_flag=True, help="Add 95% confidence intervals. --baseline adds them too.")
@click.option(
    "--official-rows/--no-official-rows", default=None, help="The Source and Reference rows; on, except in JSON."
)
@click.option("--per-item", type=FILE, metavar="FILE", help="Write each item's scores to a .csv or .json file.")
def score(
    runs: tuple[Path, ...],
    input: Path | None,
    gold: tuple[Path, ...],
    no_gold: bool,
    format: str,
    official_rows: bool | None,
    per_item: Path | None,
    **settings: Any,
) -> None:
    """Print the leaderboard of each RUN, a file or a folder."""
    _check_gold(gold, no_gold)
    if per_item and per_item.suffix.lower() not in (".csv", ".json"):
        raise click.UsageError("--per-item takes a .csv or .json file.")
    from evaluation.leaderboard import evaluate
    from evaluation.render import render, render_records

    shown = format != "json" if official_rows is None else official_rows
    board = evaluate(runs, gold, input, Settings(**settings), official_rows=shown)
    if per_item:
        atomic_write(board.output_path(per_item), render_records(board.item_records(), per_item.suffix.lower()[1:]))
    click.echo(render(board, format, shown), nl=False)


@main.command(cls=ManyGolds)
@scoring_options
@click.option("--output", type=FILE, metavar="FILE", default="report.html")
@click.option("--title", help="The report's heading.")
@click.option("--examples", type=click.IntRange(0), default=5, help="How many best, worst and flagged items a run.")
def report(
    runs: tuple[Path, ...], input: Path | None, gold: tuple[Path, ...], no_gold: bool, output: Path, **options: Any
) -> None:
    """Write one HTML file that compares the runs. Without --baseline, each is tested against the best."""
    _check_gold(gold, no_gold)
    prepare_output(output, [*runs, *gold, input])
    from evaluation.report import save_report

    save_report(output, runs, gold, input, **options)
    click.echo(output)


if __name__ == "__main__":
    main(prog_name="python -m evaluation")
