"""The one interface to language models: it picks an engine, and caches what the engine says."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from functools import cached_property
from typing import Any

from inference.engines import Engine
from inference.errors import ModelError
from inference.hardware import has_gpu, local_engine
from inference.requests import Reply, Request

log = logging.getLogger(__name__)
PHI_3 = "microsoft/Phi-3-mini-4k-instruct"
SMOL_LM = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
ENGINES = ("openvino", "torch", "endpoint")


class LanguageModel:
    """A chat model by name or folder; with no name, Phi-3-mini on a GPU and SmolLM2-1.7B on a CPU.

    The weights load at the first request that the cache cannot answer.
    """

    def __init__(
        self,
        name: str | os.PathLike[str] | None = None,
        *,
        engine: str | None = None,
        endpoint: str | None = None,
        adapter: str | os.PathLike[str] | None = None,
        cache: bool = True,
        concurrency: int = 16,
    ) -> None:
        if engine not in (None, *ENGINES):
            raise ModelError(f"unknown engine {engine!r}: choose from {', '.join(ENGINES)}")
        if engine and (engine == "endpoint") != bool(endpoint):
            raise ModelError("--endpoint URL goes with the engine 'endpoint', and only with it")
        if endpoint and adapter:
            raise ModelError("a server loads its own adapters: name the served adapter with --model")
        self.cache = cache
        self._name = os.fspath(name) if name else None
        self._adapter = os.fspath(adapter) if adapter else None
        self._engine_name, self._endpoint, self._concurrency = engine, endpoint, concurrency

    @cached_property
    def _engine(self) -> Engine:
        engine = self._start_engine()
        log.info("Model: %(model)s, on %(engine)s", engine.identity())
        return engine

    def _start_engine(self) -> Engine:
        if self._endpoint:
            from inference.engines.endpoint import EndpointEngine

            return EndpointEngine(self._endpoint, self._name, self._concurrency)
        name = self._name or (PHI_3 if has_gpu() and self._engine_name != "openvino" else SMOL_LM)
        if (self._engine_name or local_engine()) == "openvino":
            from inference.engines.openvino import OpenVinoEngine

            return OpenVinoEngine(name, self._adapter)
        from inference.engines.torch import TorchEngine

        return TorchEngine(name, self._adapter)

    @property
    def constrains(self) -> bool:
        return self._engine.constrains

    def describe(self) -> dict[str, Any]:
        return self._engine.identity()

    def count_tokens(self, text: str) -> int:
        return self._engine.count_tokens(text)

    def fits(self, request: Request) -> bool:
        room = self._engine.context_length - request.max_new_tokens
        # A token is at least a byte, so most requests pass without loading the tokenizer.
        most_tokens = sum(len(message.content.encode()) + 16 for message in request.messages) + 64
        return most_tokens + len(request.prefill.encode()) <= room or self._engine.prompt_length(request) <= room

    def generate(self, requests: Sequence[Request], label: str = "generating") -> list[Reply]:
        from inference.cache import answer_once

        if not requests:
            return []
        answers = answer_once(
            requests, self._answer, identity=self.describe(), key=astuple, enabled=self.cache, label=label
        )
        return [Reply(*answer) for answer in answers]

    def _answer(self, requests: list[Request]) -> Iterator[tuple[int, tuple[str, bool]]]:
        for request in requests:
            if not self.fits(request):
                raise ModelError(
                    f"a prompt and its reply need more than the model's {self._engine.context_length} tokens: "
                    f"{request.messages[-1].content[:60]!r}..."
                )
        return ((position, (reply.text, reply.cut_off)) for position, reply in self._engine.answer(requests))
