"""The errors that a model can raise."""

from collections.abc import Iterator
from contextlib import contextmanager


class ModelError(OSError):
    """A model could not be loaded or did not answer. An OSError, as in transformers, so commands print one line."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional extra, so that a missing one names its install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModelError(
            f'{error.name} is not installed. In the project\'s folder, run: pip install ".[{extra}]"'
        ) from error
