"""Evidence on each likely span that holds in any field: frequency, shape, and its place in the abstract."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from inference.encoders import Embedder
from tasks.task2.spans import Sentence, Span, frequency, is_acronym

SPAN_FEATURES = 17
_FUNCTION_WORD = 5.7  # Zipf frequency
_BOUNDARY = 7.0  # punctuation counts as the commonest of words


def span_features(
    sentences: Sequence[Sentence],
    documents: Sequence[Hashable],
    likely: Sequence[Mapping[Span, float]],
    encoder: Embedder,
) -> list[np.ndarray]:
    """For each sentence, a row for each of its likely spans."""
    phrases = (sentence.spelling(span) for sentence, spans in zip(sentences, likely, strict=True) for span in spans)
    texts = list(dict.fromkeys([*phrases, *(sentence.text for sentence in sentences)]))
    vectors = dict(zip(texts, encoder.embed(texts), strict=True))
    members = defaultdict(list)
    for number, document in enumerate(documents):
        members[document].append(number)
    rows: dict[int, list[list[float]]] = {}
    for numbers in members.values():
        abstract = {sentences[number] for number in numbers}
        uses = Counter(key for sentence in abstract for key in set(map(sentence.key, sentence.spans)))
        topic = np.sum([vectors[text] for text in sorted(sentence.text for sentence in abstract)], axis=0)
        topic /= np.linalg.norm(topic)
        for number in numbers:
            sentence, rows[number] = sentences[number], []
            for span, local in _in_sentence(sentence, likely[number]).items():
                # A share of the other sentences, not a count, so that a thesis looks like an abstract.
                repeated = 2 * math.sqrt((uses[sentence.key(span)] - 1) / (len(abstract) + 2))
                on_topic = 3 * vectors[sentence.spelling(span)] @ topic
                rows[number].append([*local, repeated, repeated * (span[1] - span[0] > 1), on_topic])
    return [np.array(rows[number], np.float32).reshape(-1, SPAN_FEATURES) for number in range(len(sentences))]


def _in_sentence(sentence: Sentence, likely: Mapping[Span, float]) -> dict[Span, list[float]]:
    zipfs, runs = list(map(frequency, sentence.words)), set(sentence.spans)
    in_some_term = [0.0] * len(zipfs)
    for span, chance in likely.items():
        for word in range(*span):
            in_some_term[word] += chance
    rows = {}
    for (first, end), chance in likely.items():
        own, length = zipfs[first:end], end - first
        has_acronym = any(map(is_acronym, sentence.words[first:end]))
        rows[first, end] = [
            *(math.log(chance / (1.001 - chance)), chance, min(in_some_term[first:end])),
            *(length == 1, length == 2, length > 3, has_acronym and length == 1, has_acronym and length > 1),
            *(min(own) / 2, own[0] / 2, own[-1] / 2, max(own) > _FUNCTION_WORD),
            (zipfs[first - 1] if (first - 1, end) in runs else _BOUNDARY) / 3,
            (zipfs[end] if (first, end + 1) in runs else _BOUNDARY) / 3,
        ]
    return rows
