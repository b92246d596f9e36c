import json

import pytest

from aoa_translation.__main__ import SAMPLES
from aoa_translation.pipeline import Simplifier
from aoa_translation.settings import Settings, Training
from aoa_translation.training import loop
from inference import LanguageModel
from inference.checkpoints import find_checkpoint
from submissions import InputError

PAIRS = SAMPLES / "translations.json"
pytestmark = pytest.mark.filterwarnings("ignore:.*left out")


def shrunk(folder, name, auto_class, **size):
    """A model of random weights, with a real model's architecture and tokenizer."""
    import transformers

    real = find_checkpoint(name).folder
    transformers.set_seed(0)
    config = transformers.AutoConfig.from_pretrained(real, **size)
    getattr(transformers, auto_class).from_config(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(real).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def chat_model(tmp_path_factory):
    size = {"hidden_size": 72, "intermediate_size": 32, "num_hidden_layers": 1, "head_dim": 8}
    return shrunk(
        tmp_path_factory.mktemp("chat"), "HuggingFaceTB/SmolLM2-135M-Instruct", "AutoModelForCausalLM", **size
    )


def test_a_killed_training_resumes_to_the_same_adapter(chat_model, reader, tmp_path, monkeypatch):
    training, whole, resumed = Training(epochs=2, batch_size=3, learning_rate=0.01), tmp_path / "a", tmp_path / "b"
    losses = loop.train(PAIRS, PAIRS, chat_model, whole, training, reader)
    assert losses["dev_loss"][1] < losses["dev_loss"][0]
    config = json.loads((whole / "adapter_config.json").read_text())
    assert (config["r"], config["lora_alpha"], len(config["target_modules"])) == (16, 32, 7)

    real, calls = loop._mean_loss, []

    def dying(*arguments):
        calls.append(arguments)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(loop, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(loop, "_mean_loss", dying)
    with pytest.raises(KeyboardInterrupt):
        loop.train(PAIRS, PAIRS, chat_model, resumed, training, reader)
    loop.train(PAIRS, PAIRS, chat_model, resumed, training, reader)
    assert len(calls) == 7  # four steps, two dev losses, and the one step that was lost
    assert (resumed / "adapter_model.safetensors").read_bytes() == (whole / "adapter_model.safetensors").read_bytes()

    with pytest.raises(InputError, match="other settings"):
        loop.train(PAIRS, PAIRS, chat_model, resumed, Training(epochs=3), reader)
    tuned, untuned = (LanguageModel(chat_model, adapter=adapter, engine="torch") for adapter in (whole, None))
    outputs = [
        Simplifier(reader, model, Settings("paper", 1)).simplify(PAIRS)["simplified"] for model in (tuned, untuned)
    ]
    assert not outputs[0].equals(outputs[1])


def test_the_post_editor_keeps_its_epoch_of_least_dev_loss(reader, tmp_path, monkeypatch):
    size = {"d_model": 16, "d_ff": 16, "d_kv": 4, "num_layers": 1, "num_decoder_layers": 1}
    base = shrunk(tmp_path / "t5", "google-t5/t5-small", "AutoModelForSeq2SeqLM", **size)
    real, dev_losses, output, seen = loop._mean_loss, iter([2.0, 1.0, 3.0]), tmp_path / "editor", []

    def scripted_loss(learner, model, examples):
        if model.training:
            return real(learner, model, examples)
        seen.append(model.shared.weight.clone())
        return next(dev_losses)

    monkeypatch.setattr(loop, "_mean_loss", scripted_loss)
    losses = loop.train(PAIRS, PAIRS, base, output, Training("post-editor", epochs=3), reader)
    assert list(losses["kept"]) == [False, True, False]
    from safetensors.torch import load_file

    assert [load_file(output / "model.safetensors")["shared.weight"].equal(weight) for weight in seen] == [
        False,
        True,
        False,
    ]
    run = Simplifier(reader, object(), Settings("post-editor", post_editor=str(output))).simplify(PAIRS)
    assert (run["simplified"] != run["translation"]).sum() >= 6


def test_a_folder_of_other_files_is_not_written_to(tmp_path):
    (tmp_path / "model.safetensors").write_text("precious")
    with pytest.raises(InputError, match="not empty"):
        loop.train(PAIRS, PAIRS, "unused", tmp_path)
