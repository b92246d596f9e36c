"""From an input to a run: the functions behind `python -m tasks.task3`."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evaluation.faithfulness import FaithfulnessCheck
from evaluation.faithfulness.judgement import kind_of
from inference import Generator, LanguageModel
from inference.language_model import PHI_3
from submissions import Dataset, RunWriter
from submissions.tables import Source
from tasks.task3.chain import Chain, Passage, run_chains
from tasks.task3.documents import run_documents
from tasks.task3.faithful import OUTRANKED, FaithfulRecipe
from tasks.task3.paper import PaperRecipe
from tasks.task3.reading import holds_documents, passages, read_input
from tasks.task3.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)
# Rows that are in memory at once. A killed run gets the finished ones back from the cache.
_SENTENCES_AT_ONCE, _DOCUMENTS_AT_ONCE = 2048, 128


class Simplifier:
    """A recipe with its models."""

    def __init__(self, settings: Settings, model: Generator | None, check: FaithfulnessCheck | None = None) -> None:
        self.settings = settings
        self.model = model or LanguageModel(PHI_3 if settings.recipe == "paper" else None)
        self.recipe: PaperRecipe | FaithfulRecipe
        if settings.recipe == "paper":
            self.recipe = PaperRecipe(self.model, settings)
        else:
            check = check or FaithfulnessCheck(cache=getattr(self.model, "cache", True))
            self.recipe = FaithfulRecipe(self.model, settings, check)

    def run(self, batch: Sequence[Passage], documents: bool) -> list[Chain]:
        if isinstance(self.recipe, FaithfulRecipe):
            return run_documents(batch, self.recipe, self.model, may_drop=documents)
        return run_chains(batch, self.recipe, self.model)

    def chunks(self, data: Dataset) -> Iterator[list[Chain]]:
        documents, waiting = holds_documents(data), passages(data)
        while batch := list(islice(waiting, _DOCUMENTS_AT_ONCE if documents else _SENTENCES_AT_ONCE)):
            yield self.run(batch, documents)

    def describe(self) -> dict[str, Any]:
        settings = self.settings
        chosen = {"recipe": settings.recipe, "path": settings.stages, "seed": settings.seed}
        chosen["examples"] = [
            Path(file).name if isinstance(file, str | Path) else "frame" for file in settings.examples
        ]
        prompts = {name: prompt.text for name, prompt in self.recipe.prompts.items()}
        extras = self.recipe.describe() if isinstance(self.recipe, FaithfulRecipe) else {}
        return {"system": "task3", **self.model.describe(), "settings": chosen, "prompts": prompts, **extras}


@dataclass
class Summary:
    items: int = 0
    unchanged: int = 0
    rejections: Counter[str] = field(default_factory=Counter)

    def add(self, chain: Chain) -> None:
        self.items += 1
        self.unchanged += chain.text.split() == chain.passage.source.split()
        attempts = (attempt for step in chain.steps for attempt in step.attempts if attempt.problems)
        self.rejections.update(kind_of(each.problems[0]) for each in attempts if each.problems[0] != OUTRANKED)

    def __str__(self) -> str:
        reasons = "".join(f"\n{count:8,}  {reason}" for reason, count in self.rejections.most_common())
        return f"{self.items:,} items, {self.unchanged:,} unchanged. Rejected rewrites:{reasons or ' none'}"


def trace_entry(identifier: str, chain: Chain) -> dict[str, Any]:
    steps = [{name: value for name, value in asdict(step).items() if name != "note" or value} for step in chain.steps]
    return {"id": identifier, "steps": steps}


def write_simplified(data: Dataset, simplifier: Simplifier, output: Path, run_id: str) -> Summary:
    """Write the run with its manifest and trace, a chunk at a time."""
    summary = Summary()
    inputs = [*simplifier.settings.examples, simplifier.settings.selector]
    with RunWriter(output, data.format, run_id, input=data, keep=inputs) as writer:
        writer.manifest |= simplifier.describe()
        for chains in simplifier.chunks(data):
            rows = range(summary.items, summary.items + len(chains))
            frame = data.table.take(rows).to_frame().assign(**{data.format.output: [chain.text for chain in chains]})
            writer.write(frame, map(trace_entry, data.ids[rows.start : rows.stop], chains))
            for chain in chains:
                summary.add(chain)
            if summary.items < len(data):
                log.info("%s of %s items done", f"{summary.items:,}", f"{len(data):,}")
        writer.manifest["summary"] = vars(summary)
    return summary


def simplify(
    input: Source | Dataset,
    path: str | None = None,
    *,
    model: Generator | None = None,
    check: FaithfulnessCheck | None = None,
    run_id: str | None = None,
    **settings: Any,
) -> "pd.DataFrame":
    """The run, as the input's rows with their simplified text and their `steps`. Keywords are those of `Settings`."""
    data, simplifier = read_input(input), Simplifier(Settings(path, **settings), model, check)
    chains = [chain for chunk in simplifier.chunks(data) for chain in chunk]
    return data.frame.assign(
        run_id=run_id or default_run_id(data, simplifier.settings),
        manual=0,
        **{data.format.output: [chain.text for chain in chains]},
        steps=[trace_entry("", chain)["steps"] for chain in chains],
    )


def simplify_texts(
    texts: Sequence[str],
    model: Generator | None = None,
    path: str | None = None,
    *,
    check: FaithfulnessCheck | None = None,
    **settings: Any,
) -> list[str]:
    """Simplify each text. No sentence is dropped."""
    simplifier = Simplifier(Settings(path, **settings), model, check)
    return [chain.text for chain in simplifier.run([Passage(text) for text in texts], documents=False)]


def default_run_id(data: Dataset, settings: Settings) -> str:
    name = f"paper-{settings.stages}" if settings.recipe == "paper" else settings.stages
    return f"toolkit_task{data.format.name.partition('-')[2]}_{name}"
