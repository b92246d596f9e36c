"""What the check says of an output."""

from dataclasses import dataclass
from enum import StrEnum


class Fault(StrEnum):
    EMPTY = "no words"
    PROMPT = "text from the prompt"
    CHATTER = "chatter"
    REFUSAL = "refusal"
    REPETITION = "repetition"
    NUMBER = "number not in the source"
    NAME = "name not in the source"
    NEGATION = "negation changed"
    DIRECTION = "direction changed"
    HEDGE = "hedge dropped"
    UNSUPPORTED = "not supported by the source"
    MAIN_POINT = "main point lost"

    def at(self, evidence: str) -> str:
        return f"{self}: {evidence}"


def kind_of(problem: str) -> str:
    """A problem without the words that show it."""
    return problem.partition(":")[0]


@dataclass(frozen=True)
class SentenceJudgement:
    text: str
    problems: tuple[str, ...]
    risk: float  # from 0 to 1: how likely it is to say something that the source does not


@dataclass(frozen=True)
class Judgement:
    problems: tuple[str, ...]  # those of its sentences and of the whole; none if the output is faithful
    sentences: tuple[SentenceJudgement, ...]
    risk: float
    meaning: float  # from 0 to 1: how much of the meaning people would say is kept
