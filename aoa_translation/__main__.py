"""The commands of the AoA track."""

import json
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from aoa_translation.settings import (
    LOOKUPS,
    LOOPS,
    MAX_ROUNDS,
    METHODS,
    PAPER_MODEL,
    POST_EDITORS,
    Settings,
    Training,
)
from inference import LanguageModel
from inference.hardware import has_gpu
from inference.language_model import PHI_3, SMOL_LM
from submissions.command import Group
from tasks.options import FILE, FOLDER, language_model_options, or_sample, output_options, stack

SAMPLES = Path(__file__).parent / "samples"
SAMPLE = SAMPLES / "translations.json"
_SHOWN = 20
_LLM = "llm"
_input_option = click.option(
    "--input", type=FILE, help="Rows of id, source, translation; or lines. [default: a sample]"
)
_prompts_option = click.option("--prompts", type=FOLDER, help="A folder with your own prompt files.")
_personal_options = stack(
    click.option("--words", multiple=True, help="Words that this reader does not know, with commas between them."),
    click.option("--keep", multiple=True, help="Words that this reader knows, which stay."),
)
_method_options = stack(
    click.option("--rounds", type=click.IntRange(1, MAX_ROUNDS), default=MAX_ROUNDS, show_default=True),
    click.option(
        "--least-fit",
        type=click.FloatRange(0, 1),
        default=Settings.least_fit,
        show_default=True,
        help="Higher makes fewer wrong edits, and leaves more hard words.",
    ),
    click.option("--lookup", type=click.Choice(LOOKUPS), help="[default: strict for the default method, else paper]"),
    click.option("--translator", help="A translation model's name or folder. [default: the language model]"),
    click.option("--source-language", metavar="CODE", help="Such as de. T5 and many-to-many models need it."),
    click.option("--post-editor", help="A folder made by `train --method post-editor`."),
    click.option("--post-editor-no-source", help="A folder made by `train --method post-editor-no-source`."),
    click.option("--simplifier", help="A sequence-to-sequence model, for that method. [default: Task 3's system]"),
    click.option("--simplifier-prefix", default="", help="What that model wants before each text."),
    _prompts_option,
)


