"""The rounds of the default method. Each adds candidates, and asks a little less of them than the round before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import regex

from aoa_translation.default.asking import Asker, read_phrases
from aoa_translation.default.edits import Candidate, Edit, difference, fittings
from aoa_translation.default.judge import EditJudge
from aoa_translation.default.rules import is_fixed
from aoa_translation.default.thesaurus import Thesaurus
from aoa_translation.outcome import Outcome, Step
from aoa_translation.prompting import Prompts
from aoa_translation.reader import Reader
from aoa_translation.settings import Settings
from evaluation.aoa.lookup import Word
from evaluation.faithfulness.sentences import split_sentences
from evaluation.faithfulness.words import content_stems
from inference.requests import Generator, Reply, Request
from inference.search import Search, Verdict, propose_and_check


class Round(NamedTuple):
    name: str
    ask: Callable[[Asker, Edit, list[str]], Request]
    least_fit: float


_PART = regex.compile(r"\S+(?: \S+){0,149}")  # text with no full stop is taken 150 words at a time
TABLE_FIT = 0.6
ROUNDS = (
    Round("phrases", Asker.phrases, 0.6),
    Round("other phrases", Asker.phrases, 0.55),
    Round("rewrite", Asker.rewrite, 0.45),
    Round("constrained", Asker.allowed_phrases, 0.0),
)


@dataclass(eq=False)
class Draft:
    """A sentence on its way to being easy."""

    original: str
    text: str
    steps: list[Step] = field(default_factory=list)
    phrases: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each hard word, what the model has offered, with its place in the model's list."""
    rewrites: dict[str, Edit] = field(default_factory=dict)
    judged: set[str] = field(default_factory=set)


