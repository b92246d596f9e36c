"""The yardstick: transformers' `generate` in bf16, as a notebook would call it."""

from collections.abc import Sequence
from typing import Any

import torch

from inference import Reply, Request
from inference.checkpoints import find_checkpoint
from inference.language_model import SMOL_LM
from inference.loading import load_model, load_tokenizer


class PlainLoop:
    """A `Generator` with no cache, no shared prompt and, by default, no batches. Loading is done up front."""

    constrains = False

    def __init__(self, name: str = SMOL_LM, batch_size: int = 1) -> None:
        folder = find_checkpoint(name).folder
        self.name, self.batch_size = name, batch_size
        self.tokenizer = load_tokenizer(folder)
        self.tokenizer.padding_side = "left"
        self.model = load_model("AutoModelForCausalLM", folder, dtype=torch.bfloat16)
        self.model.to("cuda" if torch.cuda.is_available() else "cpu")

    def generate(self, requests: Sequence[Request], label: str = "") -> list[Reply]:
        starts = range(0, len(requests), self.batch_size)
        return [reply for start in starts for reply in self._generate(requests[start : start + self.batch_size])]

    def _generate(self, requests: Sequence[Request]) -> list[Reply]:
        chats = [[message._asdict() for message in request.messages] for request in requests]
        texts = self.tokenizer.apply_chat_template(chats, tokenize=False, add_generation_prompt=True)
        texts = [text + request.prefill for text, request in zip(texts, requests, strict=True)]
        inputs = self.tokenizer(texts, padding=True, add_special_tokens=False, return_tensors="pt")
        limit = max(request.max_new_tokens for request in requests)
        outputs = self.model.generate(**inputs.to(self.model.device), max_new_tokens=limit, do_sample=False)
        return [
            Reply(
                (request.prefill + self.tokenizer.decode(tokens, skip_special_tokens=True)).strip(),
                cut_off=self.tokenizer.eos_token_id not in tokens,
            )
            for request, tokens in zip(requests, outputs[:, inputs["input_ids"].shape[1] :].tolist(), strict=True)
        ]

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer.encode(text))

    def fits(self, request: Request) -> bool:
        return True

    def describe(self) -> dict[str, Any]:
        return {"model": self.name, "engine": f"transformers generate, batches of {self.batch_size}"}
