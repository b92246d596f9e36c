"""The first translation: by a translation model, or by the language model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from aoa_translation.prompting import Prompts, sentence_request
from inference.requests import Generator, Reply
from inference.translation import language_name


class Translator(Protocol):
    """`inference.translation.Seq2SeqModel` is one. Languages are codes such as `de`."""

    def translate(self, texts: Sequence[str], source: str | None, target: str) -> list[Reply]: ...

    def describe(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class ChatTranslator:
    model: Generator
    prompts: Prompts = field(default_factory=Prompts)

    def translate(self, texts: Sequence[str], source: str | None, target: str) -> list[Reply]:
        prompt, language = self.prompts["translate"], language_name(target)
        return self.model.generate([sentence_request(prompt, text, language=language) for text in texts], "translating")

    def describe(self) -> dict[str, Any]:
        return self.model.describe()
