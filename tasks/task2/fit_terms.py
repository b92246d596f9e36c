"""Fit the two stages that find terms, so that they hold in fields that they have not seen."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from inference.encoders import Embedder
from inference.errors import needs_extra
from submissions import InputError, load_gold
from submissions.tables import Source
from tasks.task2.difficulty import PHRASE_ENCODER
from tasks.task2.evidence import span_features
from tasks.task2.examples import marked_sentences
from tasks.task2.reading import TERM_FORMATS, document_keys, read_sentences
from tasks.task2.spans import Sentence
from tasks.task2.tagger import SHAPE_FEATURES, likely_spans, word_encoder, word_features, word_tags
from tasks.task2.termhood import Termhood

with needs_extra("task2"):
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

FOLDS = 4
MOST_SENTENCES = 10_000


def read_marked(documents: Source, gold: Source, exclude: Source | None = None) -> pd.DataFrame:
    """The sentences with their terms, in the shape of `marked_sentences`."""
    data = read_sentences(documents)
    terms = load_gold(gold, TERM_FORMATS).frame.groupby("snt_id")["term"].agg(list).to_dict()
    frame = data.frame.assign(field="", doc_id=document_keys(data), terms=[terms.get(id, []) for id in data.ids])
    if exclude is not None:
        frame = frame[~frame["source_snt"].isin(read_sentences(exclude).frame["source_snt"])]
    if not any(frame["terms"]):
        raise InputError(f"{data.name}: no sentence to fit on has a term in the gold file; check that the ids agree")
    return frame.sample(min(len(frame), MOST_SENTENCES), random_state=0).sort_index()


def fit_terms(documents: Source | None = None, gold: Source | None = None, exclude: Source | None = None) -> Termhood:
    """Fit on the bundled sentences and, if given, a corpus. However large, the corpus weighs no more than they do.

    The second stage learns from a first stage that has not seen the sentence's field, as will be so in use.
    """
    frame = marked_sentences()
    bundled = len(frame)
    if documents is not None and gold is not None:
        frame = pd.concat([frame, read_marked(documents, gold, exclude)], ignore_index=True)
    sentences = list(map(Sentence, frame["source_snt"]))
    terms = [sentence.locate(marked) for sentence, marked in zip(sentences, frame["terms"], strict=True)]
    features = word_features(sentences, word_encoder())
    tags = [word_tags(*pair) for pair in zip(sentences, terms, strict=True)]
    in_corpus = np.arange(len(frame)) >= bundled
    weights = np.where(in_corpus, min(1, bundled / max(1, in_corpus.sum())), 1)

    def tagger(chosen: np.ndarray) -> np.ndarray:
        rows = [row for row in np.flatnonzero(chosen) if sentences[row].words]
        return _fit_tagger([features[row] for row in rows], [tags[row] for row in rows], weights[rows])

    folds = np.where(in_corpus, FOLDS, pd.factorize(frame["field"])[0] % FOLDS)
    taggers = {fold: tagger(folds != fold) for fold in set(folds)}
    likely = [likely_spans(sentences[row], features[row], taggers[fold]) for row, fold in enumerate(folds)]
    abstracts = list(zip(frame["field"], frame["doc_id"], strict=True))
    second = LogisticRegression(C=0.5, max_iter=500).fit(
        np.vstack(span_features(sentences, abstracts, likely, Embedder(PHRASE_ENCODER))),
        [span in marked for spans, marked in zip(likely, terms, strict=True) for span in spans],
        sample_weight=np.repeat(weights, list(map(len, likely))),
    )
    return Termhood(tagger(folds >= 0), np.append(second.coef_, second.intercept_))


def _fit_tagger(features: Sequence[np.ndarray], tags: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    words = np.vstack(features)
    centre, scale = words.mean(0), words.std(0) + 1e-3
    scale[-SHAPE_FEATURES:] = 0.25  # so that the penalty falls mostly on the vector
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # more steps change nothing
        model = LogisticRegression(C=0.003, max_iter=50).fit(
            (words - centre) / scale, np.concatenate(tags), sample_weight=np.repeat(weights, list(map(len, tags)))
        )
    slopes = (model.coef_ / scale).T
    return np.vstack([slopes, model.intercept_ - centre @ slopes])
