"""Pairs of a hard translation and an easy reference, made by back-translating simple text."""

import json
import random
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from aoa_translation.reader import Reader
from aoa_translation.translators import Translator
from evaluation.aoa.lexicon import fold
from evaluation.faithfulness.sentences import split_sentences
from evaluation.text import Bleu, score_texts
from submissions import InputError, read_table
from submissions.atomic import atomic_write
from submissions.errors import warn
from submissions.tables import LINE_COLUMN, Source
from submissions.values import to_text

FORMAT_VERSION = 1
SHARES = {"train": 0.8, "dev": 0.1, "test": 0.1}
FILES = ("train.json", "dev.json", "test.json", "differences.png", "manifest.json")
LEAST_DIFFERENCE = 0.5
TEXTS = ["source", "translation", "reference"]
_SPLIT_NAMES = {"train": "train", "dev": "dev", "valid": "dev", "validation": "dev", "test": "test"}
_WHOLE_SENTENCE = re.compile(r"""[.!?]["'”’)]*$""")


@dataclass(frozen=True)
class BuiltDataset:
    pairs: pd.DataFrame
    """The pairs that were kept: id, source, translation, reference, split."""
    differences: pd.Series
    """For every pair, kept or not, the age of the translation's hardest word minus that of the reference's."""
    facts: dict[str, Any]

    def save(self, folder: Path) -> None:
        from aoa_translation.plots import plot_differences

        for split in SHARES:
            rows = self.pairs.loc[self.pairs["split"] == split, ["id", *TEXTS]]
            atomic_write(folder / f"{split}.json", rows.to_json(orient="records", force_ascii=False, indent=1) + "\n")
        plot_differences(self.differences, LEAST_DIFFERENCE, folder / "differences.png")
        atomic_write(folder / "manifest.json", json.dumps(self.facts, indent=2) + "\n")


def read_corpus(source: Source) -> pd.DataFrame:
    """Simple text, as lines or in a column `text`; or finished pairs, as in the authors' Parquet files."""
    if isinstance(source, str | Path) and (Path(source).is_dir() or Path(source).suffix.lower() == ".parquet"):
        frame = _read_parquet(Path(source))
    else:
        frame = read_table(source, ["text", "group", "hypothesis", *TEXTS])
    frame = frame.rename(columns={LINE_COLUMN: "text", "hypothesis": "translation"})
    needed = TEXTS if set(TEXTS) <= set(frame.columns) else ["text"]
    name = source if isinstance(source, str | Path) else "the frame"
    if not set(needed) <= set(frame.columns):
        raise InputError(f"{name}: there is no column text, nor source, hypothesis and reference")
    for column in needed:
        texts = []
        for row, cell in frame[column].items():
            try:
                texts.append("" if cell is None or cell != cell else to_text(cell))
            except ValueError as error:
                raise InputError(f"{name}, row {row}: {column}: {error}") from None
        frame[column] = texts
    return frame[[*needed, *frame.columns.intersection(["group", "split"])]]


def _read_parquet(path: Path) -> pd.DataFrame:
    frames = []
    for file in sorted(path.rglob("*.parquet")) if path.is_dir() else [path]:
        try:
            frame = pd.read_parquet(file)
        except ValueError as error:
            raise InputError(f"{file}: this is no Parquet file, or it is damaged") from error
        split = next(filter(None, map(_SPLIT_NAMES.get, re.findall("[a-z]+", file.stem.lower()))), None)
        frames.append(frame.assign(split=split))
    if not frames:
        raise InputError(f"{path}: the folder holds no .parquet file")
    return pd.concat(frames, ignore_index=True).rename(columns=str.lower)


def simple_sentences(corpus: pd.DataFrame, max_words: int = 60) -> pd.DataFrame:
    """The distinct sentences of `text`, as `reference`, without headings and Wikipedia's error lines."""
    lines = corpus.assign(reference=corpus["text"].str.split("\n")).explode("reference")
    lines = lines[~lines["reference"].str.startswith("Script error")]
    rows = (
        lines.assign(reference=lines["reference"].map(split_sentences)).explode("reference").dropna(subset="reference")
    )
    whole = [3 <= len(text.split()) <= max_words and bool(_WHOLE_SENTENCE.search(text)) for text in rows["reference"]]
    return rows.loc[whole].drop(columns="text").drop_duplicates("reference").reset_index(drop=True)


