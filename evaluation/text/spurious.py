"""The share of outputs that the faithfulness check finds a problem in."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from evaluation.metric import Column, MeanTextMetric
from evaluation.text.corpus import Corpus

_LONGEST_CHECKED = 20_000  # the rules compare each sentence with each, and no abstract is this long


def quick_problems(source: str, output: str) -> list[str]:
    """What the check finds without its model."""
    from evaluation.faithfulness.rules import rule_problems

    if not source or source == output or max(len(source), len(output)) > _LONGEST_CHECKED:
        return []
    return list(rule_problems(source, output))


class SpuriousRate(MeanTextMetric):
    columns = (Column("spurious_rate", "Spurious", "lower", "The share of outputs that are not faithful", 3),)
    signature = "spurious:default"

    def __init__(self) -> None:
        self.problems: dict[tuple[str, str], tuple[str, ...]] = {}

    @cached_property
    def _check(self) -> Any:
        from evaluation.faithfulness import FaithfulnessCheck

        return FaithfulnessCheck()

    def values(self, corpus: Corpus, outputs: Sequence[str]) -> list[bool]:
        pairs = list(zip(corpus.sources, outputs, strict=True))
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self.problems]:
            judged = zip(new, self._check.judge(new), strict=True)
            self.problems |= {pair: tuple(map(str, judgement.problems)) for pair, judgement in judged}
        return [bool(self.problems[pair]) for pair in pairs]
