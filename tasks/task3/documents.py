"""The default recipe on texts of several sentences: plan, rewrite each sentence, and join them again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import regex

from evaluation.faithfulness.sentences import split_sentences
from inference import Generator
from tasks.task3.chain import Chain, Passage, Recipe, Step, run_chains
from tasks.task3.planning import plan

_MOST_SENTENCES_AS_ONE = 2
# A short line with no full stop that begins a paragraph. Without a colon it would run into its first sentence.
_HEADING = regex.compile(r"(?<=(?:^|[.!?]\s+)\p{Lu}[^\n.!?:]{2,57}[\p{L})])[ \t]*\r?\n\s*(?=\p{Lu})")


def run_documents(passages: Sequence[Passage], recipe: Recipe, model: Generator, may_drop: bool) -> list[Chain]:
    chains = [Chain(replace(passage, source=_HEADING.sub(": ", passage.source))) for passage in passages]
    parts = [_planned(chain) if may_drop else _whole_or_parts(chain.passage) for chain in chains]
    rewritten = iter(run_chains([part for document in parts for part in document], recipe, model))
    for chain, document in zip(chains, parts, strict=True):
        sentences = list(islice(rewritten, len(document)))
        for steps in zip(*(sentence.steps for sentence in sentences), strict=True):
            attempts = [attempt for step in steps for attempt in step.attempts]
            note = steps[0].note if len(steps) == 1 else ""
            chain.steps.append(Step(steps[0].stage, " ".join(step.text for step in steps), attempts, note))
    return chains


def _parts(passage: Passage, sentences: Sequence[str]) -> list[Passage]:
    around = [passage.before, *sentences, passage.after]
    return [Passage(text, passage.query, around[at], around[at + 2]) for at, text in enumerate(sentences)] or [passage]


def _whole_or_parts(passage: Passage) -> list[Passage]:
    sentences = split_sentences(passage.source)
    return _parts(passage, sentences) if len(sentences) > _MOST_SENTENCES_AS_ONE else [passage]


def _planned(chain: Chain) -> list[Passage]:
    sentences = split_sentences(chain.passage.source)
    actions = plan(sentences)
    kept = [sentence for sentence, action in zip(sentences, actions, strict=True) if action != "drop"]
    note = ", ".join(f"{number} {action}" for number, action in enumerate(actions, 1))
    chain.steps.append(Step("plan", " ".join(kept), note=note))
    return _parts(chain.passage, kept)
