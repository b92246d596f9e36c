"""How natural a phrase is in its place, by a very small language model."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from inference.batching import in_batches
from inference.checkpoints import Checkpoint, find_checkpoint
from inference.loading import load_model, load_tokenizer, torch_placement

FLUENCY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
Place = tuple[str, str, str]  # the text before, the phrase, and the text after


class Fluency:
    def __init__(self, name: str = FLUENCY_MODEL, *, cache: bool = True) -> None:
        self.name, self._cache = name, cache

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        return find_checkpoint(self.name)

    def describe(self) -> dict[str, Any]:
        return {"model": self.name, "revision": self._checkpoint.revision}

    def log_probabilities(self, places: Sequence[Place]) -> np.ndarray:
        """For each place, that of the phrase, and that of the words that follow it."""
        from inference.cache import answer_once

        identity = ("fluency", self.describe())
        rows = answer_once(places, self._compute, identity=identity, enabled=self._cache, label="checking grammar")
        return np.array(rows, dtype=np.float64).reshape(-1, 2)

    @cached_property
    def _tokenizer(self) -> Any:
        return load_tokenizer(self._checkpoint.folder)

    @cached_property
    def _model(self) -> Any:
        device, dtype = torch_placement()
        return load_model("AutoModelForCausalLM", self._checkpoint.folder, dtype=dtype).to(device)

    def _compute(self, places: list[Place]) -> Iterator[tuple[int, list[float]]]:
        import torch

        model = self._model
        # The line break gives the first word something to follow.
        encoded = self._tokenizer(["\n" + "".join(place) for place in places], return_offsets_mapping=True)

        def run(batch: list[int]) -> Iterator[tuple[int, list[float]]]:
            rows = [torch.tensor(encoded["input_ids"][position]) for position in batch]
            tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(model.device)
            with torch.inference_mode():
                states = model.base_model(tokens, use_cache=False)[0]
                for position, row, state in zip(batch, tokens, states, strict=True):
                    left, phrase, _ = places[position]
                    ends = np.array([end for _, end in encoded["offset_mapping"][position]]) - 1
                    first, last = max(1, (ends <= len(left)).sum()), (ends <= len(left) + len(phrase)).sum()
                    logits = model.get_output_embeddings()(state[first - 1 : len(ends) - 1]).float()
                    scores = -torch.nn.functional.cross_entropy(logits, row[first : len(ends)], reduction="none")
                    yield position, [float(scores[: last - first].sum()), float(scores[last - first :].sum())]

        return in_batches([len(tokens) for tokens in encoded["input_ids"]], run, 1024)
