"""The age-of-acquisition track. The format is this project's own."""

from submissions.formats.declaration import RUN_ID, Field, Format, Layout

_ID = Field("id", "id")
_TEXTS = (Field("source", need="never"), Field("translation", need="never", aliases=("hypothesis",)))

AOA = Format(
    name="aoa",
    title="Translations for children",
    track="aoa",
    input=Layout((_ID, *_TEXTS), key=("id",), any_of=("source", "translation")),
    gold=Layout((_ID, Field("references", "texts", aliases=("reference",))), key=("id",)),
    run=Layout((_ID, *_TEXTS, RUN_ID, Field("simplified")), key=("id",)),
    item=("id",),
    source="translation",
    output="simplified",
    reference="references",
    copies_input=True,
)

FORMATS = (AOA,)
