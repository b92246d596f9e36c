"""The part of a source that a sentence must be held against."""

from functools import lru_cache

from evaluation.faithfulness.sentences import split_sentences
from evaluation.faithfulness.statistics import without_statistics
from evaluation.faithfulness.words import content_stems

_SHORT_WORDS = 90  # a source up to this long is read whole
_WINDOW_WORDS = 160


def is_short(source: str) -> bool:
    return len(source.split()) <= _SHORT_WORDS


@lru_cache(maxsize=64)
def _pieces(source: str) -> list[str]:
    """Sentences; one that is too long for the model comes in overlapping parts."""
    step = _WINDOW_WORDS // 2
    return [
        " ".join(tokens[start : start + _WINDOW_WORDS])
        for tokens in map(str.split, split_sentences(source))
        for start in range(0, max(1, len(tokens) - step), step)
    ] or [""]


def closest_sentences(source: str, text: str, most: int) -> str:
    """Up to `most` sentences of the source that between them have most of the text's words, in their order."""
    pieces, wanted = _pieces(source), set(content_stems(text))
    chosen: list[int] = []
    while len(chosen) < most:
        best = max(range(len(pieces)), key=lambda at: (len(wanted & content_stems(pieces[at])), -len(pieces[at])))
        if chosen and not wanted & content_stems(pieces[best]):
            break
        chosen.append(best)
        wanted -= content_stems(pieces[best])
    return " ".join(pieces[at] for at in sorted(chosen))


def ground(source: str, text: str, most: int = 3) -> str:
    """The source, or the closest part of a long one. Its statistics go, unless the text draws on them."""
    whole = source if is_short(source) else closest_sentences(source, text, most)
    trimmed = without_statistics(whole)
    return whole if (content_stems(whole) - content_stems(trimmed)) & content_stems(text) else trimmed


@lru_cache(maxsize=64)
def _own_sentences(source: str) -> frozenset[str]:
    return frozenset(form for text in split_sentences(source) for form in (text, without_statistics(text)))


def is_copied(source: str, sentence: str) -> bool:
    """Whether it is a whole sentence of the source. Part of one may have lost a `not`."""
    return " ".join(sentence.split()) in _own_sentences(source)
