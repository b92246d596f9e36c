"""The default recipe: a rewrite stands only if it is faithful to the original source and does better."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import regex

from evaluation.faithfulness import FaithfulnessCheck, Fault, Judgement
from evaluation.faithfulness.abbreviations import definitions
from evaluation.faithfulness.rules import rule_problems
from evaluation.faithfulness.sentences import refers_back, split_sentences
from evaluation.faithfulness.statistics import without_statistics
from evaluation.faithfulness.words import content_stems
from inference import Generator, Request
from inference.search import Verdict
from inference.storage import fingerprint
from tasks.task3.chain import Answer, Chain, Passage, Rounds, Step
from tasks.task3.difficulty import is_fragment, needs
from tasks.task3.examples import ExamplePool
from tasks.task3.filters import TOO_LONG_TO_READ, filtered
from tasks.task3.idle_edits import without_idle_edits
from tasks.task3.plain_words import with_plain_words
from tasks.task3.selector import Selector
from tasks.task3.settings import AUTO, Settings

OUTRANKED = "outranked"  # by a candidate that passed the check, so it was not checked itself
NO_BETTER = "no better than the text before"
FRAGMENT = "not a whole sentence"
AUTO_PROMPTS = ("plain", "s")  # a free rewrite, and a split that keeps the words
_RETRY_PROMPTS = {"s": "s", "l": "light", AUTO: "light"}
_RETRY_TEMPERATURE = 0.7
# Stricter than when judging a run: a rejected rewrite costs little, and a false one a lot. The NLI model misses more
# errors the more is reworded, so each content word that goes lowers the risk that is allowed.
_MOST_RISK, _FOR_EACH_WORD, _LEAST_RISK = 0.17, 0.89, 0.06
# Words in brackets that neither limit the claim nor define an abbreviation.
_ASIDE = regex.compile(r" \((?![^()]*\b(?:not?|only|except|but|if|unless|excluding)\b)[^()]*[ a-z]{3}[^()]*\)(?![\w-])")
_LONGEST_CONTEXT = 300  # characters


def by_rule(stage: str, text: str) -> str:
    """The edits that need no model."""
    text = without_statistics(" ".join(text.split()))
    return text if stage == "s" else with_plain_words(text)


class FaithfulRecipe:
    def __init__(
        self, model: Generator, settings: Settings, check: FaithfulnessCheck, selector: Selector | None = None
    ) -> None:
        self._model, self._check, self._path, self._seed = model, check, settings.stages, settings.seed
        self._selector = selector or Selector.load(settings.selector)
        self._examples = ExamplePool(settings.examples) if settings.examples else None
        self._selector_name = str(settings.selector or "bundled")
        self.prompts = settings.load_prompts()

    def describe(self) -> dict[str, Any]:
        return {**self._check.describe(), "selector": self._selector_name}

    def request(self, kind: str, text: str, passage: Passage, retry: bool = False) -> Request:
        """A retry leaves out the context and the user's examples."""
        *lead, last = self.prompts[kind].messages(text=text, context="" if retry else _context(passage, text))
        if self._examples and not retry:
            lead += self._examples.turns(kind, passage.source)
        request = Request((*lead, last), len(text.encode()) // 3 + 24, stop=("\n",))
        if retry and kind == "s":  # it has no gentler prompt to try
            return replace(request, temperature=_RETRY_TEMPERATURE, seed=int(fingerprint(self._seed, text)[:7], 16))
        return request

    def rounds(self, chain: Chain) -> Rounds:
        settled: dict[str, str] = {}  # for each stage, the text that it last left
        for stage in [AUTO] if self._path == AUTO else self._path:
            step = self._begin(chain, stage)
            if settled.get(stage) == step.text:
                step.note = "unchanged since this stage last ran"
            elif (kinds := _kinds_needed(stage, chain)) and (
                _untouched(chain) or not self._selector.is_settled(chain.passage.source, step.text)
            ):
                yield from self._rewrite(chain, step, kinds, tries=1 if stage in settled else 2)
            else:
                step.note = "nothing for the model to do"
            settled[stage] = step.text

    def _begin(self, chain: Chain, stage: str) -> Step:
        step, source = chain.begin(stage), chain.passage.source
        edited = self._edited(stage, source, step.text)
        if edited != step.text.strip() and not rule_problems(source, edited):
            step.text = edited
        return step

    def _edited(self, stage: str, source: str, text: str) -> str:
        """The text after the edits by rule, and without the asides that the selector would not keep."""
        text = by_rule(stage, text)
        for aside in _ASIDE.findall(text):
            text = max(text, text.replace(aside, "", 1), key=lambda choice: self._selector.value(source, choice))
        return text

    def _doubts(self, source: str, text: str, judgement: Judgement) -> tuple[str, ...]:
        gone = len(content_stems(self._edited(AUTO, source, source)) - content_stems(text))
        allowed = max(_LEAST_RISK, _MOST_RISK * _FOR_EACH_WORD**gone)
        return tuple(Fault.UNSUPPORTED.at(each.text) for each in judgement.sentences if each.risk > allowed)

    def _rewrite(self, chain: Chain, step: Step, kinds: Sequence[str], tries: int) -> Rounds:
        for retry in (False, True)[:tries]:
            requests = [self.request(kind, step.text, chain.passage, retry) for kind in kinds]
            if not all(map(self._model.fits, requests)):
                step.attempts.append(Verdict("", (TOO_LONG_TO_READ,)))
                return
            verdicts = yield requests
            step.attempts += verdicts
            if accepted := next((verdict for verdict in verdicts if not verdict.problems), None):
                step.text = accepted.text
                return
            if all(verdict.problems == (NO_BETTER,) for verdict in verdicts) and not _untouched(chain):
                return
            kinds = [_RETRY_PROMPTS[step.stage]]

    def check(self, answers: Sequence[Answer]) -> list[Verdict]:
        """Screen every candidate cheaply. Then the model reads each chain's best, its next best, and so on."""
        verdicts = [self._screened(answer) for answer in answers]
        ranked: dict[int, list[int]] = defaultdict(list)
        for position in sorted(range(len(answers)), key=lambda position: -verdicts[position].score):
            if not verdicts[position].problems:
                ranked[id(answers[position].chain)].append(position)
        queues = list(ranked.values())
        while queues := [queue for queue in queues if queue]:
            best = [queue.pop(0) for queue in queues]
            pairs = [(answers[position].chain.passage.source, verdicts[position].text) for position in best]
            for queue, position, pair, judgement in zip(queues, best, pairs, self._check.judge(pairs), strict=True):
                problems = judgement.problems or self._doubts(*pair, judgement)
                verdicts[position] = replace(verdicts[position], problems=problems)
                while queue and not problems:
                    passed_over = queue.pop()
                    verdicts[passed_over] = replace(verdicts[passed_over], problems=(OUTRANKED,))
        return verdicts

    def _screened(self, answer: Answer) -> Verdict:
        source = answer.chain.passage.source
        verdict = filtered(source, answer.reply)
        if verdict.problems:
            return verdict
        verdict = Verdict(without_idle_edits(answer.chain.text, verdict.text))
        shown = "\n".join(message.content for message in answer.request.messages[:-1])
        gain = self._selector.value(source, verdict.text) - self._selector.value(source, answer.chain.text)
        problems = rule_problems(source, verdict.text, shown) or _fragments(answer.chain.text, verdict.text)
        problems = problems or (() if gain > 0 else (NO_BETTER,))
        return Verdict(verdict.text, problems, round(gain, 2))


def _untouched(chain: Chain) -> bool:
    return chain.text == chain.passage.source and len(chain.text.split()) > 3


def _kinds_needed(stage: str, chain: Chain) -> list[str]:
    """The prompts that are worth trying."""
    splits, rewords = needs("s", chain.text), needs("l", chain.text) or _untouched(chain)
    wanted = {"s": {"s": splits}, "l": {"l": rewords}, AUTO: {"plain": splits or rewords, "s": splits}}
    return [kind for kind, needed in wanted[stage].items() if needed]


def _fragments(before: str, text: str) -> tuple[str, ...]:
    return tuple(f"{FRAGMENT}: {sentence}" for sentence in split_sentences(text) if is_fragment(sentence, before))


def _context(passage: Passage, text: str) -> str:
    """What helps to read the text: the query, what its first word points to, and what its abbreviations mean."""
    notes = [passage.query.strip()]
    if refers_back(text):
        notes.append(without_statistics(passage.before))
    defined = definitions(f"{passage.before} {passage.after}")
    notes += [f"{short} is {long}" for short, long in defined.items() if short in text and long not in text]
    kept = [" ".join(note.split()).rstrip(".") for note in notes if 0 < len(note) <= _LONGEST_CONTEXT]
    return f"[Context: {'. '.join(kept)}]\n" if kept else ""
