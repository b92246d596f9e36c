"""Whether an edit is easy, grammatical and true: rules, a small language model, and Task 3's check."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from aoa_translation.default.edits import Candidate, Edit
from aoa_translation.default.fluency import Fluency
from aoa_translation.default.rules import broken_rules
from aoa_translation.reader import Reader
from evaluation.faithfulness import FaithfulnessCheck
from inference.linear import Linear
from inference.search import Verdict

# A logistic regression on 1,046 model-labelled edits of sentences from ASSET valid's last 1,000.
FIT = Linear(
    {"phrase": 0.17, "what follows": 0.24, "support": 0.32, "rank": -0.56, "extra words": 0.47, "table": 0.89}, -0.12
)
_WORDS_AROUND = 8
Choice = tuple[str, Sequence[Candidate]]  # a sentence as it first was, and the candidates for its next edit


class EditJudge:
    def __init__(self, reader: Reader, *, strict: bool = True, cache: bool = True) -> None:
        self._reader, self._strict = reader, strict
        self._fluency, self._check = Fluency(cache=cache), FaithfulnessCheck(cache=cache)
        self._evidence: dict[Edit, tuple[dict[str, float], list[str]]] = {}

    def describe(self) -> dict[str, Any]:
        return {"fluency": self._fluency.describe(), **self._check.describe()}

    def forget(self) -> None:
        self._evidence.clear()

    def rate(self, choices: Sequence[Choice], least_fit: float) -> list[list[Verdict]]:
        """A verdict for each candidate. Its score, the fit, is about the chance that the edit is good."""
        self._examine([candidate.edit for _, candidates in choices for candidate in candidates])
        verdicts = [[self._verdict(candidate, least_fit) for candidate in candidates] for _, candidates in choices]
        # Only each winner is held against the whole first sentence, and gives way to the next if it fails.
        unsettled = list(range(len(choices)))
        while winners := [(at, place) for at in unsettled if (place := _best(verdicts[at])) is not None]:
            judgements = self._check.judge([(choices[at][0], verdicts[at][place].text) for at, place in winners])
            unsettled = []
            for (at, place), judgement in zip(winners, judgements, strict=True):
                if judgement.problems:
                    verdicts[at][place] = Verdict(verdicts[at][place].text, judgement.problems)
                    unsettled.append(at)
        return verdicts

    def _examine(self, edits: list[Edit]) -> None:
        new = [edit for edit in dict.fromkeys(edits) if edit not in self._evidence]
        self._evidence |= {edit: ({}, list(broken_rules(edit, self._reader, self._strict))) for edit in new}
        if not (new := [edit for edit in new if not self._evidence[edit][1]]):
            return
        places = [
            (edit.narrowed(12).left, text, edit.narrowed(6).right) for edit in new for text in (edit.old, edit.new)
        ]
        fluency = self._fluency.log_probabilities(places)
        # The NLI model notices one word more readily, and sooner, in a short stretch.
        near = [edit.narrowed(_WORDS_AROUND) for edit in new]
        found = self._check.evidence([(edit.before, [edit.after]) for edit in near])
        for edit, (phrase, follows), [evidence] in zip(new, fluency[1::2] - fluency[::2], found, strict=True):
            features = {
                "phrase": float(np.clip(phrase, -12, 2)),
                "what follows": float(np.clip(follows, -10, 3)),
                "support": evidence.support,
                "extra words": min(3, len(edit.new.split()) - len(edit.old.split())),
            }
            self._evidence[edit] = (features, evidence.problems)

    def _verdict(self, candidate: Candidate, least_fit: float) -> Verdict:
        features, problems = self._evidence[candidate.edit]
        if problems:
            return Verdict(candidate.edit.after, tuple(problems))
        fit = FIT.probability(features | {"rank": min(candidate.rank, 3), "table": candidate.from_table})
        doubt = "meaning in doubt" if features["support"] < 2 else "reads badly"
        return Verdict(candidate.edit.after, () if fit >= least_fit else (f"{doubt}: fit {fit:.2f}",), fit)


def _best(verdicts: list[Verdict]) -> int | None:
    accepted = (place for place, verdict in enumerate(verdicts) if not verdict.problems)
    return max(accepted, key=lambda place: verdicts[place].score, default=None)
