"""The rounds of the default method. Each adds candidates, and asks a little less of them than the round before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import regex

from aoa_translation.default.edits import Edit, difference, substitute
from aoa_translation.default.judge import EditJudge
from aoa_translation.default.thesaurus import Thesaurus
from aoa_translation.outcome import Outcome, Step
from aoa_translation.prompting import Prompts, sentence_request
from aoa_translation.reader import Reader
from evaluation.aoa.lookup import Word
from evaluation.faithfulness.sentences import split_sentences
from inference.requests import Generator, Reply, Request
from inference.search import Search, Verdict, propose_and_check


class Round(NamedTuple):
    name: str
    asks_for: Literal["phrases", "other phrases", "a sentence", "allowed words"]
    least_fit: float


TABLE_FIT = 0.8
ROUNDS = (
    Round("phrases", "phrases", 0.7),
    Round("other phrases", "other phrases", 0.6),
    Round("rewrite", "a sentence", 0.55),
    Round("constrained", "allowed words", 0.5),
)
_ALLOWED_WORDS = 5000
_CONTEXT_WORDS = 14
_PHRASE = regex.compile(r"\p{L}+(?:[ '’-]\p{L}+){0,5}")


@dataclass(eq=False)
class Draft:
    """A sentence on its way to being easy."""

    original: str
    text: str
    steps: list[Step] = field(default_factory=list)
    phrases: dict[str, list[str]] = field(default_factory=dict)
    """What the model has offered for each hard word."""
    rewrites: list[str] = field(default_factory=list)
    """Its new versions of `text`."""
    judged: set[str] = field(default_factory=set)


class DefaultMethod:
    def __init__(self, reader: Reader, model: Generator, judge: EditJudge, prompts: Prompts, strict: bool) -> None:
        self._reader, self._model, self._judge, self._prompts, self._strict = reader, model, judge, prompts, strict

    def simplify(self, texts: Sequence[str], rounds: int = 1 + len(ROUNDS)) -> list[Outcome]:
        """The first round uses the table of plain words alone."""
        pieces = [_pieces(text) for text in texts]
        hard = [piece for parts in pieces for piece in parts[1::2] if self._reader.hard_words(piece, self._strict)]
        drafts = {sentence: Draft(sentence, sentence) for sentence in hard}
        self._improve(list(drafts.values()), "table", TABLE_FIT)

        def propose(search: Search[Draft]) -> list[Request]:
            upcoming = ROUNDS[len(search.rounds) : rounds - 1]
            return list(self._requests(search.item, upcoming[0]).values()) if upcoming else []

        propose_and_check(list(drafts.values()), self._model, propose, self._check, "simplifying")
        return [_outcome(parts, drafts) for parts in pieces]

    def _requests(self, draft: Draft, current: Round) -> dict[str, Request]:
        """By the hard word that each is about."""
        words = {word.text: word for word in self._reader.hard_words(draft.text, self._strict)}
        if words and current.asks_for == "a sentence":
            request = sentence_request(self._prompts["rewrite"], draft.text, word=", ".join(words))
            requests = {next(iter(words)): request}
        else:
            requests = {text: self._phrase_request(draft, word, current) for text, word in words.items()}
        return {word: request for word, request in requests.items() if self._model.fits(request)}

    def _phrase_request(self, draft: Draft, word: Word, current: Round) -> Request:
        left, right = draft.text[: word.start].split(" "), draft.text[word.start :].split(" ")
        context = " ".join(left[-_CONTEXT_WORDS - 1 :]) + " ".join(right[:_CONTEXT_WORDS])
        failed = ", ".join(draft.phrases.get(word.text, [])[-6:]) or word.text
        prompt = self._prompts["replace-again" if current.asks_for == "other phrases" else "replace"]
        messages = prompt.messages(text=" ".join(context.split()), word=word.text, failed=failed)
        constrained = current.asks_for == "allowed words" and self._model.constrains
        return Request(messages, 18, stop=(".", "\n"), pattern=self._allowed_pattern if constrained else None)

    @cached_property
    def _allowed_pattern(self) -> str:
        """A list of phrases made of the most frequent words that the reader knows."""
        from wordfreq import top_n_list

        lookup = self._reader.lookup
        listed = (
            word
            for word in top_n_list(self._reader.language, 4 * _ALLOWED_WORDS)
            if word.isalpha() and lookup.hardest_age(word)
        )
        allowed = [word for word in listed if (len(word) > 1 or word == "a") and not self._reader.hard_words(word)]
        return rf"(({'|'.join(allowed[:_ALLOWED_WORDS])})(, | |\.))+"

    def _check(self, replies: Sequence[tuple[Search[Draft], Reply]]) -> list[Verdict]:
        current = ROUNDS[len(replies[0][0].rounds)]
        drafts = list(dict.fromkeys(search.item for search, _ in replies))
        asked = [(draft, word) for draft in drafts for word in self._requests(draft, current)]
        for (draft, word), (_, reply) in zip(asked, replies, strict=True):
            if current.asks_for == "a sentence":
                draft.rewrites += [reply.text] if reply.text and not reply.cut_off else []
            else:
                draft.phrases[word] = list(dict.fromkeys([*draft.phrases.get(word, []), *_phrases(reply)]))
        self._improve(drafts, current.name, current.least_fit)
        return [Verdict(draft.text) for draft, _ in asked]

    def _improve(self, drafts: list[Draft], stage: str, least_fit: float) -> None:
        """Make the best edit for each hard word, one word of a sentence at a time, so that each sees those before."""
        stuck: dict[Draft, set[str]] = {draft: set() for draft in drafts}
        attempts: dict[Draft, list[Verdict]] = {draft: [] for draft in drafts}
        while targets := [(draft, word) for draft in drafts if (word := self._next_word(draft, stuck[draft]))]:
            choices = [(draft.original, list(dict.fromkeys(self._edits(draft, word)))) for draft, word in targets]
            for (draft, word), verdicts in zip(targets, self._judge.rate(choices, least_fit), strict=True):
                best = Search(draft, [verdicts]).best
                attempts[draft] += [v for v in verdicts if v is best or v.text not in draft.judged]
                draft.judged.update(verdict.text for verdict in verdicts)
                if best:
                    draft.text, draft.rewrites = best.text, []
                else:
                    stuck[draft].add(word.text)
        for draft in drafts:
            draft.steps.append(Step(stage, draft.text, tuple(attempts[draft])))

    def _next_word(self, draft: Draft, stuck: set[str]) -> Word | None:
        words = (word for word in self._reader.hard_words(draft.text, self._strict) if word.text not in stuck)
        return min(words, key=lambda word: word.start, default=None)

    def _edits(self, draft: Draft, word: Word) -> Iterator[Edit]:
        if self._reader.language == "en":
            yield from self._thesaurus.edits(draft.text, word)
        for phrase in draft.phrases.get(word.text, ()):
            yield substitute(draft.text, word.start, word.end, phrase)
        yield from (difference(draft.text, rewrite) for rewrite in draft.rewrites)

    @cached_property
    def _thesaurus(self) -> Thesaurus:
        return Thesaurus(self._reader.lookup)


def _phrases(reply: Reply) -> list[str]:
    parts = reply.text.split(",")[: -1 if reply.cut_off else None]
    phrases = (part.strip(" \"'“”*").removeprefix("or ").removeprefix("and ") for part in parts)
    return [phrase for phrase in phrases if _PHRASE.fullmatch(phrase)]


def _pieces(text: str) -> list[str]:
    """The text cut so that its sentences are at the odd places, and the space between them at the even."""
    pieces, position = [], 0
    for line in text.splitlines():
        for sentence in split_sentences(line):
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
