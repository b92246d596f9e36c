"""The faithfulness check as a system for SimpleText's spurious-sentence tasks of 2025 and 2026."""

from collections import defaultdict
from typing import TYPE_CHECKING

from evaluation.faithfulness import FaithfulnessCheck, Fault, SentenceJudgement
from evaluation.faithfulness.judgement import kind_of
from evaluation.faithfulness.words import share_found
from submissions import Dataset, Format, InputError, get_format, load_input
from submissions.errors import quoted
from submissions.tables import Source
from tasks.task3.reading import read_input

if TYPE_CHECKING:
    import pandas as pd

FORMATS = ("2025-2.1", "2026-2.1")
_KINDS: dict[str, str] = {
    Fault.PROMPT: "LEAKED_INSTRUCTIONS",
    Fault.CHATTER: "LEAKED_INSTRUCTIONS",
    Fault.EMPTY: "GENERATION_FAILURE",
    Fault.REFUSAL: "GENERATION_FAILURE",
    Fault.REPETITION: "REPETITIVE_CONTENT",
}


def run_format(data: Dataset, subtask: str) -> Format:
    if data.format.name == "2025-2.1" and subtask != "2.1":
        raise InputError(f"{data.name}: only the 2026 input has a subtask {subtask}")
    return get_format(f"{data.format.name.partition('-')[0]}-{subtask}")


def detect(
    input: Source | Dataset,
    abstracts: Source | None = None,
    *,
    subtask: str = "2.1",
    check: FaithfulnessCheck | None = None,
    run_id: str = "toolkit_task2_check",
) -> "pd.DataFrame":
    """The run. The 2025 input needs its `abstracts`. A column `problems` says why each sentence was flagged."""
    data, check = load_input(input, FORMATS), check or FaithfulnessCheck()
    frame = data.frame.assign(run_id=run_id)
    if run_format(data, subtask).name == "2025-2.1":
        judged = _judge_rows(data, abstracts, check)
        return frame.assign(
            is_spurious=[bool(sentence.problems) for sentence in judged],
            score=[round(sentence.risk, 6) for sentence in judged],
            problems=[list(sentence.problems) for sentence in judged],
        )
    outputs = check.judge_sentences(list(zip(frame["source"], frame["sentences"], strict=True)))
    return frame.assign(
        labels=[
            [_label(source, sentence, subtask) for sentence in output]
            for source, output in zip(frame["source"], outputs, strict=True)
        ],
        problems=[[problem for sentence in output for problem in sentence.problems] for output in outputs],
    )


def _judge_rows(data: Dataset, abstracts: Source | None, check: FaithfulnessCheck) -> list[SentenceJudgement]:
    if abstracts is None:
        raise InputError(f"{data.name}: these sentences need their abstracts; give them with --abstracts")
    sources, columns = read_input(abstracts), data.table.columns
    texts = dict(zip(sources.ids, sources.table.columns[sources.format.source], strict=True))
    outputs: dict[tuple[str, str], list[int]] = defaultdict(list)  # together, so that repetition shows
    for row, key in enumerate(zip(columns["abs_id"], columns["gen_id"], strict=True)):
        if key[0] not in texts:
            raise data.table.error(row, f"abs_id {quoted(key[0])} is not in {sources.name}")
        outputs[key].append(row)
    cases = [(texts[abstract], [columns["sentence"][row] for row in rows]) for (abstract, _), rows in outputs.items()]
    by_row: dict[int, SentenceJudgement] = {}
    for rows, judged in zip(outputs.values(), check.judge_sentences(cases), strict=True):
        by_row.update(zip(rows, judged, strict=True))
    return [by_row[row] for row in range(len(data))]


def _label(source: str, sentence: SentenceJudgement, subtask: str) -> str:
    if not sentence.problems or subtask == "2.1":
        return "Overgeneration" if sentence.problems else "None"
    grounded = share_found(sentence.text, source) >= 0.5
    return _KINDS.get(kind_of(sentence.problems[0]), "GROUNDED_OVERGENERATION" if grounded else "UNGROUNDED_INJECTION")
