"""The recipe of UBO at CLEF 2024: a one-shot prompt a stage, each seeing only the last stage's text."""

from collections.abc import Iterator, Sequence

from evaluation.faithfulness.sentences import split_sentences
from inference import Generator, Request
from inference.search import Verdict
from tasks.task3.chain import Answer, Chain, Rounds
from tasks.task3.filters import LONGEST_GROWTH, TOO_LONG_TO_READ, filtered
from tasks.task3.settings import Settings


class PaperRecipe:
    def __init__(self, model: Generator, settings: Settings) -> None:
        self._model, self._path, self._seed = model, settings.stages, settings.seed
        self.prompts = settings.load_prompts()

    def request(self, stage: str, text: str) -> Request:
        # About three times the text's tokens: listing propositions repeats their subjects.
        return Request(self.prompts[stage].messages(text=text), len(text.encode()) * 2 // 3 + 40, seed=self._seed)

    def _pieces(self, stage: str, text: str) -> Iterator[str]:
        """The text, halved at sentences until each piece fits the context or is one sentence."""
        if self._model.fits(self.request(stage, text)) or len(sentences := split_sentences(text)) < 2:
            yield text
            return
        for half in (sentences[: len(sentences) // 2], sentences[len(sentences) // 2 :]):
            yield from self._pieces(stage, " ".join(half))

    def rounds(self, chain: Chain) -> Rounds:
        for stage in self._path:
            step = chain.begin(stage)
            if not step.text.strip():
                continue
            pieces = list(self._pieces(stage, step.text))
            requests = {piece: self.request(stage, piece) for piece in pieces}
            requests = {piece: request for piece, request in requests.items() if self._model.fits(request)}
            answered = dict(zip(requests, (yield list(requests.values())) if requests else [], strict=True))
            step.attempts = [answered.get(piece, Verdict("", (TOO_LONG_TO_READ,))) for piece in pieces]
            texts = (old if new.problems else new.text for old, new in zip(pieces, step.attempts, strict=True))
            if len(text := " ".join(texts)) > LONGEST_GROWTH * len(chain.passage.source):  # pieces add up
                step.attempts = [Verdict(text, ("too long",))]
            elif not step.filtered:
                step.text = text

    def check(self, answers: Sequence[Answer]) -> list[Verdict]:
        return [filtered(answer.chain.passage.source, answer.reply) for answer in answers]
