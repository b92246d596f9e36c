"""MonoT5's relevance score, for any T5 model, on the fastest engine at hand."""

import io
import logging
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from inference import openvino_runtime
from inference.batching import in_batches
from inference.checkpoints import Checkpoint, find_checkpoint
from inference.errors import ModelError
from inference.hardware import local_engine
from inference.loading import load_model, torch_placement
from inference.openvino_runtime import INT8_SETTINGS, import_openvino
from inference.storage import build_once, cache_folder, fingerprint
from inference.tokenizing import saved_tokenizer

log = logging.getLogger(__name__)
MONO_T5 = "castorini/monot5-base-msmarco"
FORMAT_VERSION = 1
PAIRS_AT_ONCE = 4096  # tokenised and sorted together
MAX_CHARACTERS = 50_000  # far past what fits in the model
# A CPU gains little from a batch of long prompts, and alone a prompt is always rounded in the same way.
BATCH_TOKENS = {"cuda": 32_768, "cpu": 1}
DECODED_AT_ONCE = 16
# T5's activations have outliers, so they are rounded in smaller groups than those of other models.
_ENCODER_SETTINGS = {**INT8_SETTINGS, "DYNAMIC_QUANTIZATION_GROUP_SIZE": "32"}
_DECODER_SETTINGS = {"INFERENCE_PRECISION_HINT": "f32"}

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
        ending = self._tokenizer.encode("Relevant:").ids
        texts = [f"Query: {query} Document: {document}"[:MAX_CHARACTERS] for query, document in pairs]
        # Both the tokenizer and a text that spells "</s>" can end the prompt too early.
        bodies = ([token for token in text.ids if token != ending[-1]] for text in self._tokenizer.encode_batch(texts))
        return [body[: self._max_length - len(ending)] + ending for body in bodies]

    @cached_property
    def _tokenizer(self) -> Any:
        return saved_tokenizer(self.checkpoint).backend

    @property
    def _max_length(self) -> int:
        return self.checkpoint.config.get("n_positions", 512)

    @cached_property
    def _placement(self) -> tuple[str, str]:
        device, dtype = torch_placement()
        fast = str(dtype) == "torch.bfloat16" and not self._full_precision  # T5 overflows in float16
        return device, "bfloat16" if fast else "float32"

    def _networks(self) -> tuple[Any, Any]:
        model = load_model("AutoModelForSeq2SeqLM", self.checkpoint.folder, dtype="float32")
        from inference.t5_network import FirstWordDecoder, PromptEncoder

        true, false = (self._tokenizer.encode(word).ids[0] for word in ("true", "false"))
        return PromptEncoder(model, self._max_length).eval(), FirstWordDecoder(model, true, false).eval()

    @cached_property
    def _margins(self) -> Margins:
        return self._on_openvino() if self._engine == "openvino" else self._on_torch()

    def _on_torch(self) -> Margins:
        device, precision = self._placement
        import torch

        encoder, decoder = (network.to(device) for network in self._networks())

        def forward(prompts: list[list[int]]) -> list[float]:
            tokens, padding = (torch.from_numpy(array).to(device) for array in _padded(list(map(np.array, prompts))))
            padding = padding.to(getattr(torch, precision))
            with torch.inference_mode(), torch.autocast(device, torch.bfloat16, enabled=precision == "bfloat16"):
                return decoder(encoder(tokens, padding), padding).tolist()

        return lambda prompts: in_batches(
            [len(prompt) for prompt in prompts],
            lambda batch: zip(batch, forward([prompts[position] for position in batch]), strict=True),
            BATCH_TOKENS[device],
        )

    def _on_openvino(self) -> Margins:
        name = f"{Path(self.name).name}-{fingerprint(self.checkpoint.revision, 'relevance', FORMAT_VERSION)}"
        folder = build_once(cache_folder() / f"openvino-v{openvino_runtime.FORMAT_VERSION}" / name, self._convert)
        core = import_openvino().Core()
        encoder = core.compile_model(folder / "encoder.xml", "CPU", _ENCODER_SETTINGS)
        decoder = core.compile_model(folder / "decoder.xml", "CPU", _DECODER_SETTINGS)

        def margins(prompts: list[list[int]]) -> Iterator[tuple[int, float]]:
            # One prompt at a time: no padding, and its rounding to int8 never depends on its neighbours. Not one to a
            # core, because OpenVINO's parallel streams can hang on inputs of changing shape.
            for start in range(0, len(prompts), DECODED_AT_ONCE):
                group = prompts[start : start + DECODED_AT_ONCE]
                states = [encoder(np.array([prompt], np.int64))[0][0] for prompt in group]
                yield from enumerate(decoder(_padded(states))[0].tolist(), start)

        return margins

    def _convert(self, folder: Path) -> None:
        log.info("Converting %s for this CPU. This happens once.", self.name)
        openvino, nncf = import_openvino(), import_openvino("nncf")
        import torch

        nncf.set_log_level(logging.ERROR)
        encoder, decoder = self._networks()
        tokens, width = torch.ones(2, 20, dtype=torch.int64), self.checkpoint.config["d_model"]
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()), torch.no_grad():
            example = (encoder(tokens), torch.zeros(tokens.shape))
            decoder = openvino.convert_model(decoder, example_input=example, input=[[-1, -1, width], [-1, -1]])
            encoder = openvino.convert_model(encoder, example_input=tokens[:1], input=[[1, -1]])
            # The decoder and the embeddings stay in 32 bits: they cost little, and in int8 they double the error.
            encoder = nncf.compress_weights(encoder, ignored_scope=nncf.IgnoredScope(types=["Gather"]))
        try:
            openvino.save_model(encoder, folder / "encoder.xml", compress_to_fp16=False)
            openvino.save_model(decoder, folder / "decoder.xml", compress_to_fp16=False)
        except RuntimeError as error:
            raise ModelError(f"cannot write the converted model to {folder}: is the disk full?") from error


def _padded(rows: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The rows as one array, and the padding that the networks add to their attention scores."""
    batch = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), rows[0].dtype)
    padding = np.full(batch.shape[:2], -np.inf, np.float32)
    for place, row in enumerate(rows):
        batch[place, : len(row)], padding[place, : len(row)] = row, 0
    return batch, padding