class DefaultMethod:
    def __init__(
        self, reader: Reader, model: Generator, judge: EditJudge, prompts: Prompts, settings: Settings
    ) -> None:
        self._reader, self._model, self._judge, self._settings = reader, model, judge, settings
        self._asker = Asker(reader, model, prompts)

    def simplify(self, texts: Sequence[str]) -> list[Outcome]:
        """The first round uses the table of plain words alone."""
        pieces = [_pieces(text) for text in texts]
        drafts = {piece: Draft(piece, piece) for parts in pieces for piece in parts[1::2] if self._targets(piece)}
        self._improve(list(drafts.values()), "table", TABLE_FIT)

        def propose(search: Search[Draft]) -> list[Request]:
            upcoming = ROUNDS[len(search.rounds) : self._settings.rounds - 1]
            return list(self._requests(search.item, upcoming[0]).values()) if upcoming else []

        propose_and_check(list(drafts.values()), self._model, propose, self._check, "simplifying")
        self._judge.forget()
        return [_outcome(parts, drafts) for parts in pieces]

    def _targets(self, text: str) -> list[Word]:
        """The hard words that may go, from left to right."""
        words = self._reader.hard_words(text, self._settings.strict)
        return sorted((word for word in words if not is_fixed(text, word, self._reader)), key=lambda word: word.start)

    def _requests(self, draft: Draft, current: Round) -> dict[str, Request]:
        """By the hard word that each is about."""
        requests = {}
        for word in reversed(self._targets(draft.text)):
            place = Edit(draft.text[: word.start], draft.text[word.start : word.end], "", draft.text[word.end :])
            requests[word.text] = current.ask(self._asker, place, list(draft.phrases.get(word.text, ())))
        return {word: request for word, request in requests.items() if self._model.fits(request)}

    def _check(self, replies: Sequence[tuple[Search[Draft], Reply]]) -> list[Verdict]:
        current = ROUNDS[len(replies[0][0].rounds)]
        drafts = list(dict.fromkeys(search.item for search, _ in replies))
        asked = [(draft, word) for draft in drafts for word in self._requests(draft, current)]
        for (draft, word), (_, reply) in zip(asked, replies, strict=True):
            if current.ask is not Asker.rewrite:
                known = draft.phrases.setdefault(word, {})
                known |= {phrase: rank for rank, phrase in enumerate(read_phrases(reply)) if phrase not in known}
            elif not reply.cut_off and content_stems((rewrite := difference(draft.text, reply.text)).new):
                draft.rewrites[word] = rewrite
        self._improve(drafts, current.name, current.least_fit)
        return [Verdict(draft.text) for draft, _ in asked]

    def _improve(self, drafts: list[Draft], stage: str, least_fit: float) -> None:
        """Make the best edit for each hard word, one word of a sentence at a time, so that each sees those before."""
        is_last = stage == ["table", *(each.name for each in ROUNDS)][self._settings.rounds - 1]
        least_fit = self._settings.least_fit if is_last else max(least_fit, self._settings.least_fit)
        stuck: dict[Draft, set[str]] = {draft: set() for draft in drafts}
        attempts: dict[Draft, list[Verdict]] = {draft: [] for draft in drafts}
        while targets := [(draft, word) for draft in drafts if (word := self._next_word(draft, stuck[draft]))]:
            choices = [(draft.original, self._candidates(draft, word)) for draft, word in targets]
            for (draft, word), verdicts in zip(targets, self._judge.rate(choices, least_fit), strict=True):
                best = Search(draft, [verdicts]).best
                attempts[draft] += [each for each in verdicts if each is best or each.text not in draft.judged]
                draft.judged.update(verdict.text for verdict in verdicts)
                if best:
                    draft.text = best.text
                else:
                    stuck[draft].add(word.text)
        for draft in drafts:
            draft.steps.append(Step(stage, draft.text, tuple(attempts[draft])))

    def _next_word(self, draft: Draft, stuck: set[str]) -> Word | None:
        return next((word for word in self._targets(draft.text) if word.text not in stuck), None)

    def _candidates(self, draft: Draft, word: Word) -> list[Candidate]:
        return list({each.edit: each for each in reversed(list(self._offers(draft, word)))}.values())[::-1]

    def _offers(self, draft: Draft, word: Word) -> Iterator[Candidate]:
        if self._reader.language == "en":
            yield from self._thesaurus.candidates(draft.text, word)
        for phrase, rank in draft.phrases.get(word.text, {}).items():
            yield from (Candidate(edit, rank) for edit in fittings(draft.text, word.start, word.end, phrase))
        if (rewrite := draft.rewrites.get(word.text)) and rewrite.old and draft.text.count(rewrite.old) == 1:
            left, old, right = draft.text.partition(rewrite.old)  # other words may have changed since
            yield Candidate(Edit(left, old, rewrite.new, right))

    @cached_property
    def _thesaurus(self) -> Thesaurus:
        return Thesaurus(self._reader.lookup)


def _pieces(text: str) -> list[str]:
    """The text cut so that its sentences are at the odd places, and the space between them at the even."""
    pieces, position = [], 0
    for line in text.splitlines():
        for sentence in (part for whole in split_sentences(line) for part in _PART.findall(whole)):
            start = end = text.index(sentence.split()[0], position)
            for token in sentence.split():
                end = text.index(token, end) + len(token)
            pieces += [text[position:start], text[start:end]]
            position = end
    return [*pieces, text[position:]]


def _outcome(pieces: list[str], drafts: dict[str, Draft]) -> Outcome:
    """Put a text together again, as it stood after each round."""
    outcome, current = Outcome("".join(pieces)), list(pieces)
    own = {place: drafts[piece] for place, piece in enumerate(pieces) if place % 2 and piece in drafts}
    for number in range(max((len(draft.steps) for draft in own.values()), default=0)):
        steps = {place: draft.steps[number] for place, draft in own.items() if number < len(draft.steps)}
        for place, step in steps.items():
            current[place] = step.text
        attempts = tuple(attempt for step in steps.values() for attempt in step.attempts)
        outcome.add(Step(next(iter(steps.values())).stage, "".join(current), attempts))
    return outcome
