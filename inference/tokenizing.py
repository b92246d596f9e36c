"""A model's tokenizer and chat template, without the seconds that importing transformers takes."""

import json
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, NoReturn

import regex

from inference.checkpoints import Checkpoint
from inference.errors import ModelError, needs_extra
from inference.loading import load_tokenizer
from inference.storage import build_once, cache_folder

FORMAT_VERSION = 1


@dataclass(frozen=True)
class SavedTokenizer:
    backend: Any  # a tokenizers.Tokenizer
    special_tokens: dict[str, Any]  # by role, such as eos_token
    chat_template: str | None
    max_length: int


def saved_tokenizer(checkpoint: Checkpoint) -> SavedTokenizer:
    """The tokenizer exactly as transformers builds it, which it does only the first time."""
    with needs_extra("models"):
        from tokenizers import Tokenizer

    def save(folder: Path) -> None:
        tokenizer = load_tokenizer(checkpoint.folder)
        if not tokenizer.is_fast:
            raise ModelError(f"{checkpoint.name} has no tokenizer that the tokenizers library can run")
        tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
        template = tokenizer.get_chat_template() if tokenizer.chat_template else None
        settings = [tokenizer.special_tokens_map, template, tokenizer.model_max_length]
        (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")

    folder = build_once(cache_folder() / f"tokenizers-v{FORMAT_VERSION}" / checkpoint.revision, save)
    backend = Tokenizer.from_file(str(folder / "tokenizer.json"))
    backend.no_padding()
    backend.no_truncation()
    return SavedTokenizer(backend, *json.loads((folder / "settings.json").read_bytes()))


def compile_template(template: str) -> Any:
    """In the same sandbox, with the same options, as in transformers."""
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    def refuse(message: str) -> NoReturn:
        raise ModelError(f"the model's chat template refuses this prompt: {message}")

    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    sandbox.globals |= {"raise_exception": refuse, "strftime_now": date.today().strftime}
    # `generation` blocks only mark text for training.
    return sandbox.from_string(regex.sub(r"(?<=\{%-?\s*)(end)?generation\b", r"\1with", template))
