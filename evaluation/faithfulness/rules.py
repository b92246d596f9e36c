"""All the checks that need no model."""

from collections.abc import Sequence

import regex

from evaluation.faithfulness import claims, entities, form
from evaluation.faithfulness.grounds import closest_sentences, is_short
from evaluation.faithfulness.judgement import Fault
from evaluation.faithfulness.sentences import split_sentences
from evaluation.faithfulness.statistics import without_statistics


def problems_by_sentence(source: str, sentences: Sequence[str], prompt: str = "") -> list[list[str]]:
    problems = [
        [
            *form.stock_phrases(source, sentence),
            *form.prompt_text(source, sentence, prompt),
            *form.repetition(source, sentence, sentences[:place]),
            *entities.new_numbers(source, sentence),
            *entities.new_names(source, sentence),
        ]
        for place, sentence in enumerate(sentences)
    ]
    for place, sentence in enumerate(sentences):
        if not has_words(sentence) and (sentence not in source or (source.strip() and not sentence.strip())):
            problems[place] = [str(Fault.EMPTY)]
    for claim, places in _by_claim(source, sentences).items():
        said = " ".join(sentences[place] for place in places)
        for place in places:
            problems[place] += claims.dropped_hedge(claim, sentences[place], said)
        turned = (claims.changed_negation, claims.changed_direction, claims.exchanged_roles)
        for problem in (problem for rule in turned for problem in rule(claim, said)):
            word = problem.rpartition(" ")[2]
            problems[next((place for place in places if word in sentences[place].lower()), places[0])].append(problem)
    return problems


def _by_claim(source: str, sentences: Sequence[str]) -> dict[str, list[int]]:
    """Which output sentences restate which sentence of the source. A split leaves its negation in only one part."""
    groups: dict[str, list[int]] = {}
    single = is_short(source) and len(split_sentences(source)) < 3
    for place, sentence in enumerate(sentences):
        claim = source if single else closest_sentences(source, sentence, 1)
        groups.setdefault(without_statistics(claim), []).append(place)
    return groups


def has_words(text: str) -> bool:
    return bool(regex.search(r"\p{L}", text))


def rule_problems(source: str, output: str, prompt: str = "") -> tuple[str, ...]:
    found = problems_by_sentence(source, split_sentences(output) or [""], prompt)
    return tuple(dict.fromkeys(problem for problems in found for problem in problems))
