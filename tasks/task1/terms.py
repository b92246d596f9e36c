"""How a text becomes index terms. A change here needs a new `index.FORMAT_VERSION`."""

from inference.errors import needs_extra

with needs_extra("task1"):
    import tantivy

# Queries are often questions, so tantivy's own 33 stop words are too few. "us" stays out, for "US".
STOP_WORDS = """
a about above after again against all almost along already also although always am among an and another any anyone
anything are as at be because been before being below between both but by can cannot could did do does doing done down
during each either else etc even ever far for from further had has have having he her here hers him his how however i if
in into is it its itself just may me might more most much must my neither no nor not now of off often on once one only
onto or other others otherwise our out over own per quite rather s same several shall she should since so some such t
than that the their them themselves then there thereby therefore these they this those though through thus to too under
until up upon very via was we well were what whatever when where whereas whether which while who whom whose why will
with within without would yet you your
""".split()  # noqa: SIM905

ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(tantivy.Filter.remove_long(64))
    .filter(tantivy.Filter.ascii_fold())
    .filter(tantivy.Filter.lowercase())
    .filter(tantivy.Filter.custom_stopword(STOP_WORDS))
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)


def terms_of(text: str) -> list[str]:
    """The text's stemmed words, without accents and stop words."""
    return ANALYZER.analyze(text)
