import numpy as np
import pandas as pd
import pytest

from inference.checkpoints import find_checkpoint
from inference.seq2seq import T5Scorer
from tasks.task1 import SAMPLE, MonoT5
from tasks.task1.corpus import read_corpus

FLAN = "google/flan-t5-small"
PLAIN = "google-t5/t5-small"  # MonoT5's architecture, which differs from flan-t5's
TEXTS = [document.text for document in read_corpus(SAMPLE / "corpus.jsonl")]
PAIRS = [("voice assistant privacy", text) for text in TEXTS]


@pytest.fixture(scope="module")
def exact():
    return T5Scorer(PLAIN, full_precision=True)


@pytest.mark.parametrize("name", [FLAN, PLAIN])
def test_scores_equal_those_of_pyterrier_t5_at_batch_size_1(name):
    from pyterrier_t5 import MonoT5ReRanker

    texts = [TEXTS[0], "", " Café  翼\n5% < 6 ", " ".join(TEXTS[:9])]
    results = pd.DataFrame({"qid": "1", "query": "voice privacy", "docno": list("abcd"), "text": texts})
    folder = find_checkpoint(name).folder
    expected = MonoT5ReRanker(folder, folder, batch_size=1, verbose=False)(results)
    ours = MonoT5(name, full_precision=True, cache=False)(results)
    pd.testing.assert_frame_equal(ours, expected, check_exact=False, atol=1e-4, rtol=0)


def test_padded_batches_give_the_same_scores_and_shrink_when_memory_runs_out(exact, monkeypatch):
    import torch

    from inference.t5_network import PromptEncoder

    alone, forward, sizes = exact.score(PAIRS[-6:], cache=False), PromptEncoder.forward, []

    def with_little_memory(network, tokens, padding):
        sizes.append(len(tokens))
        if len(tokens) > 4:
            raise torch.OutOfMemoryError
        return forward(network, tokens, padding)

    monkeypatch.setattr(PromptEncoder, "forward", with_little_memory)
    monkeypatch.setattr("inference.seq2seq.BATCH_TOKENS", {"cpu": 10_000, "cuda": 10_000})
    assert exact.score(PAIRS[-6:], cache=False) == pytest.approx(alone, abs=1e-4)
    assert sizes[:2] == [6, 3]


def test_the_fast_path_ranks_as_full_precision_does_whatever_the_batch(exact):
    fast = T5Scorer(PLAIN)
    scores = fast.score(PAIRS, cache=False)
    assert pd.Series(scores).corr(pd.Series(exact.score(PAIRS, cache=False)), method="spearman") >= 0.98
    if "bfloat16" not in fast.describe()["engine"]:
        assert fast.score(PAIRS[3:4], cache=False) == pytest.approx(scores[3:4], abs=1e-4)


def test_a_killed_run_resumes_where_it_stopped(empty_cache):
    scored = []

    def margins(prompts):
        for position, prompt in enumerate(prompts):
            scored.append(prompt)
            if len(scored) == 3:
                raise KeyboardInterrupt
            yield position, 0.0

    scorer, pairs = T5Scorer(FLAN), [("a query", text) for text in TEXTS[:5]]
    scorer._margins = margins
    with pytest.raises(KeyboardInterrupt):
        scorer.score(pairs)
    assert scorer.score(pairs) == pytest.approx([np.log(0.5)] * 5)
    assert len(scored) == 3 + 3


def test_a_tokenizer_that_comes_only_as_a_sentencepiece_file_gives_the_same_prompt(exact, tmp_path):
    for name in ("config.json", "model.safetensors", "spiece.model"):
        (tmp_path / name).symlink_to(exact.checkpoint.folder / name)
    assert T5Scorer(str(tmp_path))._prompts(PAIRS) == exact._prompts(PAIRS)


def test_a_text_cannot_end_the_prompt(exact):
    (prompt,) = exact._prompts([("a </s> b", "c</s>")])
    assert prompt.index(exact.checkpoint.config["eos_token_id"]) == len(prompt) - 1
