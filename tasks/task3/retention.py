"""Which words of a source people keep when they simplify it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from evaluation.text.ngrams import ORDERS
from inference.linear import Linear
from tasks.task3.difficulty import zipf

Gram = tuple[str, ...]
TOKEN = regex.compile(r"\w+(?:[-'’]\w+|[.,]\d+)*|[^\w\s]")


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text.lower())


def grams(sequence: Sequence[str]) -> Counter[Gram]:
    return Counter(
        tuple(sequence[start : start + order])
        for order in range(1, ORDERS + 1)
        for start in range(len(sequence) - order + 1)
    )


def gram_features(source: str) -> Iterator[tuple[Gram, dict[str, float]]]:
    """Each n-gram of the source, with what tells whether a reference has it too."""
    spelled = TOKEN.findall(source)
    lower = [token.lower() for token in spelled]
    whole = {f"sentence has {token}": 2 / math.sqrt(len(lower) + 9) for token in lower if token.isalpha()}
    whole["log length"] = math.log(1 + len(lower))
    own, depth = [], 0
    for place, token in enumerate(spelled):
        depth = max(0, depth + (token == "(") - (token == ")"))
        shape = "number" if token[0].isdigit() else "name" if place and token[0].isupper() else "plain"
        kinds = [f"word {lower[place]}", f"{shape} zipf {round(zipf(lower[place]))}", f"letters {min(len(token), 12)}"]
        own.append([*kinds, f"fifth {5 * place // len(spelled)}", *["bracketed"] * (depth > 0 or token == ")")])
    for order in range(1, ORDERS + 1):
        for start in range(len(lower) - order + 1):
            features = {**whole, f"order {order}": 1.0}
            for names in own[start : start + order]:
                for name in names:
                    features[name] = features.get(name, 0) + order**-0.5
            yield tuple(lower[start : start + order]), features


def keep_chances(source: str, model: Linear) -> dict[Gram, float]:
    return {gram: model.probability(features) for gram, features in gram_features(source)}
