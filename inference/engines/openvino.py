"""The CPU fast path: OpenVINO GenAI with int8 weights, continuous batching and a prefix cache."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from inference.engines.local import LocalEngine
from inference.errors import ModelError
from inference.openvino_runtime import INT8_SETTINGS, converted, import_openvino
from inference.requests import Reply, Request

_MOST_RUNNING = 128
_TOKENS_A_STEP = 256  # measured faster than 512
_CACHE_BYTES = 1_600_000_000
_BLOCK = 32  # tokens in a block of the CPU's key-value cache


@dataclass
class _Running:
    position: int
    request: Request
    handle: Any
    reserved: int  # tokens of cache that it may come to need
    tokens: list[int] = field(default_factory=list)


class OpenVinoEngine(LocalEngine):
    name = "openvino-int8"
    _request_ids = count()

    @property
    def _cache_tokens(self) -> int:
        config = self.checkpoint.config
        heads = config.get("num_attention_heads", 32)
        width = config.get("hidden_size", 2048) // heads * config.get("num_key_value_heads", heads)
        bytes_a_token = 2.25 * width * config.get("num_hidden_layers", 24)  # keys and values, 8 bits, with scales
        return max(self.context_length + 4 * _BLOCK, min(32_768, int(_CACHE_BYTES / bytes_a_token)))

    @cached_property
    def _pipeline(self) -> Any:
        folder = converted(self.checkpoint, "text-generation-with-past", self.adapter, int8=True)
        genai = import_openvino("openvino_genai")
        scheduler = genai.SchedulerConfig()
        scheduler.enable_prefix_caching = True
        scheduler.num_kv_blocks = self._cache_tokens // _BLOCK
        scheduler.max_num_batched_tokens = _TOKENS_A_STEP
        return genai.ContinuousBatchingPipeline(folder, scheduler, "CPU", INT8_SETTINGS)

    def _submit(self, request: Request, prompt: list[int]) -> Any:
        pipeline = self._pipeline
        genai = import_openvino("openvino_genai")
        settings = genai.GenerationConfig()
        settings.max_new_tokens = request.max_new_tokens
        settings.stop_token_ids = self.chat.stop_ids
        if request.temperature:
            settings.do_sample, settings.top_k = True, 40
            settings.temperature, settings.rng_seed = request.temperature, request.seed % 2**32
        if request.pattern:
            settings.structured_output_config = genai.StructuredOutputConfig(regex=request.pattern)
        tokens = import_openvino().Tensor(np.array([prompt], dtype=np.int64))
        return pipeline.add_request(next(self._request_ids), tokens, settings)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        running: list[_Running] = []
        try:
            yield from self._run(requests, running)
        except RuntimeError as error:
            raise ModelError(f"OpenVINO failed: {' '.join(str(error).split())[-300:]}") from error
        finally:
            for job in running:
                job.handle.cancel()
            if "_pipeline" in vars(self):
                self._pipeline.step()  # frees the blocks of stopped requests, or OpenVINO reports a leak at exit

    def _run(self, requests: Sequence[Request], running: list[_Running]) -> Iterator[tuple[int, Reply]]:
        # Long answers start first, so that the batch stays full until near the end.
        waiting = sorted(range(len(requests)), key=lambda position: -requests[position].max_new_tokens)
        cached_prefixes: dict[object, int] = {}
        while waiting or running:
            self._admit(requests, waiting, running, cached_prefixes)
            self._pipeline.step()
            for job in running.copy():
                if reply := self._read(job):
                    running.remove(job)
                    yield job.position, reply
                if job.tokens and (prefix := job.request.messages[:-1]) not in cached_prefixes:
                    cached_prefixes[prefix] = sum(self.count_tokens(message.content) for message in prefix)

    def _admit(
        self, requests: Sequence[Request], waiting: list[int], running: list[_Running], cached: dict[object, int]
    ) -> None:
        """Start what there is room for. A request waits while another is computing a prompt that it can reuse."""
        room = self._cache_tokens - sum(job.reserved for job in running)
        room -= sum(cached.get(prefix, 0) for prefix in {job.request.messages[:-1] for job in running})
        starting = [job.request.messages for job in running if not job.tokens]
        for position in waiting[: 4 * _MOST_RUNNING]:
            request = requests[position]
            prefix = request.messages[:-1]
            if len(running) >= _MOST_RUNNING or len(starting) >= 32:
                break
            if request.messages in starting or (prefix not in cached and any(chat[:-1] == prefix for chat in starting)):
                continue
            prompt = self.chat.prompt(request)
            reserved = len(prompt) - cached.get(prefix, 0) + request.max_new_tokens // 2 + _BLOCK
            if running and reserved > room:
                break
            room -= reserved
            waiting.remove(position)
            starting.append(request.messages)
            running.append(_Running(position, request, self._submit(request, prompt), reserved))

    def _read(self, job: _Running) -> Reply | None:
        status = job.handle.get_status().name
        if status == "IGNORED":
            raise ModelError("a prompt does not fit in OpenVINO's cache")
        while job.handle.can_read():
            for output in job.handle.read().values():
                job.tokens += output.generated_ids
        if job.tokens and (reply := self.chat.reply_if_finished(job.request, job.tokens)):
            job.handle.stop()
            return reply
        if status == "FINISHED":  # at an end token, which OpenVINO may keep to itself
            return self.chat.reply_if_finished(job.request, [*job.tokens, min(self.chat.stop_ids)])
        return None
