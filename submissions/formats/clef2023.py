"""SimpleText 2023, where it differs from 2024: Task 2 rates terms from 0 to 2."""

from dataclasses import replace

from submissions.formats.clef2024 import CONTEXT, DEFINITION, SNT_ID, SOURCE_SNT, TERM, TERMS
from submissions.formats.declaration import MANUAL, RUN_ID, Field, Layout

_RATED_TERM = (SNT_ID, TERM, Field("difficulty", "integer", bounds=(0, 2), sparse=True), DEFINITION)

TERMS_2023 = replace(
    TERMS,
    name="2023-2",
    same_as=("2023-2.1", "2023-2.2"),
    title="Task 2, difficult terms and their definitions",
    input=Layout((*CONTEXT, SNT_ID, SOURCE_SNT), key=("snt_id",)),
    gold=replace(TERMS.gold, fields=_RATED_TERM),
    run=replace(TERMS.run, fields=(RUN_ID, MANUAL, *_RATED_TERM)),
    confirmed=True,
)

FORMATS = (TERMS_2023,)
