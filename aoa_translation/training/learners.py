"""What is trained: the model, how a pair becomes its tokens, and its loss."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from aoa_translation.baselines import post_editor_input
from aoa_translation.outcome import Item
from aoa_translation.paper import VARIANTS
from aoa_translation.prompting import Prompts
from aoa_translation.reader import Reader
from aoa_translation.settings import Training
from inference.chat import CHAT_TOKEN, ChatTokenizer
from inference.checkpoints import Checkpoint
from inference.errors import needs_extra
from inference.loading import load_model, load_tokenizer, torch_placement

with needs_extra("aoa"):
    import torch

_IGNORED = -100  # the label that cross_entropy skips


class Example(NamedTuple):
    prompt: list[int]
    answer: list[int]


def _padded(rows: Sequence[list[int]], value: int, device: Any) -> Any:
    return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, value).to(device)


def _summed_loss(logits: Any, labels: Any) -> Any:
    counted = labels != _IGNORED
    return torch.nn.functional.cross_entropy(logits[counted].float(), labels[counted], reduction="sum")


class AdapterLearner:
    """A chat model with LoRA on every linear layer. It sees the very request that the loop will send."""

    def __init__(self, base: Checkpoint, training: Training, reader: Reader, prompts: Prompts) -> None:
        self._base, self._training, self._reader, self._prompts = base, training, reader, prompts
        self._chat, self._end = ChatTokenizer(base), load_tokenizer(base.folder).eos_token_id

    def example(self, item: Item, reference: str) -> Example | None:
        request = VARIANTS[self._training.method].request(item, self._reader, self._prompts, strict=True)
        answer = " " + " ".join(CHAT_TOKEN.sub(" ", reference).split())
        return Example(self._chat.prompt(request), [*self._chat.encode(answer), self._end]) if request else None

    def load(self) -> Any:
        with needs_extra("aoa"):
            from peft import LoraConfig, get_peft_model

        device, dtype = torch_placement()
        model = load_model("AutoModelForCausalLM", self._base.folder, dtype=dtype).to(device)
        rank, alpha = self._training.rank, self._training.alpha
        adapted = get_peft_model(
            model, LoraConfig(r=rank, lora_alpha=alpha, target_modules="all-linear", task_type="CAUSAL_LM")
        )
        adapted.peft_config["default"].base_model_name_or_path = self._base.name
        return adapted

    def loss(self, model: Any, batch: Sequence[Example]) -> Any:
        # Padding is on the right, where no real token attends to it.
        tokens = _padded([prompt + answer[:-1] for prompt, answer in batch], self._end, model.device)
        labels = _padded([[_IGNORED] * (len(prompt) - 1) + answer for prompt, answer in batch], _IGNORED, model.device)
        kept = tokens.shape[1] - min(len(prompt) for prompt, _ in batch) + 1
        return _summed_loss(model(tokens, use_cache=False, logits_to_keep=kept).logits[:, -kept:], labels[:, -kept:])

    def save(self, model: Any, folder: Path) -> None:
        model.save_pretrained(folder, save_embedding_layers=False)
        (folder / "README.md").unlink(missing_ok=True)  # peft's empty model card


class PostEditorLearner:
    """A sequence-to-sequence model that writes the reference from the source, a separator and the translation."""

    def __init__(self, base: Checkpoint, training: Training) -> None:
        self._base, self._with_source = base, training.method == "post-editor"
        self._tokenizer = load_tokenizer(base.folder)

    def example(self, item: Item, reference: str) -> Example | None:
        if self._with_source and not item.source:
            return None
        encoded = self._tokenizer(post_editor_input(item, self._with_source), text_target=reference, verbose=False)
        return Example(encoded["input_ids"], encoded["labels"])

    def load(self) -> Any:
        return load_model("AutoModelForSeq2SeqLM", self._base.folder, dtype=torch.float32).to(torch_placement()[0])

    def loss(self, model: Any, batch: Sequence[Example]) -> Any:
        tokens = _padded([prompt for prompt, _ in batch], self._tokenizer.pad_token_id, model.device)
        labels = _padded([answer for _, answer in batch], _IGNORED, model.device)
        return _summed_loss(
            model(tokens, attention_mask=tokens != self._tokenizer.pad_token_id, labels=labels).logits, labels
        )

    def save(self, model: Any, folder: Path) -> None:
        model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)


Learner = AdapterLearner | PostEditorLearner
