"""The quality features that compare an output with its source."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel

from evaluation.metric import Array, Column, MeanTextMetric, ratio
from evaluation.text.corpus import Corpus
from evaluation.text.ngrams import NgramIndex
from evaluation.text.tokens import Integers, Mode, Tokens


class QualityFeatures(MeanTextMetric):
    columns = (
        Column("compression_ratio", "Compression", None, "Characters in the output for each in the source"),
        Column("sentence_splits", "Splits", None, "Sentences in the output for each in the source"),
        Column("levenshtein_similarity", "Levenshtein", None, "Similarity of output and source, by characters"),
        Column("exact_copies", "Copies", None, "The share of outputs that equal their source"),
        Column("additions_proportion", "Additions", None, "The share of tokens that were added"),
        Column("deletions_proportion", "Deletions", None, "The share of tokens that were deleted"),
    )

    def __init__(self, mode: Mode = "cased") -> None:
        self.mode = mode
        self.signature = f"case:{mode}"

    def values(self, corpus: Corpus, outputs: Sequence[str]) -> Array:
        source, output = corpus.source_tokens(self.mode), corpus.output_tokens(outputs, self.mode)
        pairs = list(zip(source.strings, output.strings, strict=True))
        # The official scorer counts words after a second pass of the tokeniser, which can split further.
        before, index, counts = corpus.prepared(("words", self.mode), lambda: _source_words(corpus, source))
        after = corpus.vocabulary.tokenise(output.strings, "cased")
        [words] = index.match(after)
        shared = np.bincount(words.items, np.minimum(words.counts, counts[words.places]), len(corpus))
        longer = np.maximum(before.lengths, after.lengths)
        return np.column_stack(
            [
                ratio(list(map(len, output.strings)), list(map(len, source.strings))),
                ratio(output.sentences, source.sentences),
                [Indel.normalized_similarity(*pair) for pair in pairs],
                [first == second for first, second in pairs],
                ratio(after.lengths - shared, longer),
                ratio(before.lengths - shared, longer),
            ]
        )


def _source_words(corpus: Corpus, source: Tokens) -> tuple[Tokens, NgramIndex, Integers]:
    tokens = corpus.vocabulary.tokenise(source.strings, "cased")
    index = NgramIndex(tokens, np.arange(len(corpus)), orders=1)
    return tokens, index, np.append(np.bincount(index.grams[0].occurrences), 0)
