"""MonoT5's relevance score, for any T5 model, on the fastest engine at hand."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from inference.batching import in_batches
from inference.checkpoints import Checkpoint, find_checkpoint
from inference.errors import ModelError
from inference.hardware import local_engine
from inference.loading import load_model, load_tokenizer, torch_placement
from inference.openvino_runtime import INT8_SETTINGS, import_openvino
from inference.storage import build_once, cache_folder, fingerprint

log = logging.getLogger(__name__)
MONO_T5 = "castorini/monot5-base-msmarco"
FORMAT_VERSION = 1
PAIRS_AT_ONCE = 4096  # tokenised and sorted together
MAX_CHARACTERS = 50_000  # far past what fits in the model
# A CPU gains little from a batch of long prompts, and alone a prompt is always rounded in the same way.
BATCH_TOKENS = {"cuda": 32_768, "cpu": 1}

# From prompts' tokens to (position, the logit of "true" minus that of "false").
Margins = Callable[[list[list[int]]], Iterable[tuple[int, float]]]


class T5Scorer:
    """Scores (query, document) pairs as pyterrier-t5 does at batch size 1.

    It runs in int8 on OpenVINO, and in bfloat16 on torch where the hardware has it, unless `full_precision` is set.
    """

    def __init__(self, name: str = MONO_T5, *, engine: str | None = None, full_precision: bool = False) -> None:
        self.name, self._full_precision = name, full_precision
        self._engine = "torch" if full_precision else engine or local_engine()

    @cached_property
    def checkpoint(self) -> Checkpoint:
        checkpoint = find_checkpoint(self.name)
        if checkpoint.config.get("model_type") != "t5":
            raise ModelError(f"{self.name} is not a T5 model")
        return checkpoint

    def describe(self) -> dict[str, Any]:
        precision = "int8" if self._engine == "openvino" else self._placement[1]
        return {"model": self.name, "revision": self.checkpoint.revision, "engine": f"{self._engine}-{precision}"}

    def score(self, pairs: Sequence[tuple[str, str]], *, cache: bool = True, label: str = "reranking") -> np.ndarray:
        """For each pair, the log probability of "true" against "false"."""
        from inference.cache import answer_once

        identity = ("relevance", FORMAT_VERSION, self.describe())
        margins = answer_once(pairs, self._compute, identity=identity, enabled=cache, label=label)
        return -np.logaddexp(0, -np.array(margins, dtype=np.float64))

    def _compute(self, pairs: list[tuple[str, str]]) -> Iterator[tuple[int, float]]:
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            for position, margin in self._margins(self._prompts(pairs[start : start + PAIRS_AT_ONCE])):
                yield start + position, margin

    def _prompts(self, pairs: list[tuple[str, str]]) -> list[list[int]]:
        ending = self._tokenizer.encode("Relevant:")
        texts = [f"Query: {query} Document: {document}"[:MAX_CHARACTERS] for query, document in pairs]
        encoded = self._tokenizer(texts, add_special_tokens=False, split_special_tokens=True)["input_ids"]
        return [tokens[: self._max_length - len(ending)] + ending for tokens in encoded]

    @cached_property
    def _tokenizer(self) -> Any:
        return load_tokenizer(self.checkpoint.folder)

    @property
    def _max_length(self) -> int:
        return self.checkpoint.config.get("n_positions", 512)

    @cached_property
    def _placement(self) -> tuple[str, str]:
        device, dtype = torch_placement()
        fast = str(dtype) == "torch.bfloat16" and not self._full_precision  # T5 overflows in float16
        return device, "bfloat16" if fast else "float32"

    def _network(self) -> Any:
        model = load_model("AutoModelForSeq2SeqLM", self.checkpoint.folder, dtype="float32")
        from inference.t5_network import FirstWordNetwork

        true, false = (self._tokenizer.encode(word)[0] for word in ("true", "false"))
        return FirstWordNetwork(model, (true, false), self._max_length).eval()

    @cached_property
    def _margins(self) -> Margins:
        return self._on_openvino() if self._engine == "openvino" else self._on_torch()

    def _on_torch(self) -> Margins:
        device, precision = self._placement
        import torch

        network, dtype = self._network().to(device), getattr(torch, precision)

        def forward(prompts: list[list[int]]) -> list[float]:
            rows = [torch.tensor(prompt) for prompt in prompts]
            tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1).to(device)
            padding = torch.zeros_like(tokens, dtype=dtype).masked_fill(tokens < 0, -torch.inf)
            with torch.inference_mode(), torch.autocast(device, torch.bfloat16, enabled=precision == "bfloat16"):
                return network(tokens.clamp(min=0), padding).tolist()

        return lambda prompts: in_batches(
            [len(prompt) for prompt in prompts],
            lambda batch: zip(batch, forward([prompts[position] for position in batch]), strict=True),
            BATCH_TOKENS[device],
        )

    def _on_openvino(self) -> Margins:
        name = f"{Path(self.name).name}-{fingerprint(self.checkpoint.revision)}"
        folder = build_once(cache_folder() / f"relevance-v{FORMAT_VERSION}" / name, self._convert)
        settings = {**INT8_SETTINGS, "PERFORMANCE_HINT": "THROUGHPUT"}
        model = import_openvino().Core().compile_model(folder / "model.xml", "CPU", settings)

        def margin(prompt: list[int]) -> float:
            return float(model.create_infer_request().infer([np.array([prompt], dtype=np.int64)])[0][0])

        def margins(prompts: list[list[int]]) -> Iterator[tuple[int, float]]:
            # One prompt to a core: no padding, and no score depends on its neighbours.
            pool = ThreadPoolExecutor(model.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS") + 1)
            try:
                yield from enumerate(pool.map(margin, prompts))
            finally:
                pool.shutdown(cancel_futures=True)

        return margins

    def _convert(self, folder: Path) -> None:
        log.info("Converting %s for this CPU. This happens once.", self.name)
        openvino, nncf = import_openvino(), import_openvino("nncf")
        import torch

        with warnings.catch_warnings(action="ignore"), torch.no_grad():  # the tracer's remarks
            example = torch.ones(1, 20, dtype=torch.int64)
            graph = openvino.convert_model(self._network(), example_input=example, input=[[1, -1]])
            nncf.set_log_level(logging.ERROR)
            graph = nncf.compress_weights(graph)
        try:
            openvino.save_model(graph, folder / "model.xml", compress_to_fp16=False)
        except RuntimeError as error:
            raise ModelError(f"cannot write the converted model to {folder}: is the disk full?") from error
