"""Prompts as text files that users can replace.

A line `### system`, `### user` or `### assistant` starts a turn, and `{name}` is a field. A file with no such line is
one user turn.
"""

import os
from dataclasses import dataclass
from pathlib import Path

import regex

from inference.errors import ModelError
from inference.requests import Message

_TURN = regex.compile(r"^###[ \t]*(system|user|assistant)[ \t]*$", regex.MULTILINE | regex.IGNORECASE)
_FIELD = regex.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Prompt:
    text: str
    turns: tuple[Message, ...]

    def messages(self, **fields: str) -> tuple[Message, ...]:
        """Fill the fields in one pass, so that braces in a user's text stay as they are."""
        return tuple(
            Message(role, _FIELD.sub(lambda field: fields.get(field[1], field[0]), content).strip())
            for role, content in self.turns
        )


def load_prompt(path: str | os.PathLike[str], required: tuple[str, ...] = ()) -> Prompt:
    """Read a prompt file, which must use each of the `required` fields."""
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(Path(path).read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    text = (decoded or "").replace("\r\n", "\n")
    opening, *parts = _TURN.split(text)
    turns = [Message(role.lower(), content.strip()) for role, content in zip(parts[::2], parts[1::2], strict=True)]
    if opening.strip():
        turns.insert(0, Message("system" if turns else "user", opening.strip()))
    if not turns or turns[-1].role != "user":
        raise ModelError(f"{path}: a prompt must end with a user turn")
    for name in required:
        if f"{{{name}}}" not in text:
            raise ModelError(f"{path}: the prompt lacks the field {{{name}}}")
    return Prompt(text, tuple(turns))


def load_prompts(
    bundled: Path, own: str | os.PathLike[str] | None = None, required: tuple[str, ...] = ()
) -> dict[str, Prompt]:
    """Each NAME.txt of a folder, by name. A file of the same name in the user's `own` folder takes its place."""
    files = {file.stem: file for file in sorted(bundled.glob("*.txt"))}
    if own:
        given = {file.stem.lower(): file for file in Path(own).iterdir() if file.suffix.lower() == ".txt"}
        if not given.keys() & files.keys():
            raise ModelError(f"{own} has no prompt; the names are {', '.join(file.name for file in files.values())}")
        files = {name: given.get(name, file) for name, file in files.items()}
    return {name: load_prompt(file, required) for name, file in files.items()}
