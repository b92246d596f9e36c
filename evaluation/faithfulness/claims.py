"""Rules for a claim that is turned round: its negation, its direction, or how sure it is."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex

from evaluation.faithfulness.judgement import Fault
from evaluation.faithfulness.words import content_stems, is_content, stem, words

_NEGATOR = regex.compile(r"not?|non|never|none|neither|nor|without|nothing|nobody")
# Other ways to say no. One of them on the other side may be the same negation, reworded.
_SOFT_NEGATIVE = regex.compile(
    r"lack\w*|fail\w*|absen\w+|miss\w+|few|little|low|poor\w*|weak|limited|scarce|sparse|similar\w*|same|equal\w*|free"
    r"|only|rare\w*|hardly|except|instead|rather|refus\w+|prevent\w*|avoid\w*|stop\w*|\w{3,}less"
    r"|un(?!der|til|i[toqfv])\w{4,}|in(?:sufficient|freq|adequate|con[cs][li]|effective|signif|complete|accura|abil|activ)\w*"
    r"|im(?:possib|precis)\w+|dis(?:agree|like)\w*"
)
_OPPOSITES = [
    (regex.compile(one), regex.compile(other))
    for one, other in [
        (
            r"increas\w+|higher|more|greater|rais(?:e[sd]?|ing)|ris(?:es?|ing)|rose|grew|elevated|larger|bigger|longer",
            r"decreas\w+|reduc\w+|lower\w*|less|fewer|fell|declin\w+|drop(?:s|ped)?|smaller|shorter|cuts?",
        ),
        (r"better|best|improv\w+|superior|benefi\w+|outperform\w*", r"worse\w*|worst|inferior|harm\w*|hinder\w*"),
        (r"high|highest|large|largest|big|biggest|strong|most", r"low|lowest|small|smallest|weak|least"),
        (r"before|prior|earlier|preced\w+", r"after|later|follow\w+"),
        (r"faster|quicker", r"slower"),
        (r"above|over|exceed\w*", r"below|under"),
        (r"positive\w*", r"negative\w*"),
        (r"north\w*", r"south\w*"),
        (r"\w*east|\w*eastern", r"\w*west|\w*western"),
        (r"includ\w+", r"exclud\w+"),
        (r"safe|safer", r"unsafe|dangerous"),
    ]
]
_PASSIVE = regex.compile(r"\b(?:is|are|was|were|be|been) (?:\w+ly )?(\p{Ll}{3,})ed by\b")
_THAN = regex.compile(r"\b(?:than|compared (?:to|with))\b")
_HEDGE = regex.compile(
    r"\b(?:may|might|could(?! not|n't| be (?:found|included|pooled))|(?i:possibly|probably|perhaps|potentially"
    r"|uncertain|unclear|suggest(?:s|ed|ing)?(?= that| a\b)"
    r"|(?:appear|seem)(?:s|ed)?(?= to| that)|(?<!(?:more|less|as) )likely))\b"
)
_DOUBT = regex.compile(
    r"(?i)\b(?:may|maybe|might|could|possib\w+|probabl\w+|perhaps|potential\w*|un(?:certain\w*|clear|sure|known)"
    r"|(?:not|no|\w+n['’]t|cannot|hard to)(?: \w+){0,2} (?:certain|clear|sure|known?|tell|say)"
    r"|suggest\w*|hint\w*|appear\w*|seem\w*|(?:un)?likely|think|thought|believe\w*|whether|if|doubt\w*|chance)\b"
)


def _negated(tokens: Sequence[str], reach: int) -> set[str]:
    """The stems of the first `reach` content words after each negator."""
    return {
        stem(word)
        for at, token in enumerate(tokens)
        if _NEGATOR.fullmatch(token) and tokens[at + 1 : at + 2] != ("only",)
        for word in [word for word in tokens[at + 1 : at + 8] if is_content(word)][:reach]
    }


def _negatives(tokens: Sequence[str], other: Sequence[str]) -> int:
    """How often a text says no, leaving out the soft ways that the other text has too."""
    return sum(
        bool(_NEGATOR.fullmatch(word) or (word not in other and _SOFT_NEGATIVE.fullmatch(word))) for word in tokens
    )


def changed_negation(source: str, output: str) -> Iterator[str]:
    """A word is negated on one side and stands plain on the other, which also says no less often."""
    for denying, affirming in ((words(source), words(output)), (words(output), words(source))):
        if sum(bool(_NEGATOR.fullmatch(word)) for word in denying) > _negatives(affirming, denying):
            stems = [stem(word) for word in denying]
            flipped = {root for root in _negated(denying, 1) - _negated(affirming, 3) if stems.count(root) == 1}
            if word := next((word for word in affirming if stem(word) in flipped), None):
                yield Fault.NEGATION.at(word)


@lru_cache(maxsize=2**16)
def _directions(word: str) -> list[tuple[int, int]]:
    return [(at, side) for at, pair in enumerate(_OPPOSITES) for side in (0, 1) if pair[side].fullmatch(word)]


def _sides(text: str) -> dict[tuple[int, int], str]:
    """The text's first word for each side of each pair of opposites."""
    return {direction: word for word in reversed(words(text)) for direction in _directions(word)}


