"""The command-line options that every system takes."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from inference.language_model import ENGINES, PHI_3, LanguageModel
from submissions.options import stack

Command = Callable[..., Any]
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def or_sample(file: Path | None, sample: Path) -> Path:
    if file is None:
        click.echo(f"No input was given: using the bundled sample {sample.name}.", err=True)
    return file or sample


output_options = stack(
    click.option("--output", type=FILE, help="The run file to write. [default: RUN_ID.json]"),
    click.option("--run-id", help="The run's name, as team_task_name."),
)
# They give `model`, `recipe`, `limit`, `seed` and `no_cache`.
system_options = stack(
    click.option("--model", help="A Hugging Face name, name@revision, or a folder. [default: by recipe and hardware]"),
    click.option("--recipe", type=click.Choice(["default", "paper"]), default="default", show_default=True),
    click.option("--limit", type=click.IntRange(min=1), help="Take only the first N items."),
    click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True),
    click.option("--no-cache", is_flag=True, help="Neither read nor write cached answers."),
)
_engine_options = stack(
    click.option("--engine", type=click.Choice(ENGINES), help="[default: the fastest for this machine]"),
    click.option("--endpoint", metavar="URL", help="An OpenAI-compatible server. Its key is SIMPLETEXT_API_KEY."),
    click.option("--concurrency", type=click.IntRange(1, 1024), default=16, help="Requests at once to the server."),
    click.option("--adapter", help="A LoRA adapter's folder."),
)


def language_model_options(paper_model: str | None = PHI_3) -> Callable[[Command], Command]:
    """`system_options` and the engine's. The command gets `model` as a LanguageModel, `recipe`, `limit` and `seed`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_model(*arguments: Any, model: str | None, no_cache: bool, **options: Any) -> Any:
            settings = {name: options.pop(name) for name in ("engine", "endpoint", "concurrency", "adapter")}
            if not model and options["recipe"] == "paper" and not settings["endpoint"]:
                model = paper_model
            return command(*arguments, model=LanguageModel(model, cache=not no_cache, **settings), **options)

        return stack(system_options, _engine_options)(with_model)

    return decorate
