"""Subtask 2.2: a one-sentence definition and a plain explanation of a term, in its context."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import regex

from evaluation.faithfulness.sentences import split_sentences
from inference import Generator, Reply, Request
from inference.search import Search, Verdict, propose_and_check
from tasks.task2.abbreviations import Abbreviations, is_obscure
from tasks.task2.difficulty import Difficulty
from tasks.task2.glosses import as_sentence, circular_words, form_problems, uncommon_words, without_lead
from tasks.task2.proposals import find_prompt
from tasks.task2.settings import Settings

SAMPLES = (1, 2, 3)  # in each round; the first is greedy
CONTEXT = 400  # characters of the sentence, around the term
NOT_SPELLED_OUT = "A short name that the text does not spell out."


@dataclass(frozen=True)
class Use:
    """A term where it stands."""

    term: str
    sentence: str
    abbreviations: Abbreviations

    @property
    def name(self) -> str:
        """The term with its abbreviations spelled out."""
        return self.abbreviations.expand(self.term)

    @property
    def headword(self) -> str:
        """Without the capital of a sentence's first word, which makes a model take it for a name."""
        return self.name.lower() if self.name[1:].islower() else self.name

    @property
    def context(self) -> str:
        start = max(0, self.sentence.find(self.term) - CONTEXT // 2) if len(self.sentence) > CONTEXT else 0
        return self.sentence[start : start + CONTEXT] or "(none)"


@dataclass
class Gloss:
    definition: str = ""
    explanation: str = ""
    attempts: dict[str, list[Verdict]] = field(default_factory=dict)


class Explainer:
    def __init__(self, model: Generator, settings: Settings, difficulty: Difficulty | None = None) -> None:
        self._model, self._seed = model, settings.seed
        self._difficulty = difficulty or Difficulty.load(settings.difficulty_weights, settings.engine)
        self.prompts = {name: find_prompt(name, settings.prompts, "term") for name in ("definition", "explanation")}

    def explain(self, uses: Sequence[Use], *, explanations: bool = True) -> list[Gloss]:
        """A text is left empty if no attempt passed the checks."""
        glosses = {use: Gloss(NOT_SPELLED_OUT if is_obscure(use.name) else "") for use in uses}
        askable = [use for use, gloss in glosses.items() if not gloss.definition]
        for search in propose_and_check(
            askable, self._model, self._ask_definition, self._check_definitions, "defining"
        ):
            glosses[search.item] = Gloss(search.best.text if search.best else "", "", {"definition": search.verdicts})
        defined = [(use, glosses[use].definition) for use in askable if explanations and glosses[use].definition]
        for found in propose_and_check(defined, self._model, self._ask_explanation, _check_explanations, "explaining"):
            gloss = glosses[found.item[0]]
            gloss.explanation = found.best.text if found.best else ""
            gloss.attempts["explanation"] = found.verdicts
        for use, gloss in glosses.items():
            if use.name != use.term:
                meaning = f": {gloss.definition[0].lower()}{gloss.definition[1:]}" if gloss.definition else "."
                gloss.definition = f"Short for {use.name}{meaning}"
        return [glosses[use] for use in uses]

    def drafts(self, uses: Sequence[Use]) -> list[str]:
        """The model's first try at each definition, unchecked. It is empty for an obscure abbreviation."""
        askable = [use for use in uses if not is_obscure(use.name)]
        requests = {use: request for use in askable for request in self._ask_definition(Search(use))}
        replies = dict(zip(requests, self._model.generate(list(requests.values()), "defining"), strict=True))
        return [without_lead(replies[use].text, use.name) if use in replies else "" for use in uses]

    def _round(self, request: Request, number: int) -> list[Request]:
        if number == len(SAMPLES) or not self._model.fits(request):
            return []
        seeds = range(self._seed + sum(SAMPLES[:number]), self._seed + sum(SAMPLES[: number + 1]))
        return [replace(request, temperature=0.7, seed=seed) for seed in seeds] if number else [request]

    def _ask_definition(self, search: Search[Use]) -> list[Request]:
        if search.best:
            return []
        use = search.item
        messages = self.prompts["definition"].messages(sentence=use.context, term=use.headword)
        return self._round(Request(messages, 48, stop=("\n",), prefill=f'"{use.headword}" means'), len(search.rounds))

    def _check_definitions(self, replies: Sequence[tuple[Search[Use], Reply]]) -> list[Verdict]:
        names = [search.item.name for search, _ in replies]
        texts = [
            _first_sentence(without_lead(reply.text, name)) for name, (_, reply) in zip(names, replies, strict=True)
        ]
        words = [*names, *(search.item.term for search, _ in replies), *uncommon_words(" ".join(texts).lower())]
        scores = dict(zip(words, self._difficulty.scores(words), strict=True))
        likeness = (self._difficulty.encoder.embed(names) * self._difficulty.encoder.embed(texts)).sum(1)
        verdicts = []
        for (search, reply), name, text, score in zip(replies, names, texts, likeness, strict=True):
            # Nothing is easier than "water", so an easy term's definition need only have no difficult word.
            bar = max(scores[search.item.term], self._difficulty.cut_offs[-1])
            faults = {
                "circular": circular_words(text, name),
                "harder than its term": [word for word in uncommon_words(text.lower()) if scores[word] >= bar],
            }
            problems = [f"{fault}: {', '.join(found)}" for fault, found in faults.items() if found]
            verdicts.append(Verdict(text, (*problems, *_unfinished(reply, text)), float(score)))
        return verdicts

    def _ask_explanation(self, search: Search[tuple[Use, str]]) -> list[Request]:
        if search.best:
            return []
        use, definition = search.item
        messages = self.prompts["explanation"].messages(sentence=use.context, term=use.headword, definition=definition)
        return self._round(Request(messages, 56, stop=("\n",)), len(search.rounds))


def _check_explanations(replies: Sequence[tuple[Search[tuple[Use, str]], Reply]]) -> list[Verdict]:
    verdicts = []
    for search, reply in replies:
        (use, definition), text = search.item, _first_sentence(reply.text)
        problems = _unfinished(reply, text)
        if as_sentence(without_lead(text, use.name)).casefold() in (definition.casefold(), use.context.casefold()):
            problems.append("only a repeat")
        if numbers := set(regex.findall(r"\d+", text)) - set(regex.findall(r"\d+", use.context + use.name)):
            problems.append(f"new number: {', '.join(sorted(numbers))}")
        verdicts.append(Verdict(text, tuple(problems), -len(uncommon_words(text))))
    return verdicts


def _first_sentence(text: str) -> str:
    return as_sentence(next(iter(split_sentences(text)), ""))


def _unfinished(reply: Reply, text: str) -> list[str]:
    return form_problems(text) + ["cut off"] * reply.cut_off
