"""Rules for numbers, names and abbreviations that the source does not have."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from evaluation.faithfulness.abbreviations import ABBREVIATION
from evaluation.faithfulness.judgement import Fault
from evaluation.faithfulness.words import is_content, words

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_UNITS.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
# Words that let a rewrite use a number, though they are not held to be one.
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_IMPLIED = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
_IMPLIED |= {"both": 2, "twice": 2, "pair": 2, "double": 2, "ii": 2, "iii": 3, "dozen": 12, "decade": 10, "half": 50}
_IMPLIED |= {"fortnight": 2, "dual": 2, "duo": 2, "binary": 2, "bilateral": 2, "bilingual": 2, "trio": 3, "triple": 3}
_IMPLIED |= {"trilogy": 3, "quartet": 4, "century": 100, "centenary": 100, "millennium": 1000}
_SPELLED = "|".join(sorted(_VALUES, key=len, reverse=True))
_SCALE = "|".join(_SCALES)
_NUMBER = regex.compile(
    rf"(?i)(?<![\p{{L}}\d.])(?:\d{{1,3}}(?:[,\u2009\u202f]\d{{3}})+(?!\d)|\d{{1,30}})(?:[.·]\d+)?(?: (?:{_SCALE})\b)?"
    rf"|(?<![\w.])\.\d+|\b(?:{_SPELLED})\b(?:[ -](?:{_SCALE})\b(?: and)?|(?<=ty|hundred(?: and)?)[ -](?:{_SPELLED})\b)*"
)
_ROUGHLY = regex.compile(r"(?i)\b(?:about|around|nearly|almost|roughly|approximately|some) \W?$")
_MID_SENTENCE = regex.compile(r"(?r)[\p{L}\d,]\W{0,2}$")
_CAPITALISED = regex.compile(r"\b\p{Lu}[\p{L}\d]+(?: \p{Lu}[\p{L}\d]+)*")


@lru_cache(maxsize=4096)
def _value(spelling: str) -> float:
    total = current = 0.0
    for part in regex.findall(r"[a-z]+|[\d.]+", regex.sub(r"[,\u2009\u202f]", "", spelling.lower().replace("·", "."))):
        if part == "hundred":
            current *= 100
        elif part in _SCALES:
            total, current = total + current * _SCALES[part], 0
        elif part != "and":
            current += _VALUES[part] if part in _VALUES else float(part)
    return round(total + current, 9)


@lru_cache(maxsize=1024)
def _allowed_numbers(source: str) -> frozenset[float]:
    values = {_value(match[0]) for match in _NUMBER.finditer(source)}
    values |= {float(digits) for digits in regex.findall(r"(?<=\p{L})[0-9]{1,9}", source)}
    values |= {float(joined.replace(" ", "")) for joined in regex.findall(r"\b[0-9]{1,3}(?: [0-9]{3})+\b", source)}
    return frozenset({1, *values, *(_IMPLIED[word] for word in words(source) if word in _IMPLIED)})


def new_numbers(source: str, sentence: str) -> Iterator[str]:
    """A number may be spelled another way, lose decimals, or be rounded after a word like `about`."""
    for match in _NUMBER.finditer(sentence):
        if (value := _value(match[0])) in (allowed := _allowed_numbers(source)):
            continue
        decimals = len(regex.sub(r"^[^.]*\.?|\D", "", match[0]))
        slack = 0.05 * value if _ROUGHLY.search(sentence, 0, match.start()) else 0
        if not any(abs(value - given) <= slack or (value and round(given, decimals) == value) for given in allowed):
            yield Fault.NUMBER.at(match[0])


def new_names(source: str, sentence: str) -> Iterator[str]:
    """A name may change its ending (Canada, Canadian), and an abbreviation may stand for the source's words."""
    given = words(source)
    beginnings = {word[:4] for word in given}
    initials = "".join(word[0] for word in given if is_content(word))
    shortened = {short.removesuffix("s").lower() for short in ABBREVIATION.findall(source.replace(".", ""))}
    for match in _CAPITALISED.finditer(sentence):
        parts = match[0].split()
        spells = "".join(part[0] for part in parts).lower()
        if any(len(short) > 1 and short in spells for short in shortened):
            continue
        before = sentence[: match.start()]
        opens = not _MID_SENTENCE.search(before) or ":" in before[-3:]
        for place, part in enumerate(parts):
            if ABBREVIATION.fullmatch(part):
                short = part.removesuffix("s").lower()
                known = short in shortened or short in initials or short in given or part.lower() in given
            else:
                plain = "".join(words(part))
                known = (opens and place == 0) or plain[:4] in beginnings or not is_content(plain)
            if not known:
                yield Fault.NAME.at(part)
                break
