"""The metrics of rewritten text."""

from collections.abc import Sequence

from evaluation.metric import Measures, TextMetric
from evaluation.settings import Settings
from evaluation.text.bleu import Bleu
from evaluation.text.corpus import Corpus
from evaluation.text.features import QualityFeatures
from evaluation.text.fkgl import Fkgl
from evaluation.text.lexical import LexicalComplexity
from evaluation.text.sari import Sari
from evaluation.text.tokens import Mode

__all__ = ["Bleu", "Corpus", "Fkgl", "LexicalComplexity", "QualityFeatures", "Sari", "measure", "score_texts"]


def official_metrics(settings: Settings, *, references: bool = True) -> list[TextMetric]:
    mode: Mode = "lower" if settings.lowercase else "cased"
    compared = [Sari(settings.sari), Bleu(mode)] if references else []
    return [*compared, Fkgl(), QualityFeatures(mode), LexicalComplexity(mode, settings.word_ranks)]


def measure(corpus: Corpus, outputs: Sequence[str], metrics: Sequence[TextMetric] | None = None) -> Measures:
    """Measure one output an item. Keep the corpus to measure more outputs: it is prepared only once."""
    corpus.check_length(outputs, "outputs")
    if metrics is None:
        metrics = official_metrics(Settings(), references=bool(corpus.reference_counts.all()))
    return Measures([(metric, metric.statistics(corpus, outputs)) for metric in metrics])


def score_texts(
    sources: Sequence[str],
    outputs: Sequence[str],
    references: Sequence[str | Sequence[str]] | None = None,
    metrics: Sequence[TextMetric] | None = None,
) -> dict[str, float]:
    """The corpus scores. `references` has one entry an item: a text, or a list of texts."""
    return measure(Corpus(sources, references), outputs, metrics).scores()
