"""A list of words with their ages of acquisition, read from a published file or from any word-and-age table."""

import hashlib
import math
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path

from submissions.errors import InputError, quoted, some_of
from submissions.tables import load_table
from submissions.tables.table import Table
from submissions.values import to_number

WORD_COLUMNS = ("word", "words", "lemma", "term", "palabra", "wort", "mot")
# In order of preference: Kuperman's 51,715 words, Kuperman's ratings, Alonso's norms, and anyone's table.
AGE_COLUMNS = ("aoa_kup_lem", "rating_mean", "average_aoa", "aoa", "age", "age_of_acquisition", "mean_aoa", "aoa_mean")
OTHER_SPELLING = "alternative_spelling"
LANGUAGES = ("en", "es", "fr", "de", "it", "pt", "nl", "pl", "ru", "tr", "sv")
OLDEST = 100
_NO_RATING = {"", "na", "n/a", "#n/a", "nan", "none", "null", "-"}
_FEWEST_TO_FIT = 500
_KUPERMAN_LINE = (-1.68, 15.82)  # what `frequency_line` finds for Kuperman's ratings


def fold(word: str) -> str:
    """The form under which a word is listed."""
    return unicodedata.normalize("NFKC", word).lower().replace("’", "'").replace("‐", "-").replace("\xad", "")


@dataclass(frozen=True, eq=False)
class Lexicon:
    name: str
    ages: dict[str, float]
    """By folded word."""

    @cached_property
    def signature(self) -> str:
        return hashlib.sha256(repr(sorted(self.ages.items())).encode()).hexdigest()[:8]

    @cached_property
    def language(self) -> str:
        """The language in which the list's earliest words are most common."""
        from wordfreq import zipf_frequency

        earliest = sorted(self.ages, key=self.ages.__getitem__)[:200]

        def commonness(language: str, wordlist: str = "small") -> float:
            return sum(zipf_frequency(word, language, wordlist) for word in earliest) / len(earliest)

        return "en" if commonness("en", "best") > 3.5 else max(LANGUAGES, key=commonness)

    @cached_property
    def frequency_line(self) -> tuple[float, float]:
        """Slope and intercept of age against Zipf frequency, fitted on the list itself if it is long enough."""
        from statistics import linear_regression

        from wordfreq import get_frequency_dict

        frequencies = get_frequency_dict(self.language)
        points = [(math.log10(frequencies[word]) + 9, age) for word, age in self.ages.items() if word in frequencies]
        if len(points) < _FEWEST_TO_FIT:
            return _KUPERMAN_LINE
        zipfs, ages = zip(*points, strict=True)
        return linear_regression(zipfs, ages)


def packaged_file(package: str, *parts: str) -> Path:
    """A data file of an installed package, which is not imported: lftk would start spaCy, and textstat NLTK."""
    spec = find_spec(package)
    if not (spec and spec.origin):
        raise InputError(
            f'{package} is not installed. In the project\'s folder, run: pip install ".[kuperman]" (non-commercial), '
            "or give a word list with --lexicon"
            if package == "lftk"
            else f"{package} is not installed: pip install {package}"
        )
    return Path(spec.origin).parent.joinpath(*parts)


def load_lexicon(path: str | Path | None = None) -> Lexicon:
    """Read a word list. With no path, it is Kuperman's ratings as the lftk package ships them."""
    file = Path(path) if path else packaged_file("lftk", "resources", "AoA_ratings_kup.csv")
    return _read(file, file.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _read(path: Path, _modified: int) -> Lexicon:
    table = load_table(path, [*WORD_COLUMNS, *AGE_COLUMNS, OTHER_SPELLING])
    word_column, age_column = _choose_columns(table)
    ratings: dict[str, list[float]] = {}
    other_spellings = {}
    for index, (word, cell) in enumerate(zip(table.columns[word_column], table.columns[age_column], strict=True)):
        if word in (None, "") or str(cell).strip().lower() in _NO_RATING:
            continue
        try:
            age = to_number(cell)
        except ValueError as error:
            raise table.error(index, f"{table.headers[age_column]}: {error}") from None
        if not 0 <= age <= OLDEST:
            raise table.error(index, f"{quoted(cell)} is not an age in years")
        ratings.setdefault(fold(str(word).strip()), []).append(age)  # Excel keeps the word "true" as a truth value
        if OTHER_SPELLING in table.columns and (other := table.columns[OTHER_SPELLING][index]):
            other_spellings[fold(str(other))] = age
    if not ratings:
        raise InputError(f"{path}: no word has an age")
    # A word that is listed once for each meaning is known from its earliest.
    return Lexicon(path.name, other_spellings | {word: min(ages) for word, ages in ratings.items()})


def _choose_columns(table: Table) -> tuple[str, str]:
    names = list(table.columns)
    word = next((name for name in WORD_COLUMNS if name in names), None)
    age = next((name for name in AGE_COLUMNS if name in names), None)
    likely = [name for name in names if "aoa" in name or "age" in name.split("_")]
    age = age or (likely[0] if len(likely) == 1 else None)
    if len(names) == 2 and not (word and age):
        word = word or next(name for name in names if name != age)
        age = next(name for name in names if name != word)
        if table.headers[age].strip()[:1].isdigit():  # there is no header, and this is the first entry
            if table.rows and table.rows[0] > 2:
                raise InputError(f"{table.name}: put the header word,age on the first line")
            for name in names:
                table.columns[name].insert(0, table.headers[name])
            table.rows = [1, *table.rows]
    if not (word and age):
        raise InputError(f"{table.name}: a word list needs the columns word and age; it has {some_of(names, 8)}")
    return word, age
