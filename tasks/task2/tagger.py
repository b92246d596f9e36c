"""How likely each span is to be a term, from its words' vectors in context. This is the first of the two stages."""

from collections.abc import Sequence

import numpy as np
import regex

from inference.encoders import Embedder
from tasks.task2.spans import Sentence, Span, frequency, is_acronym

ENCODER, LAYER, WIDTH = "FacebookAI/roberta-base", 8, 768
SHAPE_FEATURES = 6
TAGS = OUTSIDE, FIRST, INSIDE, LAST, ALONE = range(5)
LEAST_LIKELY = 0.02  # to reach the second stage
WORDS_AT_ONCE = 120  # a longer text is read in pieces, to stay inside the encoder's 512 tokens


def word_encoder(engine: str | None = None) -> Embedder:
    return Embedder(ENCODER, engine=engine, layer=LAYER)


def word_features(sentences: Sequence[Sentence], encoder: Embedder) -> list[np.ndarray]:
    """For each sentence, a row a word: the mean of its tokens' vectors, its frequency and its shape."""
    pieces = [(number, *piece) for number, sentence in enumerate(sentences) for piece in _pieces(sentence)]
    texts = [regex.sub(r"\s", " ", text) for _, text, _ in pieces]  # to RoBERTa, a no-break space is a word
    vectors: list[list[np.ndarray]] = [[] for _ in sentences]
    for (number, _, words), encoded, tokens in zip(
        pieces, encoder.encode(texts), encoder.embed_tokens(texts), strict=True
    ):
        starts, ends = np.array(encoded.offsets).T
        overlaps = ((starts < words[:, 1:]) & (ends > words[:, :1])).astype(np.float32)
        vectors[number].append(overlaps @ tokens / np.maximum(1, overlaps.sum(1, keepdims=True)))
    return [
        np.hstack([np.vstack(rows), np.array(list(map(_shape, sentence.words)), np.float32)]) if rows else np.zeros(0)
        for sentence, rows in zip(sentences, vectors, strict=True)
    ]


def _pieces(sentence: Sentence) -> list[tuple[str, np.ndarray]]:
    """Pieces of the text, each with the offsets of its words."""
    offsets = np.array(sentence.offsets)
    firsts = range(0, len(offsets), WORDS_AT_ONCE)
    cuts = [0, *(offsets[first, 0] for first in firsts[1:]), len(sentence.text)]
    return [
        (sentence.text[start:end], offsets[first : first + WORDS_AT_ONCE] - start)
        for first, start, end in zip(firsts, cuts, cuts[1:], strict=False)
    ]


def _shape(word: str) -> list[float]:
    zipf = frequency(word)
    return [zipf / 2, max(0, zipf - 4), max(0, zipf - 5.5), is_acronym(word), word[0].isdigit(), "-" in word]


def word_tags(sentence: Sentence, terms: set[Span]) -> np.ndarray:
    tags = np.full(len(sentence.words), OUTSIDE)
    for first, end in terms:
        tags[first:end] = [ALONE] if end - first == 1 else [FIRST, *[INSIDE] * (end - first - 2), LAST]
    return tags


def likely_spans(sentence: Sentence, features: np.ndarray, weights: np.ndarray) -> dict[Span, float]:
    """The spans worth a second look, each with its probability over all ways to cut the sentence into terms."""
    if not (count := len(sentence.words)):
        return {}
    tags = (features @ weights[:-1] + weights[-1]).tolist()

    def score(first: int, end: int) -> float:
        if end - first == 1:
            return tags[first][ALONE]
        return tags[first][FIRST] + sum(row[INSIDE] for row in tags[first + 1 : end - 1]) + tags[end - 1][LAST]

    terms = [(first, end, score(first, end)) for first, end in sentence.spans]
    segments = sorted(terms + [(word, word + 1, tags[word][OUTSIDE]) for word in range(count)])
    before, after = np.full(count + 1, -np.inf), np.full(count + 1, -np.inf)
    before[0] = after[count] = 0
    for first, end, value in segments:
        before[end] = np.logaddexp(before[end], before[first] + value)
    for first, end, value in reversed(segments):
        after[first] = np.logaddexp(after[first], after[end] + value)
    chances = {(first, end): np.exp(before[first] + value + after[end] - before[count]) for first, end, value in terms}
    return {
        span: float(chance)
        for span, chance in chances.items()
        if chance >= LEAST_LIKELY and any(map(str.isalpha, sentence.spelling(span)))
    }
