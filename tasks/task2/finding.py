"""Subtask 2.1: find a sentence's terms and rate them, by our recipe or by the paper's."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import regex

from inference import Generator, Request
from inference.search import Verdict
from tasks.task2.difficulty import LEVELS, Difficulty
from tasks.task2.proposals import ask_for_terms, find_prompt
from tasks.task2.settings import Settings
from tasks.task2.spans import Sentence, Span, without_overlaps
from tasks.task2.tagger import word_encoder
from tasks.task2.termhood import Termhood

THRESHOLD = -0.7  # the log odds of one in three, near which F1 peaks
PAPER_TOKENS = 200


@dataclass(frozen=True)
class Term:
    term: str
    difficulty: str
    score: float | None = None  # of difficulty


@dataclass
class Findings:
    terms: list[Term]
    attempts: list[Verdict] = field(default_factory=list)
    unanswered: bool = False  # the model was needed, and no reply of its could be used
    unrated: int = 0


class PaperFinder:
    """The model's list as it stands, even where a term is not in the sentence. A term with no rating is medium."""

    def __init__(self, model: Generator, settings: Settings) -> None:
        self._model, self._settings = model, settings
        self.prompt = find_prompt("paper", settings.prompts, "sentence")

    def describe(self) -> dict[str, Any]:
        return {}

    def requests(self, texts: Iterable[str]) -> list[Request | None]:
        seed = self._settings.seed
        return [
            Request(self.prompt.messages(sentence=text), PAPER_TOKENS, seed=seed) if text.strip() else None
            for text in texts
        ]

    def find(self, texts: Sequence[str], documents: Sequence[Hashable]) -> list[Findings]:
        findings = []
        for proposal in ask_for_terms(self.requests(texts), self._model):
            ratings = proposal.ratings or {}
            kept = set(sorted(ratings, key=lambda term: -(ratings[term] or 0))[: self._settings.most_terms])
            terms = [Term(term, LEVELS[(rating or 2) - 1]) for term, rating in ratings.items() if term in kept]
            unrated = sum(ratings[term] is None for term in kept)
            findings.append(Findings(terms, proposal.attempts, proposal.ratings is None, unrated))
        return findings


class DefaultFinder:
    """Spans scored on fitted evidence. The language model votes, and is asked only where its vote could matter."""

    def __init__(self, model: Generator, settings: Settings, difficulty: Difficulty) -> None:
        self._model, self._settings, self._difficulty = model, settings, difficulty
        self._termhood, self._encoder = Termhood.load(settings.term_weights), word_encoder(settings.engine)
        self.prompt = find_prompt("terms", settings.prompts, "sentence")

    def describe(self) -> dict[str, Any]:
        return {"word_encoder": self._encoder.describe()}

    def find(self, texts: Sequence[str], documents: Sequence[Hashable]) -> list[Findings]:
        sentences = list(map(Sentence, texts))
        evidence = self._termhood.log_odds(sentences, documents, self._encoder, self._difficulty.encoder)
        proposals = ask_for_terms(list(map(self._request, sentences, evidence)), self._model)
        chosen = []
        for sentence, odds, proposal in zip(sentences, evidence, proposals, strict=True):
            if proposal.attempts and proposal.ratings is not None:
                listed = sentence.locate(list(proposal.ratings))
                odds = {
                    span: own + self._settings.model_weight * ((span in listed) - 0.5) for span, own in odds.items()
                }
            chosen.append({sentence.spelling(span): odds[span] for span in _select(sentence, odds)})
        spellings = [term for terms in chosen for term in terms]
        scores = dict(zip(spellings, self._difficulty.scores(spellings).tolist(), strict=True))
        return [
            Findings(self._rated(terms, scores), proposal.attempts, proposal.ratings is None)
            for terms, proposal in zip(chosen, proposals, strict=True)
        ]

    def _request(self, sentence: Sentence, odds: Mapping[Span, float]) -> Request | None:
        reach = self._settings.model_weight / 2
        contenders = without_overlaps(sorted(odds, key=lambda span: -odds[span]))
        if not any(abs(odds[span] - THRESHOLD) < reach for span in contenders):
            return None
        pattern = listing_pattern([sentence.spelling(span) for span in odds]) if self._model.constrains else None
        messages = self.prompt.messages(sentence=sentence.text)
        return Request(messages, min(256, 16 + 3 * len(sentence.words)), seed=self._settings.seed, pattern=pattern)

    def _rated(self, odds: Mapping[str, float], scores: Mapping[str, float]) -> list[Term]:
        """Past the limit, the terms that are both likely and hard stay."""
        worth = {term: scores[term] * (1 + math.tanh(value / 2)) for term, value in odds.items()}
        kept = set(sorted(worth, key=lambda term: -worth[term])[: self._settings.most_terms])
        return [
            Term(term, self._difficulty.level(scores[term]), round(scores[term], 3)) for term in odds if term in kept
        ]


def _select(sentence: Sentence, odds: Mapping[Span, float]) -> list[Span]:
    """The likeliest spans that do not overlap, each term once, in the sentence's order."""
    accepted = sorted((span for span in odds if odds[span] >= THRESHOLD), key=lambda span: -odds[span])
    return sorted({sentence.key(span): span for span in reversed(list(without_overlaps(accepted)))}.values())


def listing_pattern(choices: Sequence[str]) -> str:
    """A JSON list of any of these spans. Of what spans hold, only a full stop means something in a pattern."""
    spellings = dict.fromkeys(regex.sub(r"\s+", " ", choice).replace(".", r"\.") for choice in choices)
    term = f'"({"|".join(spellings)})"'
    return rf"\[({term}(, {term})*)?\]"
