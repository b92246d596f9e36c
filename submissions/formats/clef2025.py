"""SimpleText 2025: simplification became Task 1, and Task 2 finds spurious sentences."""

from dataclasses import replace

from submissions.formats.declaration import RUN_ID, Field, Format, Layout
from submissions.tables.json_rows import KEY_COLUMN

PAIR_ID = Field("pair_id", "id")
COMPLEX = Field("complex")
PREDICTION = Field("prediction")
SIMPLE = Field("simple", "sentences", aliases=("simple_auto",))
_PLACE = (PAIR_ID, Field("para_id", "integer"), Field("sent_id", "integer"))
_SENTENCE_KEY = ("pair_id", "para_id", "sent_id")

DOCUMENTS = Format(
    name="2025-1.2",
    same_as=("2026-1.2",),
    title="Task 1.2, simplified documents",
    track="simplification",
    input=Layout((PAIR_ID, Field("source", need="never"), COMPLEX), key=("pair_id",)),
    gold=Layout(
        (replace(PAIR_ID, aliases=(KEY_COLUMN,)), Field("simple_auto", "sentences", aliases=("simple",))),
        key=("pair_id",),
    ),
    run=Layout((PAIR_ID, PREDICTION, RUN_ID), key=("pair_id",)),
    item=("pair_id",),
    source="complex",
    output="prediction",
    reference="simple_auto",
)

SENTENCES = Format(
    name="2025-1.1",
    title="Task 1.1, simplified sentences",
    track="simplification",
    input=Layout((*_PLACE, COMPLEX), key=_SENTENCE_KEY),
    gold=Layout((*_PLACE, SIMPLE), key=_SENTENCE_KEY),
    run=Layout((*_PLACE, replace(COMPLEX, need="to submit"), PREDICTION, RUN_ID), key=_SENTENCE_KEY),
    item=_SENTENCE_KEY,
    source="complex",
    output="prediction",
    reference="simple",
    copies_input=True,
    documents=DOCUMENTS.name,
    empty_means_deleted=True,
)

_GENERATED = (Field("abs_id", "id"), Field("sentence"), Field("gen_id", "id"))
_GENERATED_KEY = ("abs_id", "gen_id", "sentence")
_IS_SPURIOUS = Field("is_spurious", "flag")

SPURIOUS_SENTENCES = Format(
    name="2025-2.1",
    title="Task 2.1, spurious sentences",
    track="detection",
    input=Layout(_GENERATED, key=_GENERATED_KEY, repeats=True),
    gold=Layout((*_GENERATED, _IS_SPURIOUS), key=_GENERATED_KEY),
    run=Layout((*_GENERATED, _IS_SPURIOUS, Field("score", "number", "never"), RUN_ID), _GENERATED_KEY, repeats=True),
    item=_GENERATED_KEY,
    source="sentence",
    output="is_spurious",
    reference="is_spurious",
    copies_input=True,
    confirmed=False,
)

FORMATS = (SENTENCES, DOCUMENTS, SPURIOUS_SENTENCES)
