import json

import pandas as pd
import pytest

from aoa_translation.dataset import FILES, build_dataset
from inference import Reply
from submissions import InputError, load_gold, load_input

pytestmark = pytest.mark.filterwarnings("ignore:only . pairs")


class Swapping:
    def __init__(self, old, new):
        self.old, self.new, self.texts = old, new, []

    def translate(self, texts, source, target):
        self.texts += texts
        return [Reply(text.replace(self.old, self.new)) for text in texts]

    def describe(self):
        return {}


def build(reader, corpus, **options):
    return build_dataset(corpus, reader, Swapping("live", "wohnen"), Swapping("wohnen", "reside"), **options)


def test_pairs_are_filtered_and_split_by_group(reader, tmp_path):
    rows = [{"text": f"Title\nWe live at {n}. Cats live at {n}. It is hot at {n}.", "group": n} for n in range(50)]
    rows += [{"text": "WE live at 1!"}, {"text": "We live by an inscription."}]
    built = build(reader, pd.DataFrame(rows))
    assert (built.facts["back_translated"], len(built.pairs)) == (151, 100)
    assert built.pairs["split"].value_counts().to_dict() == pytest.approx({"train": 80, "dev": 10, "test": 10}, abs=1)
    assert built.pairs.groupby("group")["split"].nunique().max() == 1
    assert 0 < built.facts["back_translation_bleu"] < 100
    built.save(tmp_path)
    assert sorted(file.name for file in tmp_path.iterdir()) == sorted(FILES)
    assert load_input(tmp_path / "test.json").ids == load_gold(tmp_path / "test.json").ids
    assert json.loads((tmp_path / "manifest.json").read_text())["format_version"] == 1


def test_the_difference_must_be_over_half_a_year(tmp_path):
    from aoa_translation.reader import Reader

    (path := tmp_path / "ages.csv").write_text("word,age\ncat,3.1\ndog,3.6\nfox,3.61\n")
    pairs = pd.DataFrame({"source": ["x", "y"], "translation": ["a dog", "a fox"], "reference": ["a cat", "the cat"]})
    assert list(build(Reader(10, path), pairs, all_ages=True).pairs["translation"]) == ["a fox"]
    assert build(Reader(10, path), pairs).pairs.empty


def test_the_authors_parquet_keeps_its_splits_without_a_shared_sentence(reader, tmp_path):
    for split, numbers in (("train", [1, 2]), ("validation", [3]), ("test", [2])):
        rows = [
            {
                "source": f"{split}{n}",
                "hypothesis": f"I reside at {n}.",
                "reference": f"I live at {n}.",
                "target": ["x"],
            }
            for n in numbers
        ]
        pd.DataFrame(rows).to_parquet(tmp_path / f"{split}-00000-of-00001.parquet")
    pairs = build(reader, tmp_path).pairs
    assert dict(zip(pairs["source"], pairs["split"], strict=True)) == {
        "train1": "train",
        "validation3": "dev",
        "test2": "test",
    }


@pytest.mark.parametrize(("name", "message"), [("a.parquet", "no Parquet"), ("a.txt", "no whole sentence")])
def test_useless_input_is_refused(reader, tmp_path, name, message):
    (tmp_path / name).write_text("Just a heading\n")
    with pytest.raises(InputError, match=message):
        build(reader, tmp_path / name)
