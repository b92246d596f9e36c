"""COMET needs an environment of its own. Its real checkpoint is large, so a tiny one is built here."""

import math

import pytest

from evaluation.aoa.comet import Comet
from evaluation.text import Corpus


def test_comet_equals_the_packages_own_scores(tmp_path):
    comet = pytest.importorskip("comet", reason="unbabel-comet is not installed")
    import pytorch_lightning
    import torch
    import transformers
    import yaml

    encoder, name = tmp_path / "encoder", "FacebookAI/xlm-roberta-base"
    size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.XLMRobertaModel(transformers.AutoConfig.from_pretrained(name, **size)).save_pretrained(encoder)
    transformers.AutoTokenizer.from_pretrained(name).save_pretrained(encoder)
    model = comet.models.RegressionMetric(pretrained_model=str(encoder), hidden_sizes=[8])
    (tmp_path / "checkpoints").mkdir()
    file, settings = tmp_path / "checkpoints" / "model.ckpt", dict(model.hparams)
    state = {"state_dict": model.state_dict(), "hyper_parameters": settings}
    torch.save(state | {"pytorch-lightning_version": pytorch_lightning.__version__}, file)
    (tmp_path / "hparams.yaml").write_text(yaml.safe_dump(settings))

    references = ["The cat sleeps.", "A cat is asleep."]
    samples = [{"src": "Die Katze schläft.", "mt": "The cat naps.", "ref": text} for text in references]
    expected = max(model.predict(samples, gpus=0, progress_bar=False).scores)
    corpus = Corpus(["", ""], [references, references], ["Die Katze schläft.", ""])
    with pytest.warns(match="no source"):
        scored, without_source = Comet(str(file)).values(corpus, ["The cat naps.", "The cat naps."])
    assert scored == pytest.approx(100 * expected, abs=1e-3)
    assert math.isnan(without_source)
