import pickle
from concurrent.futures import ThreadPoolExecutor

import diskcache
import pytest

from inference import LanguageModel, Message, ModelError, Reply, Request
from inference.batching import in_batches
from inference.cache import answer_once
from inference.prompts import load_prompt
from inference.search import Verdict, propose_and_check
from inference.storage import build_once


def doubling(asked):
    def compute(questions):
        asked.extend(questions)
        return [(position, 2 * question) for position, question in enumerate(questions)]

    return compute


def test_each_question_is_computed_once_for_each_identity(empty_cache):
    asked = []
    assert answer_once([1, 2, 1], doubling(asked), identity="a", label="") == [2, 4, 2]
    assert answer_once([2, 3], doubling(asked), identity="a", label="") == [4, 6]
    assert answer_once([2], doubling(asked), identity="b", label="") == [4]
    assert answer_once([2], doubling(asked), identity="a", enabled=False, label="") == [4]
    assert asked == [1, 2, 3, 2, 2]


def test_a_pickle_in_the_cache_is_never_loaded(empty_cache, monkeypatch):
    answer_once([1], doubling([]), identity="a", label="")
    with diskcache.Cache(empty_cache / "answers-v1") as cache:
        cache[next(iter(cache))] = {"an": "object"}
    monkeypatch.setattr(pickle, "load", lambda *_: pytest.fail("unpickled"))
    assert answer_once([1], doubling([]), identity="a", label="") == [2]


def test_a_damaged_cache_is_named(empty_cache):
    (empty_cache / "answers-v1").mkdir()
    (empty_cache / "answers-v1" / "cache.db").write_text("not a database " * 100)
    with pytest.raises(ModelError, match=r"cannot use the cache in .*answers-v1"):
        answer_once([1], doubling([]), identity="a", label="")


def test_an_interrupted_build_is_not_taken_for_a_finished_one(tmp_path):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_once(tmp_path / "model", interrupted)
    (tmp_path / "model.partial").mkdir()  # what a kill leaves
    (tmp_path / "model.partial" / "half").touch()
    builds = []
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(build_once, [tmp_path / "model"] * 3, [builds.append] * 3))
    assert len(builds) == 1
    assert list((tmp_path / "model").iterdir()) == []


def test_running_out_of_memory_shrinks_the_batch_and_answers_each_item_once():
    import torch

    def run(batch):
        yield batch[0], "done"
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        yield from ((position, "done") for position in batch[1:])

    assert sorted(position for position, _ in in_batches([10] * 20, run, 1000)) == list(range(20))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_prompt_file_is_filled_in_one_pass(tmp_path, encoding):
    file = tmp_path / "p.txt"
    file.write_bytes('### System\r\nCafé rules: {"a": 1}\r\n### user\r\n{text} / {other}\r\n'.encode(encoding))
    assert load_prompt(file).messages(text="{other}\n### user", other="x") == (
        Message("system", 'Café rules: {"a": 1}'),
        Message("user", "{other}\n### user / x"),
    )


def test_a_prompt_without_its_field_is_refused(tmp_path):
    (tmp_path / "p.txt").write_text("Simplify this.")
    with pytest.raises(ModelError, match=r"p\.txt: the prompt lacks the field \{text\}"):
        load_prompt(tmp_path / "p.txt", required=("text",))


def test_a_folder_of_pickled_weights_is_refused(tmp_path):
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(ModelError, match=r"no \.safetensors"):
        LanguageModel(tmp_path).describe()


def test_the_search_asks_again_only_for_rejected_items_and_keeps_the_best():
    batches = []

    class Echo:
        def generate(self, requests, label):
            batches.append(len(requests))
            return [Reply(str(request.seed)) for request in requests]

    def propose(search):
        return [] if search.best else [Request((), seed=2 * len(search.rounds) + extra) for extra in (0, 1)]

    def check(replies):
        return [Verdict(r.text, ("small",) * (int(r.text) < search.item), int(r.text)) for search, r in replies]

    assert [search.best.text for search in propose_and_check([0, 3], Echo(), propose, check)] == ["1", "3"]
    assert batches == [4, 2]
