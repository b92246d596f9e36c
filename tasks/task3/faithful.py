"""The default recipe: a rewrite stands only if it is faithful to the original source and does better."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evaluation.faithfulness import FaithfulnessCheck
from evaluation.faithfulness.abbreviations import definitions
from evaluation.faithfulness.rules import rule_problems
from evaluation.faithfulness.sentences import refers_back
from evaluation.faithfulness.statistics import without_statistics
from inference import Generator, Request
from inference.search import Verdict
from inference.storage import fingerprint
from tasks.task3.chain import Answer, Chain, Passage, Rounds, Step
from tasks.task3.difficulty import needs
from tasks.task3.examples import ExamplePool
from tasks.task3.filters import TOO_LONG_TO_READ, filtered
from tasks.task3.plain_words import with_plain_words
from tasks.task3.selector import Selector
from tasks.task3.settings import AUTO, Settings

OUTRANKED = "outranked"  # by a candidate that passed the check, so it was not checked itself
NO_BETTER = "no better than the text before"
AUTO_PROMPTS = ("sl", "plain")
_RETRY_TEMPERATURE = 0.7
_MOST_RISK = 0.2  # stricter than when judging a run: a rejected rewrite costs little, and a false one a lot
_LONGEST_CONTEXT = 300  # characters


def by_rule(stage: str, text: str) -> str:
    """The edits that need no model."""
    text = without_statistics(text)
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
        """A retry goes another way: it samples, and it leaves out the context and the user's examples."""
        *lead, last = self.prompts[kind].messages(text=text, context="" if retry else _context(passage, text))
        if self._examples and not retry:
            lead += self._examples.turns(kind, passage.source)
        request = Request((*lead, last), len(text.encode()) // 3 + 24, stop=("\n",))
        if retry:
            return replace(request, temperature=_RETRY_TEMPERATURE, seed=int(fingerprint(self._seed, text)[:7], 16))
        return request

    def rounds(self, chain: Chain) -> Rounds:
        if self._path == AUTO:
            step = self._begin(chain, AUTO)
            kinds = _kinds_needed(chain)
            step.note = f"tried {', '.join(kinds)}" if kinds else "nothing to do"
            yield from self._rewrite(chain, step, kinds)
            return
        settled: dict[str, str] = {}  # for each stage, the text that it last left
        for stage in self._path:
            step = self._begin(chain, stage)
            if settled.get(stage) == step.text:
                step.note = "unchanged since this stage last ran"
            elif needs(stage, step.text) or (stage == "l" and _untouched(chain)):
                yield from self._rewrite(chain, step, [stage])
            else:
                step.note = "nothing to do"
            settled[stage] = step.text

    def _begin(self, chain: Chain, stage: str) -> Step:
        step, source = chain.begin(stage), chain.passage.source
        edited = by_rule(stage, step.text)
        if edited != step.text.strip() and not rule_problems(source, edited):
            step.text = edited
        return step

    def _rewrite(self, chain: Chain, step: Step, kinds: Sequence[str]) -> Rounds:
        for retry in (False, True):
            requests = [self.request(kind, step.text, chain.passage, retry) for kind in kinds]
            if not all(map(self._model.fits, requests)):
                step.attempts.append(Verdict("", (TOO_LONG_TO_READ,)))
                return
            verdicts = (yield requests) if requests else []
            step.attempts += verdicts
            if accepted := next((verdict for verdict in verdicts if not verdict.problems), None):
                step.text = accepted.text
                return
            kinds = [kind for kind, verdict in zip(kinds, verdicts, strict=True) if verdict.problems != (NO_BETTER,)][
                :1
            ]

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
            judgements = self._check.judge(pairs, most_risk=_MOST_RISK)
            for queue, position, judgement in zip(queues, best, judgements, strict=True):
                verdicts[position] = replace(verdicts[position], problems=judgement.problems)
                while queue and not judgement.problems:
                    passed_over = queue.pop()
                    verdicts[passed_over] = replace(verdicts[passed_over], problems=(OUTRANKED,))
        return verdicts

    def _screened(self, answer: Answer) -> Verdict:
        source = answer.chain.passage.source
        verdict = filtered(source, answer.reply)
        if verdict.problems:
            return verdict
        shown = "\n".join(message.content for message in answer.request.messages[:-1])
        gain = self._selector.value(source, verdict.text) - self._selector.value(source, answer.chain.text)
        problems = rule_problems(source, verdict.text, shown) or (() if gain > 0 else (NO_BETTER,))
        return Verdict(verdict.text, problems, round(gain, 2))


def _untouched(chain: Chain) -> bool:
    return chain.text == chain.passage.source and len(chain.text.split()) > 3


def _kinds_needed(chain: Chain) -> list[str]:
    """The prompts worth trying. `sl` splits and rewords at once, and `plain` is a lighter edit."""
    if needs("s", chain.text) or needs("l", chain.text):
        return list(AUTO_PROMPTS)
    return ["plain"] if _untouched(chain) else []


def _context(passage: Passage, text: str) -> str:
    """What helps to read the text: the query, what its first word points to, and what its abbreviations mean."""
    notes = [passage.query.strip()]
    if refers_back(text):
        notes.append(without_statistics(passage.before))
    defined = definitions(f"{passage.before} {passage.after}")
    notes += [f"{short} is {long}" for short, long in defined.items() if short in text and long not in text]
    kept = [" ".join(note.split()).rstrip(".") for note in notes if 0 < len(note) <= _LONGEST_CONTEXT]
    return f"[Context: {'. '.join(kept)}]\n" if kept else ""
