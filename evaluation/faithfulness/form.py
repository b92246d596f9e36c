"""Rules for text that is no rewrite at all: the prompt, chatter, refusals and loops."""

from collections import Counter
from collections.abc import Iterator, Sequence

import regex
from wordfreq import zipf_frequency

from evaluation.faithfulness.judgement import Fault
from evaluation.faithfulness.words import content_stems, is_content, phrases, stem, words
from inference.chat import CHAT_TOKEN

_TEXT = r"(?:sentence|text|passage|abstract|paragraph|version|rewrite)s?"
_PATTERNS = {
    Fault.PROMPT: regex.compile(
        rf"(?i){CHAT_TOKEN.pattern}|###|^\W*(?:input|output|user|assistant|system|original|instruction|source)s?\s?:"
        rf"|\b(?:simplify|rewrite|rephrase|paraphrase) (?:the|this) (?:following|{_TEXT})|\byou are an? \w*\s?assistant"
    ),
    Fault.REFUSAL: regex.compile(
        r"(?i)\b(?:as an? (?:AI|language model)|I(?: am|['’]m) (?:sorry|unable|not able|an AI)|I apologi[sz]e"
        r"|I (?:cannot|can['’]t|won['’]t)|please provide|(?:could|can) you (?:please|provide|clarify))\b"
    ),
    Fault.CHATTER: regex.compile(
        rf"(?i)^\W*(?:sure|certainly|of course|okay|hello|hi)[,!.]|^\W*(?:note|answer|explanation|simplified)\s?:"
        rf"|\bhere(?:['’]s| is| are) (?:an?|the|your|my|some)\b[^.]{{0,40}}(?:{_TEXT}|:)"
        rf"|\b(?:simplified|simpler|rewritten|original|revised|given) {_TEXT}\b|\bthe {_TEXT} (?:says|is already|means)"
        r"|\blet me know\b|\bhope (?:this|that) helps\b|\bfeel free to\b"
        r"|\bI (?:have )?(?:replaced|simplified|rewrote)\b"
    ),
}
_LOOP = regex.compile(r"\b((?:\w+ ){1,12}?)\1{2}")
_LEAKED_PHRASE = 5
_EVERYDAY_ZIPF = 4.3  # a word this common may be a plain word for a hard one, wherever else it stands


def stock_phrases(source: str, sentence: str) -> Iterator[str]:
    for fault, pattern in _PATTERNS.items():
        if (match := pattern.search(sentence)) and match[0].lower().strip() not in source.lower():
            yield fault.at(match[0].strip())


def prompt_text(source: str, sentence: str, prompt: str) -> Iterator[str]:
    """A run of the prompt's words, or two of its uncommon words, that the source has no ground for."""
    if not prompt or len(foreign := (content_stems(prompt) & content_stems(sentence)) - content_stems(source)) < 2:
        return
    shown = set(phrases(prompt, _LEAKED_PHRASE))
    for phrase in phrases(sentence, _LEAKED_PHRASE):
        if phrase in shown and sum(stem(word) in foreign for word in phrase if is_content(word)) >= 3:
            yield Fault.PROMPT.at(" ".join(phrase))
            return
    telling = {word for word in words(sentence) if stem(word) in foreign and word in words(prompt)}
    if len(telling := {word for word in telling if zipf_frequency(word, "en") < _EVERYDAY_ZIPF}) >= 2:
        yield Fault.PROMPT.at(", ".join(sorted(telling)))


def repetition(source: str, sentence: str, earlier: Sequence[str]) -> Iterator[str]:
    """A sentence said before, or a loop inside one."""
    said = words(sentence)
    times = 1 + sum(words(other) == said for other in earlier)
    if said and times > max(1, " ".join(words(source)).count(" ".join(said))):
        yield Fault.REPETITION.at(sentence[:60])
    elif len(said) - len(set(said)) < 2:  # no word stands three times
        return
    elif loop := _LOOP.search(" ".join(said) + " "):
        if loop[0] not in " ".join(words(source)) + " ":
            yield Fault.REPETITION.at(loop[1].strip())
    else:
        in_source = Counter(phrases(source, 4))
        for phrase, count in Counter(phrases(sentence, 4)).most_common(1):
            if count > 2 and count > in_source[phrase] and sum(map(is_content, phrase)) > 1:
                yield Fault.REPETITION.at(" ".join(phrase))
