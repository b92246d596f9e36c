"""`python -m tasks.task2 fit`"""

import math
from pathlib import Path

import click

from submissions.atomic import prepare_output
from tasks.options import FILE


@click.group()
def fit() -> None:
    """Fit the weights on your own data."""


@fit.command()
@click.option("--gold", type=FILE, multiple=True, required=True, help="The lab's training terms, or a CompLex file.")
@click.option("--balance-on", type=FILE, multiple=True, help="With CompLex: more terms for the cut-offs to split.")
@click.option("--output", type=FILE, default="difficulty_weights.json", show_default=True)
def difficulty(gold: tuple[Path, ...], balance_on: tuple[Path, ...], output: Path) -> None:
    """Fit the difficulty score and its two cut-offs, for --difficulty-weights."""
    prepare_output(output, [*gold, *balance_on])
    from tasks.task2.fit_difficulty import fit_difficulty

    fitted, pearson = fit_difficulty(gold, balance_on)
    fitted.save(output)
    validated = "not measured, since the terms share too many words" if math.isnan(pearson) else f"{pearson:.3f}"
    click.echo(f"Pearson, cross-validated with no word in two folds: {validated}")
    click.echo("Cut-offs: medium from {:.3f}, difficult from {:.3f}".format(*fitted.cut_offs))
    click.echo(output)


@fit.command()
@click.option("--input", "source", type=FILE, required=True, help="Sentences.")
@click.option("--gold", type=FILE, required=True, help="Their terms.")
@click.option("--exclude", type=FILE, help="Sentences to keep out of the fit.")
@click.option("--output", type=FILE, default="term_weights.json", show_default=True)
def terms(source: Path, gold: Path, exclude: Path | None, output: Path) -> None:
    """Fit the search for terms, for --term-weights."""
    prepare_output(output, [source, gold, exclude])
    from tasks.task2.fit_terms import fit_terms

    fit_terms(source, gold, exclude).save(output)
    click.echo(output)