def changed_direction(source: str, output: str) -> Iterator[str]:
    """Up for down, or the two sides of a `than` exchanged. Exchanging both says the same thing."""
    before, after = _sides(source), _sides(output)
    turned = [
        f"{before[pair, side]} became {after[pair, 1 - side]}"
        for pair, side in sorted(before.keys() - after.keys())
        if (pair, 1 - side) in after.keys() - before.keys()
    ]
    if bool(_negated(words(source), 1)) != bool(_negated(words(output), 1)):  # "not high" is "low"
        return
    if _exchanged(source, output):
        if not turned:
            yield Fault.DIRECTION.at("the sides of the comparison are exchanged")
    elif turned:
        yield Fault.DIRECTION.at(turned[0])


def _exchanged(source: str, output: str) -> bool:
    halves = [_THAN.split(text) for text in (source, output)]
    if any(len(pair) != 2 for pair in halves):
        return False
    (left, right), (new_left, new_right) = ([content_stems(half) for half in pair] for pair in halves)
    left, right = left - right, right - left
    standard = content_stems(" ".join(words(halves[0][1])[:4])) & right
    new_standard = content_stems(" ".join(words(halves[1][1])[:4]))
    return bool(standard & new_left and left & new_standard and not standard & new_right)


def exchanged_roles(source: str, output: str) -> Iterator[str]:
    """A passive made active with its two sides left in place: "A is outweighed by B" as "A outweighs B"."""
    for passive in _PASSIVE.finditer(source):
        patient, agent = content_stems(source[: passive.start()]), content_stems(source[passive.end() :])
        for active in regex.finditer(
            rf"\b(\w+) {passive[1]}(?:e?[sd]|e)? (?!by |with |in |to |from |as |through )(\w+(?: \w+)?)", output
        ):
            subject, target = (content_stems(phrase) for phrase in active.groups())
            if subject & (patient - agent) and target & (agent - patient):
                yield Fault.DIRECTION.at(f"who does what is exchanged: {active[0]}")


def dropped_hedge(source: str, sentence: str, output: str) -> Iterator[str]:
    """The sentence states for certain what the source only holds possible."""
    if _DOUBT.search(sentence):
        return
    for hedge in _HEDGE.finditer(source):
        clause = regex.split(r"[,;] |\b(?:but|whereas|while|although)\b", source[hedge.end() :], maxsplit=1)[0]
        scope = [stem(word) for word in words(clause) if is_content(word)]
        restated = (set(scope) - content_stems(source[: hedge.start()])) & content_stems(sentence)
        # Where the doubt stands in another sentence, only the hedged word itself tells.
        # An output too long to have left the clause out has restated it in other words.
        reworded = len(words(output)) > len(words(source)) - len(words(clause)) / 2
        if restated & set(scope[:1]) or (not _DOUBT.search(output) and (reworded or len(restated) >= 2)):
            yield Fault.HEDGE.at(hedge[0])
            return
