"""How bad and doubtful input is reported."""

import warnings
from collections.abc import Sequence


class InputError(ValueError):
    """A file or frame cannot be used. The message is one line that names the file, the row and the cause."""


class InputWarning(UserWarning):
    """The input was used, but the user should know how."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


def quoted(value: object, limit: int = 60) -> str:
    """A value as a message shows it: short, on one line, with no control characters."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 3] + "..."


def some_of(values: Sequence[object], limit: int = 3) -> str:
    shown = ", ".join(quoted(value) for value in values[:limit])
    return shown if len(values) <= limit else f"{shown} and {len(values) - limit:,} more"
