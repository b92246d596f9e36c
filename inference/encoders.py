"""Encoder models, for embeddings and for classifying pairs of texts, on the fastest engine at hand."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from inference.batching import in_batches
from inference.checkpoints import Checkpoint, find_checkpoint
from inference.hardware import has_gpu, local_engine
from inference.loading import load_model, torch_placement
from inference.openvino_runtime import INT8_SETTINGS, converted, import_openvino
from inference.tokenizing import saved_tokenizer

log = logging.getLogger(__name__)
Forward = Callable[[dict[str, np.ndarray]], np.ndarray]


class _Encoder:
    _task: str
    _auto_class: str

    def __init__(
        self,
        name: str,
        *,
        engine: str | None = None,
        max_length: int = 512,
        int8: bool = False,
        layer: int | None = None,
    ) -> None:
        """`layer` stops the model after that many layers. `int8` is faster on a CPU, and a little less exact."""
        self.name, self.max_length = name, max_length
        self._engine = engine or local_engine()
        self._int8, self._layer = int8 and self._engine == "openvino", layer

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return find_checkpoint(self.name)

    @cached_property
    def _backend(self) -> Any:
        saved = saved_tokenizer(self.checkpoint)
        saved.backend.enable_truncation(min(self.max_length, saved.max_length))
        return saved.backend

    def encode(self, inputs: Sequence[str] | Sequence[tuple[str, str]]) -> list[Any]:
        """The tokens that the model reads, with their `ids`, `offsets` and `special_tokens_mask`."""
        return self._backend.encode_batch(list(inputs)) if len(inputs) else []

    def describe(self) -> dict[str, Any]:
        engine = f"{self._engine}-int8" if self._int8 else self._engine
        return {"model": self.name, "revision": self.checkpoint.revision, "engine": engine}

    @cached_property
    def _forward(self) -> Forward:
        log.info("Encoder: %(model)s, on %(engine)s", self.describe())
        return self._on_openvino() if self._engine == "openvino" else self._on_torch()

    def _on_openvino(self) -> Forward:
        folder = converted(self.checkpoint, self._task, int8=self._int8, layer=self._layer)
        settings = INT8_SETTINGS if self._int8 else {}
        model = import_openvino().Core().compile_model(folder / "openvino_model.xml", "CPU", settings)
        names = [port.get_any_name() for port in model.inputs]
        return lambda inputs: model({name: inputs.get(name, 0 * inputs["input_ids"]) for name in names})[0]

    def _on_torch(self) -> Forward:
        device, dtype = torch_placement()
        import torch

        depth: dict[str, Any] = {"num_hidden_layers": self._layer} if self._layer else {}
        model = load_model(self._auto_class, self.checkpoint.folder, dtype=torch.float32, **depth).to(device)

        def forward(inputs: dict[str, np.ndarray]) -> np.ndarray:
            with torch.inference_mode(), torch.autocast(device, dtype, enabled=device == "cuda"):
                tensors = {name: torch.from_numpy(values).to(device) for name, values in inputs.items()}
                return model(**tensors)[0].float().cpu().numpy()

        return forward

    def _run(self, inputs: Sequence[str] | Sequence[tuple[str, str]]) -> Iterator[tuple[int, np.ndarray, int]]:
        """Yield (position, the model's padded output, the number of tokens)."""
        encodings = self.encode(inputs)
        lengths = [len(encoding) for encoding in encodings]
        padding = self.checkpoint.config.get("pad_token_id") or 0

        def run(batch: list[int]) -> Iterator[tuple[int, np.ndarray]]:
            tokens = np.full((len(batch), max(lengths[position] for position in batch)), padding, np.int64)
            mask, types = np.zeros_like(tokens), np.zeros_like(tokens)
            for row, position in enumerate(batch):
                used, encoding = np.s_[row, : lengths[position]], encodings[position]
                tokens[used], mask[used], types[used] = encoding.ids, 1, encoding.type_ids
            typed = {"token_type_ids": types} if self.checkpoint.config.get("type_vocab_size", 0) > 1 else {}
            return zip(batch, self._forward({"input_ids": tokens, "attention_mask": mask, **typed}), strict=True)

        for position, output in in_batches(lengths, run, 32_768 if has_gpu() else 768):
            yield position, output, lengths[position]


class Embedder(_Encoder):
    _task, _auto_class = "feature-extraction", "AutoModel"

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One row a text: the mean of its tokens' vectors, at length 1."""
        means = {position: output[:length].mean(0) for position, output, length in self._run(texts)}
        if not means:
            return np.zeros((0, self.checkpoint.config["hidden_size"]), np.float32)
        vectors = np.stack([means[position] for position in range(len(texts))])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def embed_tokens(self, texts: Sequence[str]) -> list[np.ndarray]:
        """For each text, one row a token, the tokenizer's opening and closing marks included. Not normalised."""
        outputs = {position: output[:length].copy() for position, output, length in self._run(texts)}
        return [outputs[position] for position in range(len(texts))]


class PairClassifier(_Encoder):
    _task, _auto_class = "text-classification", "AutoModelForSequenceClassification"

    @property
    def labels(self) -> list[str]:
        """The lower-case name of each column of `logits`."""
        names = self.checkpoint.config.get("id2label", {"0": "label_0", "1": "label_1"})
        return [names[index].lower() for index in sorted(names, key=int)]

    def logits(self, pairs: Sequence[tuple[str, str]], *, cache: bool = True, label: str = "scoring") -> np.ndarray:
        """One row a pair."""
        from inference.cache import answer_once

        def compute(missing: list[tuple[str, str]]) -> Iterator[tuple[int, list[float]]]:
            return ((position, output.tolist()) for position, output, _ in self._run(missing))

        identity = (self.describe(), self.max_length)
        rows = answer_once(pairs, compute, identity=identity, enabled=cache, label=label)
        return np.array(rows, dtype=np.float32).reshape(len(pairs), len(self.labels))
