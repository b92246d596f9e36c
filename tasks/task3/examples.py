"""Examples for the prompt, picked from the user's training pairs."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from evaluation.faithfulness.rules import rule_problems
from evaluation.faithfulness.sentences import split_sentences
from evaluation.faithfulness.statistics import without_statistics
from evaluation.faithfulness.words import content_stems, share_found, words
from inference import Message
from submissions import InputError
from submissions.tables import Source
from tasks.task3.reading import training_pairs

_SHOWN = 2
_LONGEST = 400


class ExamplePool:
    def __init__(self, files: Sequence[Source]) -> None:
        pairs = [(without_statistics(source), references[0]) for source, references in training_pairs(files)]
        self._pairs = [pair for pair in pairs if _teaches_well(*pair)]
        if not self._pairs:
            raise InputError(f"--examples: no pair is a faithful rewrite of a sentence of up to {_LONGEST} characters")
        self._splits = [len(split_sentences(new)) > len(split_sentences(old)) for old, new in self._pairs]
        self._having: dict[str, list[int]] = defaultdict(list)
        for position, (source, _) in enumerate(self._pairs):
            for stem in content_stems(source):
                self._having[stem].append(position)

    def turns(self, stage: str, source: str) -> list[Message]:
        """The pairs of this stage's kind that share most rare words with the source. Never the source's own."""
        likeness: Counter[int] = Counter()
        for stem in sorted(content_stems(source) & self._having.keys()):
            rarity = math.log(1 + len(self._pairs) / len(self._having[stem]))
            likeness.update(dict.fromkeys(self._having[stem], round(100 * rarity)))
        own = words(without_statistics(source))
        turns: list[Message] = []
        for position, _ in likeness.most_common():
            old, new = self._pairs[position]
            if stage != ("l" if self._splits[position] else "s") and words(old) != own:
                turns += [Message("user", old), Message("assistant", new)]
                if len(turns) == 2 * _SHOWN:
                    break
        return turns


def _teaches_well(source: str, reference: str) -> bool:
    """Training pairs are often aligned by machine, and a reference that adds facts would teach the model to."""
    return (
        len(source) <= _LONGEST
        and words(source) != words(reference)
        and 0.4 <= len(reference) / max(1, len(source)) <= 1.2
        and share_found(reference, source) >= 0.5
        and not rule_problems(source, reference)
    )
