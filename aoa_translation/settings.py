"""What a user can choose about a run. This file is light enough for `--help`."""

from dataclasses import dataclass
from pathlib import Path

from submissions.errors import InputError

PAPER_MODEL = "rinna/bilingual-gpt-neox-4b-instruction-sft"
LOOPS = ("paper", "multi-word", "no-source", "no-word", "no-source-no-word")
BEAMS = {"constrained-6": 6, "constrained-20": 20}
POST_EDITORS = ("post-editor", "post-editor-no-source")
METHODS = ("default", *LOOPS, "direct", *BEAMS, *POST_EDITORS, "simplifier")
NEED_A_SOURCE = ("direct", *BEAMS, "post-editor")
MAX_ROUNDS = 5
LOOKUPS = ("paper", "strict")


@dataclass(frozen=True)
class Settings:
    method: str = "default"
    rounds: int = MAX_ROUNDS
    lookup: str | None = None
    """`strict` or `paper`. Without it, the default method is strict and the others are as in the paper."""
    translator: str | None = None
    """A translation model, for the first translation and constrained search. Without one, the LLM translates."""
    source_language: str | None = None
    post_editor: str | None = None
    post_editor_no_source: str | None = None
    simplifier: str | None = None
    """A sequence-to-sequence checkpoint. Without one, the simplifier is Task 3's default."""
    simplifier_prefix: str = ""
    least_fit: float = 0.4
    """The default method makes no edit whose fit, from 0 to 1, is lower."""
    explain: bool = False
    prompts: Path | None = None
    seed: int = 0
    cache: bool = True

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"unknown method {self.method!r}: choose from {', '.join(METHODS)}")
        if self.lookup not in (None, *LOOKUPS):
            raise InputError(f"unknown look-up {self.lookup!r}: choose from {', '.join(LOOKUPS)}")
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise InputError(f"rounds must be from 1 to {MAX_ROUNDS}")

    def lacks(self) -> str | None:
        """The option that the method needs and was not given."""
        needed = "translator" if self.method in BEAMS else self.method if self.method in POST_EDITORS else None
        return f"--{needed}" if needed and not getattr(self, needed.replace("-", "_")) else None

    @property
    def run_id(self) -> str:
        return f"toolkit_aoa_{self.method}"

    @property
    def strict(self) -> bool:
        """Whether an unlisted word can be hard."""
        return self.lookup == "strict" if self.lookup else self.method == "default"


@dataclass(frozen=True)
class Training:
    """The defaults are the paper's."""

    method: str = "paper"
    """A loop, for which a LoRA adapter is trained; or a post-editor, whose every weight is."""
    epochs: int = 10
    batch_size: int = 16
    learning_rate: float | None = None
    """Without one, the paper's 1e-5 for an adapter and 3e-4 for a post-editor."""
    rank: int = 16
    alpha: int = 32
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in (*LOOPS, *POST_EDITORS):
            raise InputError(f"{self.method!r} cannot be trained: choose from {', '.join((*LOOPS, *POST_EDITORS))}")

    @property
    def initial_rate(self) -> float:
        return self.learning_rate or (1e-5 if self.method in LOOPS else 3e-4)
