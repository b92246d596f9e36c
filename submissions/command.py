"""What every command shares: bad input or a failure is one line on standard error, and exit status 1."""

import io
import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from submissions.errors import InputError, InputWarning

_PACKAGES = ("tasks", "aoa_translation", "evaluation", "inference")


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join(str(error).splitlines())


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    click.echo(f"Warning: {message}", err=True)


@contextmanager
def _showing_progress() -> Iterator[None]:
    """Our own INFO records, such as the choice of model, go to standard error. Other libraries' do not."""
    handler = logging.StreamHandler()
    loggers = [logger for logger in map(logging.getLogger, _PACKAGES) if not logger.handlers]  # a group came first
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.propagate = False  # some libraries give the root logger a handler when they are imported
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
            logger.setLevel(logging.NOTSET)
            logger.propagate = True


class Command(click.Command):
    """Use as `@click.command(cls=Command)`. A wrong call keeps click's exit status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        with warnings.catch_warnings(), _showing_progress():
            warnings.simplefilter("default", InputWarning)
            warnings.showwarning = _show_warning
            try:
                return super().invoke(ctx)
            except BrokenPipeError:
                raise  # click ends quietly when the reader, such as `head`, has gone
            except (InputError, OSError) as error:
                raise click.ClickException(describe(error)) from error


class Group(Command, click.Group):
    """Use as `@click.group(cls=Group)`. It covers its own callback and all its subcommands."""
