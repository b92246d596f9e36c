"""The faithfulness check: rules first, then an NLI model on the sentences that the rules pass."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz import fuzz

from evaluation.faithfulness.grounds import ground, is_copied, is_short
from evaluation.faithfulness.judgement import Fault, Judgement, SentenceJudgement
from evaluation.faithfulness.rules import has_words, problems_by_sentence
from evaluation.faithfulness.sentences import split_sentences
from evaluation.faithfulness.statistics import without_statistics
from evaluation.faithfulness.words import share_found
from inference.encoders import PairClassifier
from inference.errors import ModelError
from inference.linear import Linear, read_models

NLI_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
WEIGHTS = Path(__file__).with_name("weights.json")
HEADS = ("unsupported", "risk", "meaning", "lost")
_CERTAIN = 6.0  # about the largest log-odds that the model gives


@dataclass
class Evidence:
    """What the rules and the model found in one sentence."""

    text: str
    problems: list[str]
    support: float  # the log-odds that the source entails it


def output_features(source: str, evidence: Sequence[Evidence]) -> dict[str, float]:
    claim, output = without_statistics(source), " ".join(sentence.text for sentence in evidence)
    expected = 1 if is_short(source) else 0.5  # a lay summary keeps about half of an abstract
    return {
        "least support": min(sentence.support for sentence in evidence),
        "words kept": min(1, share_found(claim, output) / expected),
        "length": min(1, len(output) / max(1, len(claim)) / expected),
        "likeness": fuzz.ratio(claim.lower(), output.lower()) / 100,
        "broke a rule": any(sentence.problems for sentence in evidence),
        "split": len(evidence) > len(split_sentences(claim)),
    }


class FaithfulnessCheck:
    def __init__(self, model: str | None = None, *, cache: bool = True) -> None:
        self._classifier = PairClassifier(model or NLI_MODEL, int8=True)
        self._cache = cache

    @cached_property
    def _heads(self) -> dict[str, Linear]:
        return dict(zip(HEADS, read_models(WEIGHTS, HEADS), strict=True))

    def describe(self) -> dict[str, Any]:
        return {"check": self._classifier.describe()}

    def judge(self, pairs: Sequence[tuple[str, str]], prompt: str = "") -> list[Judgement]:
        """Judge each (source, output). Give the `prompt`, with its examples, to have their words recognised."""
        cases = [(source, split_sentences(output) or [""]) for source, output in pairs]
        found = zip(cases, self.evidence(cases, prompt), strict=True)
        judgements = [self._judgement(source, evidence) for (source, _), evidence in found]
        # A much shorter output has lost nothing if the source follows from it.
        short = [at for at, judgement in enumerate(judgements) if Fault.MAIN_POINT in judgement.problems]
        backwards = [(pairs[at][1], without_statistics(pairs[at][0])) for at in short]
        for at, support in zip(short, self._support(backwards), strict=True):
            if support > 0 and is_short(pairs[at][0]):
                judgements[at] = replace(judgements[at], problems=())
        return judgements

    def judge_sentences(self, cases: Sequence[tuple[str, Sequence[str]]]) -> list[list[SentenceJudgement]]:
        """Judge outputs that are already in sentences."""
        return [[self._sentence(sentence) for sentence in evidence] for evidence in self.evidence(cases)]

    def evidence(self, cases: Sequence[tuple[str, Sequence[str]]], prompt: str = "") -> list[list[Evidence]]:
        found, questions = [], []
        for source, sentences in cases:
            evidence = []
            for place, problems in enumerate(problems_by_sentence(source, sentences, prompt)):
                text = sentences[place]
                evidence.append(Evidence(text, problems, -_CERTAIN if problems else _CERTAIN))
                if not problems and has_words(text) and not is_copied(source, text):
                    questions.append((evidence[-1], (ground(source, text), text)))
            found.append(evidence)
        for (sentence, _), support in zip(questions, self._support([pair for _, pair in questions]), strict=True):
            sentence.support = support
        return found

    def _support(self, pairs: list[tuple[str, str]]) -> list[float]:
        if not pairs:
            return []
        if "entailment" not in (labels := self._classifier.labels):
            raise ModelError(f"{self._classifier.name} is not an NLI model: its labels are {', '.join(labels)}")
        logits, column = self._classifier.logits(pairs, cache=self._cache, label="checking"), labels.index("entailment")
        return (logits[:, column] - np.logaddexp.reduce(np.delete(logits, column, 1), 1)).tolist()

    def _sentence(self, evidence: Evidence) -> SentenceJudgement:
        risk = self._heads["unsupported"].probability({"least support": evidence.support})
        problems = evidence.problems or ([Fault.UNSUPPORTED.at(evidence.text)] if risk > 0.5 else [])
        return SentenceJudgement(evidence.text, tuple(dict.fromkeys(problems)), risk)

    def _judgement(self, source: str, evidence: list[Evidence]) -> Judgement:
        sentences = tuple(map(self._sentence, evidence))
        features = output_features(source, evidence)
        problems = [problem for sentence in sentences for problem in sentence.problems]
        if not problems and self._heads["lost"].value(features) > 0:
            problems.append(str(Fault.MAIN_POINT))
        meaning = min(1.0, max(0.0, self._heads["meaning"].value(features)))
        return Judgement(tuple(dict.fromkeys(problems)), sentences, self._heads["risk"].probability(features), meaning)
