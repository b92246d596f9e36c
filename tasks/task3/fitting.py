"""Fit the selector and the planner on training files."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from evaluation.faithfulness import FaithfulnessCheck
from evaluation.faithfulness.words import words
from evaluation.text import Corpus, Sari
from inference import Generator, LanguageModel
from inference.linear import Linear, fit_linear
from submissions import InputError, load_input
from submissions.tables import Source
from tasks.task3 import planning
from tasks.task3.chain import Passage
from tasks.task3.faithful import AUTO_PROMPTS, FaithfulRecipe, by_rule
from tasks.task3.reading import training_pairs
from tasks.task3.retention import gram_features, grams, tokens
from tasks.task3.selector import Selector, gain_at
from tasks.task3.settings import AUTO, Settings

Pairs = Sequence[tuple[str, list[str]]]
_WITH_CANDIDATES = 120
_GRAMS_A_SET = 200_000


def fit(
    sets: Sequence[Sequence[Source]], model: Generator | None = None, *, limit: int | None = None, seed: int = 0
) -> dict[str, Linear]:
    """Fit the selector. Each set is its sources and then its references, and all sets count alike.

    Up to `limit` sentences of each set get candidates from the model. The others teach what is kept.
    """
    chance = random.Random(seed)
    tried, counted = [], []
    for files in sets:
        if len(pairs := training_pairs(files)) < 4:
            raise InputError(f"fitting needs at least 4 sentences with references in each set, not {len(pairs)}")
        random.Random(seed).shuffle(pairs)
        cut = min(limit or _WITH_CANDIDATES, len(pairs) // 2)
        tried.append(pairs[:cut])
        counted.append(pairs[cut:])
    keep = _fit_keep(counted, chance)
    return {"keep": keep, "gain": _fit_gain(tried, Selector(keep, Linear({})), model or LanguageModel())}


def _fit_keep(sets: Sequence[Pairs], chance: random.Random) -> Linear:
    """Kept and deleted n-grams weigh the same in each set, so a chance is relative to that set's habits."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.utils.class_weight import compute_sample_weight

    rows: list[dict[str, float]] = []
    kept: list[bool] = []
    weights: list[float] = []
    for pairs in sets:
        share = _GRAMS_A_SET / sum(4 * len(tokens(source)) for source, _ in pairs)
        for source, references in pairs:
            written = [grams(tokens(reference)) for reference in references]
            for gram, features in gram_features(source):
                if chance.random() < share:
                    rows.append(features)
                    kept.append(gram in chance.choice(written))
        weights += list(compute_sample_weight("balanced", kept[len(weights) :]))
    uses = Counter(token for pairs in sets for source, _ in pairs for token in set(tokens(source)))
    rows = _with_common_words(rows, {token for token, count in uses.items() if count >= 40})
    return fit_linear(LogisticRegression(C=0.1, max_iter=500), rows, kept, sample_weight=weights)


def _fit_gain(sets: Sequence[Pairs], selector: Selector, model: Generator) -> Linear:
    """The break-even chance whose picks have the best corpus SARI, summed over the sets."""
    recipe, sari = FaithfulRecipe(model, Settings(AUTO), FaithfulnessCheck(), selector), Sari()
    gains = [gain_at(hundredths / 100) for hundredths in range(30, 71)]
    totals = np.zeros(len(gains))
    for pairs in sets:
        sources = [source for source, _ in pairs]
        outputs = [[by_rule(AUTO, source) for source in sources]]
        for kind in AUTO_PROMPTS:
            requests = [recipe.request(kind, text, Passage(text)) for text in outputs[0]]
            outputs.append([reply.text for reply in model.generate(requests, f"candidates by {kind}")])
        corpus = Corpus(sources, [references for _, references in pairs])
        statistics = np.stack([sari.statistics(corpus, texts) for texts in outputs], axis=1)
        features = [[selector.features(source, texts[at]) for texts in outputs] for at, source in enumerate(sources)]
        picks = [[np.argmax([gain.value(row) for row in rows]) for rows in features] for gain in gains]
        totals += sari.scores(statistics[np.arange(len(sources)), picks].sum(1))[:, 0]
    return gains[np.convolve(totals, np.ones(5), "same").argmax()]  # a lone peak would be chance


def fit_planner(sentences: Source) -> dict[str, Linear]:
    """Learn which sentences the writers of lay summaries delete."""
    from sklearn.linear_model import LogisticRegression

    data = load_input(sentences, "2025-1.1")
    if "label" not in data.frame or (data.frame["label"] == "delete").nunique() < 2:
        raise InputError(f"{data.name}: the planner needs a column `label` in which some sentences have `delete`")
    rows, deleted = [], []
    for _, document in data.frame.groupby("pair_id", sort=False):
        texts = list(document["complex"])
        rows += [planning.features(texts, place) for place in range(len(texts))]
        deleted += list(document["label"] == "delete")
    uses = Counter(word for text in data.frame["complex"] for word in set(words(text)))
    rows = _with_common_words(rows, {word for word, count in uses.items() if count >= 60})
    return {"drop": fit_linear(LogisticRegression(C=0.3, max_iter=1000), rows, deleted)}


def _with_common_words(rows: list[dict[str, float]], common: set[str]) -> list[dict[str, float]]:
    """A rare word would tie the weights to the topics of the training set."""
    names = {name for row in rows for name in row}
    rare = {name for name in names if name.startswith(("word ", "sentence has ")) and name.split()[-1] not in common}
    return [{name: value for name, value in row.items() if name not in rare} for row in rows]
