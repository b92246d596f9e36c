"""The arguments that all commands on runs take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from submissions.formats import FORMAT_NAMES

Callback = Callable[..., Any]
FILE = click.Path(path_type=Path)


def stack(*options: Callable[[Callback], Callback]) -> Callable[[Callback], Callback]:
    """Several options as one decorator."""

    def decorate(command: Callback) -> Callback:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


runs_argument = click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=FILE)
input_option = click.option("--input", type=FILE, metavar="FILE", help="The file that the runs were made from.")
task_option = click.option(
    "--task",
    type=click.Choice(FORMAT_NAMES),
    metavar="EDITION-TASK",
    help="The runs' format, such as 2024-3.1. By default it is recognised from the fields.",
)
