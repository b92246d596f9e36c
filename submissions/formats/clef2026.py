"""SimpleText 2026: sentences gain a language, and Task 2 gives each sentence of an output a label."""

from dataclasses import replace

from submissions.formats import clef2025
from submissions.formats.declaration import RUN_ID, Field, Format, Layout

_LANGUAGE = Field("language")

SENTENCES = replace(
    clef2025.SENTENCES,
    name="2026-1.1",
    input=replace(clef2025.SENTENCES.input, fields=(*clef2025.SENTENCES.input.fields, _LANGUAGE)),
    run=replace(clef2025.SENTENCES.run, fields=(*clef2025.SENTENCES.run.fields, replace(_LANGUAGE, need="to submit"))),
)


def _labelling(task: str, title: str, *errors: str) -> Format:
    identifier, labels = Field("id", "id"), Field("labels", "labels", choices=("None", *errors))
    return Format(
        name=f"2026-{task}",
        title=f"Task {task}, {title}",
        track="detection",
        input=Layout((identifier, Field("source"), Field("sentences", "texts")), key=("id",)),
        gold=Layout((identifier, labels), key=("id",)),
        run=Layout((identifier, labels, RUN_ID), key=("id",)),
        item=("id",),
        source="source",
        output="labels",
        reference="labels",
    )


OVERGENERATION = _labelling("2.1", "overgeneration", "Overgeneration")
OVERGENERATION_KINDS = _labelling(
    "2.2",
    "kinds of overgeneration",
    "LEAKED_INSTRUCTIONS",
    "UNGROUNDED_INJECTION",
    "GENERATION_FAILURE",
    "REPETITIVE_CONTENT",
    "GROUNDED_OVERGENERATION",
)

FORMATS = (SENTENCES, OVERGENERATION, OVERGENERATION_KINDS)
