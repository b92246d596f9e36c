"""Sentence boundaries in scientific English."""

import regex

_ABBREVIATED = r"e\.g|i\.e|et al|vs|cf|ca|approx|[Ff]igs?|[Ee]qs?|No|Vol|pp|spp?|Dr|Mrs?|Ms|Prof|St|Mt|Jr|Sr|Inc|Ltd|Co"
_BOUNDARY = regex.compile(
    rf"""(?<=[.!?]["'”’)\]]{{0,2}})(?<!\b(?:{_ABBREVIATED})\.)
    (?<!(?<!\b(?:[Vv]itamin|[Hh]epatitis|[Gg]roup|[Tt]ype|[Pp]hase|[Ff]actor|War)\ )\b\p{{Lu}}\.)
    \s+(?=["'“‘(\[]?(?:[\p{{Lu}}\d]|\p{{Ll}}{{1,2}}\p{{Lu}}))
    |(?<=\ [.!?])\s+|(?<=[。！？])\s*|\s*\n\s*\n\s*""".replace("et al", r"et\ al"),
    regex.VERBOSE,
)
_REFERS_BACK = regex.compile(
    r"(?:(?:Of|In|Among|All|Both|None of|But|And) )?(?i:its?|they|their|this|these|those|s?he|such)\b"
)


def refers_back(sentence: str) -> bool:
    """Whether it opens with a word that needs the sentence before."""
    return bool(_REFERS_BACK.match(sentence))


def split_sentences(text: str) -> list[str]:
    """The sentences, each with single spaces. A full stop inside brackets ends none."""
    sentences: list[str] = []
    for piece in filter(str.strip, _BOUNDARY.split(text)):
        piece = " ".join(piece.split())
        if sentences and sentences[-1].count("(") > sentences[-1].count(")") and piece.count(")") > piece.count("("):
            sentences[-1] += f" {piece}"
        else:
            sentences.append(piece)
    return sentences
