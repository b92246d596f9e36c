"""English forms that word lists leave out: contractions, inflections and British spellings."""

import re
from collections.abc import Iterator

_CLITIC = re.compile(r"(?:n't|'s|'re|'ve|'ll|'d|'m)+$")
_IRREGULAR_CONTRACTIONS = {"won't": "will", "can't": "can", "shan't": "shall", "ain't": "is", "cannot": "can"}
_TO_STEM = [
    (re.compile(ending), stem)
    for ending, stem in (
        (r"(?<=\w\w[^siu])s$", ""),
        (r"(?<=\w[sxz]|[cs]h)es$", ""),
        (r"(?<=\w\w)ie[sd]$", "y"),
        (r"(?<=\w\w\w)(?:ed|ing)$", ""),
        (r"(?<=\w\w\w)(?:ed|ing)$", "e"),
        (r"(?<=\w\w)(\w)\1(?:ed|ing)$", r"\1"),
    )
]
_TO_AMERICAN = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w\w)our", "or"),
        (r"(?<=\w\w[iy])s(?=e|ing|ation|able)", "z"),
        (r"(?<=[tbg])re(?=s?$)", "er"),
        (r"(?<=[tb])r(?=ed$|ing$)", "er"),
        (r"(?<=\w\w)ence", "ense"),
        (r"ll(?=ed|ing|er|or|ous|ist)", "l"),
        (r"(?<=\w\w[aio])l(?=s?$|ment|ful)", "ll"),
        (r"ogue", "og"),
        (r"[ao]e(?=\w\w)", "e"),
        (r"mme(?=s?$)", "m"),
        (r"oul(?=[dt])", "ol"),
        (r"(?<=[dg])e(?=ment|ing)", ""),
    )
]
_IRREGULAR_SPELLINGS = {
    "aeroplane": "airplane", "aluminium": "aluminum", "artefact": "artifact", "cheque": "check", "cosy": "cozy",
    "draught": "draft", "enquire": "inquire", "enquiry": "inquiry", "gaol": "jail", "grey": "gray",
    "jewellery": "jewelry", "kerb": "curb", "manoeuvre": "maneuver", "mustache": "moustache", "mum": "mom",
    "plough": "plow", "practise": "practice", "pyjamas": "pajamas", "sceptic": "skeptic", "sceptical": "skeptical",
    "speciality": "specialty", "storey": "story", "sulphur": "sulfur", "tyre": "tire",
    "yoghurt": "yogurt", "woollen": "woolen",
}  # fmt: skip


def without_clitic(word: str) -> str:
    """`doesn't` gives `does`, and `dog's` gives `dog`."""
    return _IRREGULAR_CONTRACTIONS.get(word) or _CLITIC.sub("", word) or word


def regular_stems(word: str) -> list[str]:
    """What a word may be a regular inflection of. Only a word list can confirm a guess."""
    return [ending.sub(stem, word) for ending, stem in _TO_STEM if ending.search(word)]


def american_spellings(word: str) -> Iterator[str]:
    """What a British word may be in America. Most guesses are no words, so only a word list can confirm one."""
    if word in _IRREGULAR_SPELLINGS:
        yield _IRREGULAR_SPELLINGS[word]
    combined = word
    for british, american in _TO_AMERICAN:
        if british.search(word):
            yield british.sub(american, word)
            yield (combined := british.sub(american, combined))
