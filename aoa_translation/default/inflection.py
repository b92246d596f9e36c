"""English plurals and verb forms, for the phrases of the table of plain words."""

import regex
from wordfreq import zipf_frequency

_AFTER_THE_HEAD = regex.compile(r" (?=(?:of|who|in|for|from|to|by|with|on|at|against|about|into|between|put) )")
_PLURALS = {"person": "people", "child": "children", "man": "men", "life": "lives"}
_IRREGULAR_VERBS = (
    "be was were been, beat beat beaten, begin began begun, bet bet, break broke broken, bring brought, "
    "build built, burst burst, buy bought, catch caught, choose chose chosen, come came come, cut cut, deal dealt, "
    "dig dug, do did done, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fight fought, "
    "find found, fit fitted, forbid forbade forbidden, get got, give gave given, go went gone, grow grew grown, "
    "have had, hide hid hidden, hold held, hurt hurt, keep kept, lay laid, lead led, leave left, let let, "
    "lie lay, lose lost, make made, mean meant, meet met, pay paid, put put, quit quit, rebuild rebuilt, "
    "rewrite rewrote rewritten, ring rang rung, rise rose risen, run ran run, say said, see saw seen, sell sold, "
    "send sent, set set, shake shook shaken, show showed shown, shrink shrank shrunk, sink sank sunk, "
    "speak spoke spoken, speed sped, spend spent, split split, spread spread, stand stood, steal stole stolen, "
    "stick stuck, strike struck, take took taken, tear tore torn, tell told, think thought, throw threw thrown, "
    "understand understood, wake woke woken, wear wore worn, win won, write wrote written"
)
_PASTS = {verb: forms for verb, *forms in map(str.split, _IRREGULAR_VERBS.split(", "))}
_IRREGULAR = {
    "ed": _PASTS,
    "s": {"be": ["is"], "have": ["has"]},
    "ing": {"be": ["being"], "die": ["dying"], "lie": ["lying"], "tie": ["tying"]},
}
_ONLY_PASTS, _ONLY_PARTICIPLES = ({forms[at] for forms in _PASTS.values() if len(forms) == 2} for at in (0, 1))
_AUXILIARY = regex.compile(r"\b(?:is|are|was|were|be|been|being|has|have|had|having) (?:(?:\w+ly|not|also|then) )*$")
_ADVERBS = ("first", "badly", "deeply")


def conjugate(phrase: str, ending: str) -> list[str]:
    """The phrase with its verb in the form `s`, `ing` or `ed`. `ed` gives the past tense and the participle."""
    words = phrase.split()
    at = int(words[0] in _ADVERBS)
    forms = _IRREGULAR[ending].get(words[at]) or [_regular_form(words[at], ending)]
    return [" ".join([*words[:at], form, *words[at + 1 :]]) for form in forms]


def is_plural(phrase: str) -> bool:
    return bool(regex.search(r"[^su'’]s$", phrase))


def is_past(word: str) -> bool:
    return word.endswith("ed") or any(word in forms and word != verb for verb, forms in _PASTS.items())


def is_unlikely_form(left: str, phrase: str, right: str) -> bool:
    """A participle with no sign of one ("work begun in May"), or a past tense after an auxiliary ("was began")."""
    verb = next((word for word in phrase.split() if word not in _ADVERBS), "")
    after_auxiliary = bool(_AUXILIARY.search(left[-60:]))
    if verb in _ONLY_PARTICIPLES:
        return not (after_auxiliary or left.rstrip()[-1:] in ",(" or right.startswith(" by "))
    return verb in _ONLY_PASTS and after_auxiliary


def plural(phrase: str) -> str:
    noun_phrase, *rest = _AFTER_THE_HEAD.split(phrase, maxsplit=1)
    *modifiers, noun = noun_phrase.split()
    if modifiers[:1] == ["person"]:  # person running
        return phrase.replace("person", "people", 1)
    form = _PLURALS.get(noun) or _regular_form(noun, "s")
    uncountable = zipf_frequency(noun, "en") - zipf_frequency(form, "en") > 1.7
    return " ".join([*modifiers, noun if uncountable else form, *rest])


def _regular_form(lemma: str, ending: str) -> str:
    if ending != "ing" and regex.search(r"[^aeiou]y$", lemma):
        return lemma[:-1] + ("ies" if ending == "s" else "ied")
    if ending == "s":
        return lemma + ("es" if regex.search(r"(?:[sxz]|[cs]h|[^aeiou]o)$", lemma) else "s")
    stem = regex.sub("e$" if ending == "ed" else "(?<!e)e$", "", lemma)
    may_double = regex.search(r"[^aeiou][aeiou][^aeiouwxy]$", lemma)
    forms = [stem + ending, *([lemma + lemma[-1] + ending] if may_double else [])]
    return max(forms, key=lambda form: zipf_frequency(form, "en"))
