"""BERTScore (Zhang et al., 2020), without idf weights or rescaling."""

from collections.abc import Iterable, Sequence

import numpy as np

from evaluation.metric import Array, Column, MeanTextMetric
from evaluation.text.corpus import Corpus

# The layers that the measure's authors chose for these models. Any other model uses its last.
LAYERS = {"roberta-base": 10, "roberta-large": 17, "bert-base-uncased": 9, "distilbert-base-uncased": 5}
_BLOCK_ITEMS = 64
_KEPT_BYTES = 1 << 30


class BertScore(MeanTextMetric):
    columns = (
        Column("bertscore", "BERTScore", "higher", "BERTScore F1 with the closest reference", 3),
        Column("bertscore_source", "BERTScore (source)", "higher", "BERTScore F1 with the source", 3),
    )

    def __init__(self, model: str = "roberta-base", layer: int | None = None) -> None:
        from inference.encoders import Embedder

        layer = layer or LAYERS.get(model.rpartition("/")[2])
        self._embedder = Embedder(model, layer=layer)
        self._vectors: dict[str, np.ndarray] = {}
        self.signature = f"bertscore:{model}-L{layer or 'last'}"

    def values(self, corpus: Corpus, outputs: Sequence[str]) -> Array:
        from tqdm import tqdm

        items = list(zip(outputs, corpus.sources, corpus.references, strict=True))
        values = []
        for start in tqdm(range(0, len(items), _BLOCK_ITEMS), "BERTScore", disable=None, leave=False):
            block = items[start : start + _BLOCK_ITEMS]
            self._embed(text for output, source, references in block for text in (output, source, *references))
            for output, source, references in block:
                best = max((self._f1(output, reference) for reference in references), default=np.nan)
                values.append((best, self._f1(output, source) if source.strip() else np.nan))
        return np.array(values)

    def _embed(self, texts: Iterable[str]) -> None:
        """Vectors are kept, up to a limit, because the next run has the same sources and references."""
        while sum(vectors.nbytes for vectors in self._vectors.values()) > _KEPT_BYTES:
            self._vectors = dict(list(self._vectors.items())[: len(self._vectors) * 9 // 10])
        pieces = {text: self._split(text.strip()) for text in texts if text.strip() and text not in self._vectors}
        # With a space before it, RoBERTa reads the first word as it does any other, as in the authors' scorer.
        embedded = iter(self._embedder.embed_tokens([" " + piece for parts in pieces.values() for piece in parts]))
        for text, parts in pieces.items():
            blocks = [next(embedded) for _ in parts]
            vectors = np.vstack([blocks[0][:1], *(block[1:-1] for block in blocks), blocks[-1][-1:]])
            self._vectors[text] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _split(self, text: str) -> list[str]:
        """Pieces that fit the model, so that the end of a long text counts too."""
        if not self._embedder.encode([" " + text])[0].overflowing:
            return [text]
        low, high = len(text) // 4, len(text) * 2 // 3
        cut = text.rfind(". ", low, high) + 1 or text.rfind(" ", low, high) + 1 or len(text) // 2
        return [*self._split(text[:cut].strip()), *self._split(text[cut:].strip())]

    def _f1(self, output: str, target: str) -> float:
        if output not in self._vectors or target not in self._vectors:
            return 0.0
        similarity = self._vectors[output] @ self._vectors[target].T
        if min(similarity.shape) <= 2:
            return 0.0
        # The opening and closing marks can be matched, but are not themselves scored.
        precision, recall = similarity[1:-1].max(1).mean(), similarity[:, 1:-1].max(0).mean()
        return float(2 * precision * recall / (precision + recall))