def back_translate(
    sentences: pd.DataFrame, forward: Translator, backward: Translator, language: str, pivot: str
) -> pd.DataFrame:
    """Add `source` and `translation`. A sentence is dropped if a translation of it is empty or runs on."""
    for column, given, translator, languages in (
        ("source", "reference", forward, (language, pivot)),
        ("translation", "source", backward, (pivot, language)),
    ):
        replies = translator.translate(list(sentences[given]), *languages)
        sentences = sentences.assign(**{column: [reply.text for reply in replies]})
        sentences = sentences.loc[[bool(reply.text) and not reply.cut_off for reply in replies]]
    return sentences


def build_dataset(
    corpus: Source,
    reader: Reader,
    forward: Translator,
    backward: Translator,
    *,
    pivot: str = "de",
    all_ages: bool = False,
    strict: bool = False,
    max_words: int = 60,
    limit: int | None = None,
    seed: int = 0,
) -> BuiltDataset:
    """Back-translate, filter and split. `limit` takes a random sample of the sentences, or the first pairs."""

    def ages(texts: pd.Series) -> pd.Series:
        return texts.map(lambda text: reader.lookup.hardest_age(text, strict)).astype(float)

    pairs = read_corpus(corpus)
    facts = {
        "format_version": FORMAT_VERSION,
        **reader.describe(),
        "all_ages": all_ages,
        "strict": strict,
        "seed": seed,
    }
    if "text" in pairs:
        sentences = simple_sentences(pairs, max_words).sample(frac=1, random_state=seed)
        if not all_ages:  # the age filter would drop these anyway, after the cost of translating them
            sentences = sentences[ages(sentences["reference"]) < reader.age]
        pairs = back_translate(sentences.iloc[:limit], forward, backward, reader.language, pivot)
        facts |= {"pivot": pivot, "forward": forward.describe(), "backward": backward.describe()}
    pairs = pairs[(pairs[TEXTS] != "").all(axis=1)].iloc[:limit].reset_index(drop=True)
    if pairs.empty:
        raise InputError("the input has no whole sentence that is easy enough for this age")
    hard, easy = ages(pairs["translation"]), ages(pairs["reference"])
    differences = (hard - easy).round(6)
    kept = pairs[(differences > LEAST_DIFFERENCE) & (all_ages | ((hard >= reader.age) & (easy < reader.age)))]
    kept = assign_splits(kept, seed)
    if empty := [split for split in SHARES if not (kept["split"] == split).any()]:
        warn(f"only {len(kept)} pairs are kept, so none is in {', '.join(empty)}: give more text")
    translations, references = list(pairs["translation"]), list(pairs["reference"])
    facts |= {
        "back_translated": len(pairs),
        "back_translation_bleu": score_texts(references, translations, references, [Bleu("cased")])["bleu"],
        "harder_by_over_0.5": int((differences > LEAST_DIFFERENCE).sum()),
        **{split: int((kept["split"] == split).sum()) for split in SHARES},
    }
    return BuiltDataset(kept.assign(id=range(1, len(kept) + 1)), differences, facts)


def assign_splits(pairs: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Split 8:1:1, keeping each `group` together and any split that is given. No text is left in two splits."""
    given = "split" in pairs and pairs["split"].isin(SHARES).all()
    if given:  # a text that is in two splits stays in the later one, so that a published test set stays whole
        pairs = pairs.sort_values("split", key=lambda splits: -splits.map(list(SHARES).index), kind="stable")
    owners: dict[str, object] = {}
    distinct = []
    for row, *texts in pairs[TEXTS].itertuples():
        keys = ["".join(re.findall(r"\w+", fold(text))) for text in texts]
        owner = pairs.at[row, "split"] if given else row
        distinct.append(all(owners.get(key, owner) == owner for key in keys))
        if distinct[-1]:
            owners |= dict.fromkeys(keys, owner)
    pairs = pairs.loc[distinct]
    if given:
        return pairs
    groups = [
        ("group", str(group)) if pd.notna(group) and group != "" else ("row", row)
        for row, group in pairs.reindex(columns=["group"])["group"].items()
    ]
    sizes = list(Counter(groups).items())
    random.Random(seed).shuffle(sizes)
    room, splits = {split: share * len(pairs) for split, share in SHARES.items()}, {}
    for group, size in sizes:
        splits[group] = max(room, key=room.__getitem__)
        room[splits[group]] -= size
    return pairs.assign(split=[splits[group] for group in groups])
