"""The track's prompts, and the requests that ask for a whole sentence."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import regex

from evaluation.aoa.lookup import Word
from inference.prompts import Prompt, load_prompts
from inference.requests import Request

_BUNDLED = Path(__file__).parent / "prompts"
MARK = "<edit>"
_ANY_MARK = regex.compile(r"<\s*/?\s*edit\s*>", regex.IGNORECASE)


class Prompts:
    """The bundled prompts. A file of the same name in `folder` takes the place of one."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self.used: dict[str, str] = {}

    @cached_property
    def _prompts(self) -> dict[str, Prompt]:
        return load_prompts(_BUNDLED, self._folder, required=("text",))

    def __getitem__(self, name: str) -> Prompt:
        self.used[name] = self._prompts[name].text
        return self._prompts[name]


def mark(text: str, words: Sequence[Word]) -> str:
    """Put the paper's mark on both sides of each word."""
    for word in sorted(words, key=lambda word: -word.start):
        text = f"{text[: word.start]}{MARK}{text[word.start : word.end]}{MARK}{text[word.end :]}"
    return text


def unmark(text: str) -> str:
    return " ".join(_ANY_MARK.sub("", text).split())


def sentence_request(prompt: Prompt, text: str, **fields: str) -> Request:
    """A greedy request for one line that says what `text` says."""
    # A token is three bytes or more in most text, and a translation or a plainer wording may be longer.
    room = len(text.encode()) // 2 + 16
    return Request(prompt.messages(text=" ".join(text.split()), **fields), max_new_tokens=room, stop=("\n",))
