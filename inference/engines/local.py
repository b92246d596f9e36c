"""What the engines that run on this machine share."""

from functools import cached_property
from typing import Any

from inference.chat import ChatTokenizer
from inference.checkpoints import find_checkpoint
from inference.requests import Request

# Longer chats are slow, and small models lose the thread in them.
_LONGEST_CONTEXT = 8192


class LocalEngine:
    name: str
    constrains = True

    def __init__(self, model: str, adapter: str | None) -> None:
        self.checkpoint = find_checkpoint(model)
        self.adapter = find_checkpoint(adapter) if adapter else None

    @cached_property
    def chat(self) -> ChatTokenizer:
        return ChatTokenizer(self.checkpoint)

    @property
    def context_length(self) -> int:
        return min(self.checkpoint.config.get("max_position_embeddings", 2048), _LONGEST_CONTEXT)

    def identity(self) -> dict[str, Any]:
        adapter = {"adapter": self.adapter.name, "adapter_revision": self.adapter.revision} if self.adapter else {}
        return {"model": self.checkpoint.name, "revision": self.checkpoint.revision, "engine": self.name, **adapter}

    def count_tokens(self, text: str) -> int:
        return len(self.chat.encode(text))

    def prompt_length(self, request: Request) -> int:
        return len(self.chat.prompt(request))
