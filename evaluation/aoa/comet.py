"""COMET (Rei et al., 2020), through the optional `unbabel-comet` package."""

import logging
import os
import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from evaluation.metric import Array, Column, MeanTextMetric
from evaluation.text.corpus import Corpus
from inference.errors import ModelError, needs_extra
from inference.hardware import has_gpu
from submissions.errors import warn


class Comet(MeanTextMetric):
    columns = (Column("comet", "COMET", "higher", "COMET against the source and the closest reference, times 100"),)

    def __init__(self, name: str) -> None:
        """`name` is a Hugging Face name, such as Unbabel/wmt22-comet-da, or a checkpoint file."""
        self.name, self.signature = name, f"comet:{name}"
        self._scores: dict[tuple[str, str, str], float] = {}

    @cached_property
    def _model(self) -> Any:
        with needs_extra("comet"), warnings.catch_warnings(action="ignore"):
            import comet

        for name in ("pytorch_lightning", "comet"):
            logging.getLogger(name).setLevel(logging.ERROR)
        if not self.name.startswith("Unbabel/") or Path(self.name).exists():
            os.environ["TORCH_FORCE_WEIGHTS_ONLY_LOAD"] = "1"  # a checkpoint is a pickle, which could run code
        try:
            file = self.name if Path(self.name).is_file() else comet.download_model(self.name)
            return comet.load_from_checkpoint(file)
        except Exception as error:  # COMET raises bare Exception and KeyError
            raise ModelError(f"cannot load the COMET model {self.name}: {str(error).splitlines()[0]}") from error

    def values(self, corpus: Corpus, outputs: Sequence[str]) -> Array:
        model = self._model
        triples = [
            [(source, output, reference) for reference in references] if source else []
            for source, output, references in zip(corpus.originals, outputs, corpus.references, strict=True)
        ]
        if not all(triples):
            warn("COMET leaves out the items that have no source or no reference")
        if new := list(dict.fromkeys(triple for own in triples for triple in own if triple not in self._scores)):
            samples = [dict(zip(("src", "mt", "ref"), triple, strict=True)) for triple in new]
            with warnings.catch_warnings(action="ignore"):
                scores = model.predict(samples, gpus=int(has_gpu()), progress_bar=False).scores
            self._scores |= dict(zip(new, scores, strict=True))
        return np.array([max((100 * self._scores[triple] for triple in own), default=np.nan) for own in triples])
