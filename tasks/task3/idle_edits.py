"""Small models change words for the sake of it. Such an edit risks the meaning and gains nothing."""

from difflib import SequenceMatcher
from itertools import pairwise

import regex

from evaluation.faithfulness.words import content_stems, words
from tasks.task3.difficulty import zipf
from tasks.task3.retention import TOKEN

_SPACED_TOKEN = regex.compile(rf"\s*(?:{TOKEN.pattern})")
_SHORT_PHRASE = regex.compile(r"(?: [\p{Ll}-]+){1,2}")
_UNCHANGED_AROUND = 2  # tokens; an edit nearer to another may be what keeps the grammar right


def without_idle_edits(before: str, rewrite: str) -> str:
    """Undo each swap of a word for a rarer one, and each comma added to a list."""
    old, new = _SPACED_TOKEN.findall(before), _SPACED_TOKEN.findall(rewrite)
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()[:-1]
    for left, right in reversed(list(pairwise(blocks))):
        place = slice(left.b + left.size, right.b)
        was, now = "".join(old[left.a + left.size : right.a]), "".join(new[place])
        in_list = (was, now) == ("", ",") and new[right.b] in (" and", " or")
        if min(left.size, right.size) >= _UNCHANGED_AROUND and (in_list or _is_rarer(was, now)):
            new[place] = [was]
    return "".join(new)


def _is_rarer(was: str, now: str) -> bool:
    stems = [content_stems(phrase) for phrase in (was, now) if _SHORT_PHRASE.fullmatch(phrase)]
    swapped = len(stems) == 2 and all(stems) and not stems[0] & stems[1]
    return swapped and min(map(zipf, words(now))) < min(map(zipf, words(was)))