def _reader_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as `reader`."""

    @click.option("--age", type=click.FloatRange(0, 100, min_open=True), default=10.0, show_default=True)
    @click.option("--lexicon", type=FILE, help="A table of words and ages. [default: Kuperman's, from lftk]")
    @wraps(command)
    def with_reader(age: float, lexicon: Path | None, **options: Any) -> None:
        from aoa_translation.reader import Reader

        words, keep = (",".join(options.pop(name, ())).split(",") for name in ("words", "keep"))
        command(reader=Reader(age, lexicon, words, keep), **options)

    return with_reader


def _settings(model: LanguageModel, **chosen: Any) -> Settings:
    settings = Settings(cache=model.cache, **chosen)
    if option := settings.lacks():
        raise click.UsageError(f"--method {settings.method} needs {option}")
    return settings


@click.group(cls=Group)
def main() -> None:
    """Translations that a child of a given age can read."""


@main.command()
@_input_option
@click.option("--text", "texts", multiple=True, help="A text to simplify, in place of --input.")
@_reader_options
@_personal_options
@click.option("--method", type=click.Choice(METHODS), help="[default: the recipe's]")
@click.option("--explain", is_flag=True, help="Add a short explanation of each hard word that stays.")
@click.option("--show", type=click.IntRange(min=0), default=_SHOWN, show_default=True, help="How many items to print.")
@_method_options
@output_options
@language_model_options(PAPER_MODEL)
def simplify(
    input: Path | None, texts: tuple[str, ...], output: Path | None, run_id: str | None, show: int, **chosen: Any
) -> None:
    """Replace the words that are too hard for the age, and write a run."""
    if input and texts:
        raise click.UsageError("give --input or --text, not both")
    reader, model, recipe, limit = map(chosen.pop, ("reader", "model", "recipe", "limit"))
    settings = _settings(model, **chosen | {"method": chosen["method"] or recipe})
    import pandas as pd

    from aoa_translation.pipeline import Simplifier, read_input
    from aoa_translation.terminal import describe_row

    data = read_input(pd.DataFrame({"translation": texts}) if texts else or_sample(input, SAMPLE)).head(limit)
    run_id = run_id or settings.run_id
    output, hard, left, lines = output or Path(f"{run_id}.json"), 0, 0, []
    for chunk in Simplifier(reader, model, settings).write(data, output, run_id):
        lines += [line for row in chunk.rows.loc[: show - 1].to_dict("records") for line in describe_row(row)]
        hard, left = hard + sum(map(bool, chunk.rows["hard_words"])), left + sum(map(bool, chunk.rows["still_hard"]))
    for line in lines:  # only now, so that a closed pipe cannot cost the run
        click.echo(line)
    click.echo(f"Texts with a hard word: {hard:,} of {len(data):,} before, and {left:,} after.", err=True)
    click.echo(output)


@main.command("build-dataset")
@click.option(
    "--input", type=click.Path(path_type=Path), help="Simple text, or the authors' Parquet. [default: a sample]"
)
@click.option("--output", type=FOLDER, default="aoa_dataset", show_default=True)
@_reader_options
@click.option("--all-ages", is_flag=True, help="Do not filter for --age.")
@click.option("--lookup", type=click.Choice(LOOKUPS), default="paper", show_default=True)
@click.option("--pivot", metavar="CODE", default="de", show_default=True, help="The language to go through.")
@click.option("--forward", default="google-t5/t5-small", show_default=True, help=f"Into the pivot: a model, or {_LLM}.")
@click.option("--backward", default="google/flan-t5-base", show_default=True, help=f"Out of it: a model, or {_LLM}.")
@click.option("--max-words", type=click.IntRange(3, 200), default=60, show_default=True, help="Skip longer sentences.")
@language_model_options(None)
def build_dataset(input: Path | None, output: Path, forward: str, backward: str, lookup: str, **chosen: Any) -> None:
    """Back-translate simple text into pairs of a hard translation and an easy reference."""
    from aoa_translation import dataset
    from aoa_translation.translators import ChatTranslator
    from inference.translation import Seq2SeqModel
    from submissions.atomic import prepare_output

    model, _ = chosen.pop("model"), chosen.pop("recipe")
    for name in dataset.FILES:
        prepare_output(output / name, [input, chosen["reader"].lexicon_file])
    there, back = (
        ChatTranslator(model) if name == _LLM else Seq2SeqModel(name, cache=model.cache) for name in (forward, backward)
    )
    corpus = or_sample(input, SAMPLES / "simple_text.txt")
    built = dataset.build_dataset(corpus, forward=there, backward=back, strict=lookup == "strict", **chosen)
    built.save(output)
    click.echo(json.dumps(built.facts, indent=2))
    click.echo(f"Wrote {', '.join(dataset.FILES)} in {output}", err=True)


@main.command()
@click.option("--train", "pairs", type=FILE, help="Rows of id, source, translation, reference. [default: a sample]")
@click.option("--dev", type=FILE, help="The same, to choose the best epoch.")
@click.option("--output", type=FOLDER, required=True, help="The model's folder. The same command again resumes.")
@click.option("--method", type=click.Choice([*LOOPS, *POST_EDITORS]), default=Training.method, show_default=True)
@click.option("--model", help="The model to start from. [default: that of `simplify`; for a post-editor, flan-t5-base]")
@click.option("--epochs", type=click.IntRange(min=1), default=Training.epochs, show_default=True)
@click.option("--batch-size", type=click.IntRange(min=1), default=Training.batch_size, show_default=True)
@click.option("--learning-rate", type=click.FloatRange(0, 1, min_open=True), help="[default: 1e-5; post-editor: 3e-4]")
@click.option("--rank", type=click.IntRange(1, 1024), default=Training.rank, show_default=True)
@click.option("--alpha", type=click.IntRange(min=1), default=Training.alpha, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@_reader_options
@_prompts_option
def train(pairs: Path | None, dev: Path | None, output: Path, model: str | None, **chosen: Any) -> None:
    """Train a LoRA adapter for the paper's loop, or a post-editor."""
    if bool(pairs) != bool(dev):
        raise click.UsageError("--train and --dev go together")
    from aoa_translation.training import loop

    reader, prompts = chosen.pop("reader"), chosen.pop("prompts")
    training, pairs = Training(**chosen), or_sample(pairs, SAMPLE)
    model = model or ("google/flan-t5-base" if training.method in POST_EDITORS else PHI_3 if has_gpu() else SMOL_LM)
    click.echo(f"Model: {model}", err=True)
    click.echo(loop.train(pairs, dev or pairs, model, output, training, reader, prompts).to_string(index=False))


@main.command()
@_input_option
@click.option("--gold", type=FILE, help="The references. [default: those in the input]")
@click.option("--output", type=FOLDER, default="aoa_experiment", show_default=True)
@_reader_options
@click.option("--method", "methods", type=click.Choice(METHODS), multiple=True, help="[default: all that can run]")
@click.option("--bertscore/--no-bertscore", default=True, show_default=True)
@click.option("--comet", help="A COMET model, such as Unbabel/wmt22-comet-da.")
@_method_options
@language_model_options(PAPER_MODEL)
def experiment(input: Path | None, gold: Path | None, output: Path, methods: tuple[str, ...], **chosen: Any) -> None:
    """Run the methods side by side: the paper's two tables, by round, and its plot."""
    reader, model, limit, _ = map(chosen.pop, ("reader", "model", "limit", "recipe"))
    scoring = {name: chosen.pop(name) for name in ("bertscore", "comet")}
    for method in methods:
        _settings(model, method=method, **chosen)
    from aoa_translation.experiment import run_experiment
    from submissions import load_gold, load_input

    input = or_sample(input, SAMPLE)
    data, references = load_input(input, ["aoa"]).head(limit), load_gold(gold or input, ["aoa"])
    tables = run_experiment(data, references, output, reader, model, _settings(model, **chosen), methods, **scoring)
    for name, table in tables.items():
        click.echo(f"{name.title()}\n{table.to_string(index=False, float_format='%.3f')}\n")
    click.echo(f"Wrote the runs, the tables and hardest_words.png in {output}", err=True)


if __name__ == "__main__":
    main()
