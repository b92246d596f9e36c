"""SimpleText 2024. Its Tasks 1 and 3 have the shapes of 2023."""

from dataclasses import replace

from submissions.formats.declaration import MANUAL, RUN_ID, Field, Format, Layout

QUERY_ID = Field("query_id", "id", aliases=("qid",))
DOC_ID = Field("doc_id", "id", aliases=("docno",), numeric=True)
SNT_ID = Field("snt_id", "id")
SOURCE_SNT = Field("source_snt", aliases=("snt_source",))
TERM = Field("term")
DEFINITION = Field("definition", need="never")
DOCUMENT = Field("doc_id", "id", "never")
CONTEXT = (Field("query_id", "id", "never"), Field("query_text", need="never"), DOCUMENT)
DIFFICULTY = Field("difficulty", "label", choices=("e", "m", "d"))

RETRIEVAL = Format(
    name="2024-1",
    same_as=("2023-1",),
    title="Task 1, passage retrieval",
    track="retrieval",
    input=Layout(
        (
            Field("topic_id", "id", "never"),
            Field("topic_text", need="never"),
            Field("topic_url", need="never"),
            QUERY_ID,
            Field("query_text", aliases=("query",)),
        ),
        key=("query_id",),
    ),
    gold=Layout(
        (QUERY_ID, DOC_ID, Field("grade", "integer", aliases=("relevance", "rel", "label", "qrel"))),
        key=("query_id", "doc_id"),
        repeats=True,
    ),
    run=Layout(
        (
            RUN_ID,
            MANUAL,
            Field("topic_id", "id", "to submit"),
            QUERY_ID,
            DOC_ID,
            Field("rel_score", "number", aliases=("score",), bounds=(0, 1)),
            Field("comb_score", "number", "to submit", bounds=(0, 1)),
            Field("passage", need="to submit"),
        ),
        key=("query_id", "doc_id"),
    ),
    item=("query_id",),
    source="query_text",
    output="passage",
    reference="grade",
    allows_tsv=True,
    max_rows_per_item=100,
    max_tokens_per_item=1000,
)

TERMS = Format(
    name="2024-2.1",
    title="Task 2.1, difficult terms",
    track="terms",
    input=Layout((DOCUMENT, SNT_ID, SOURCE_SNT), key=("snt_id",)),
    gold=Layout(
        (SNT_ID, TERM, replace(DIFFICULTY, need="never"), Field("exp_id", "id", "never"), DEFINITION),
        key=("snt_id", "term"),
        repeats=True,
    ),
    run=Layout((RUN_ID, MANUAL, SNT_ID, TERM, DIFFICULTY), key=("snt_id", "term")),
    item=("snt_id",),
    source="source_snt",
    output="term",
    reference="term",
    allows_tsv=True,
    max_rows_per_item=5,
    confirmed=False,
)

EXPLAINED_TERMS = replace(
    TERMS,
    name="2024-2.2",
    title="Task 2.2, definitions and explanations",
    run=replace(TERMS.run, fields=(*TERMS.run.fields, DEFINITION, Field("explanation", need="never"))),
)

DEF_ID = Field("def_id", "id")

RANKED_DEFINITIONS = Format(
    name="2024-2.3",
    title="Task 2.3, ranked definitions",
    track="definitions",
    input=Layout(
        (
            SNT_ID,
            TERM,
            Field("definition"),
            replace(DEF_ID, need="never"),
            Field("positive", "texts", "never"),
            Field("negative", "texts", "never"),
            replace(SOURCE_SNT, need="never"),
        ),
        key=("snt_id", "term"),
        repeats=True,
    ),
    gold=Layout(
        (SNT_ID, TERM, DEF_ID, Field("grade", "integer", aliases=("relevance", "label"), bounds=(0, 2))),
        key=("snt_id", "term", "def_id"),
    ),
    run=Layout(
        (RUN_ID, MANUAL, SNT_ID, TERM, DEF_ID, Field("rank", "integer", bounds=(0, None))),
        key=("snt_id", "term", "def_id"),
    ),
    item=("snt_id", "term"),
    source="term",
    output="def_id",
    reference="grade",
    allows_tsv=True,
    confirmed=False,
)


def _simplification(task: str, title: str, item: str, source: Field, output: str) -> Format:
    identifier, simplified = Field(item, "id"), Field(output)
    return Format(
        name=f"2024-{task}",
        same_as=(f"2023-{task}",),
        title=f"Task {task}, {title}",
        track="simplification",
        input=Layout((*CONTEXT, identifier, source), key=(item,)),
        gold=Layout((identifier, simplified), key=(item,)),
        run=Layout((RUN_ID, MANUAL, identifier, simplified), key=(item,)),
        item=(item,),
        source=source.name,
        output=output,
        reference=output,
        allows_tsv=True,
    )


ABSTRACTS = _simplification(
    "3.2", "simplified abstracts", "abs_id", Field("source_abs", aliases=("abs_source", "abstract")), "simplified_abs"
)
SENTENCES = replace(
    _simplification("3.1", "simplified sentences", "snt_id", SOURCE_SNT, "simplified_snt"), documents=ABSTRACTS.name
)

FORMATS = (SENTENCES, ABSTRACTS, RETRIEVAL, TERMS, EXPLAINED_TERMS, RANKED_DEFINITIONS)
