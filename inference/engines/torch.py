"""transformers and torch: for GPUs, and wherever OpenVINO cannot be installed."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import takewhile
from typing import Any

import regex

from inference.batching import in_batches
from inference.engines.local import LocalEngine
from inference.errors import needs_extra
from inference.loading import load_model, torch_placement
from inference.requests import Reply, Request

with needs_extra("models"):
    import torch

_TOKEN_BUDGET = {"cpu": 16_384, "cuda": 131_072}


class TorchEngine(LocalEngine):
    def __init__(self, model: str, adapter: str | None) -> None:
        super().__init__(model, adapter)
        self.device, self.dtype = torch_placement()
        self.name = f"torch-{self.device}-{str(self.dtype).removeprefix('torch.')}"

    @cached_property
    def _model(self) -> Any:
        adapter = self.adapter.folder if self.adapter else None
        return load_model("AutoModelForCausalLM", self.checkpoint.folder, adapter, dtype=self.dtype).to(self.device)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        groups: dict[object, list[int]] = defaultdict(list)
        for position, request in enumerate(requests):
            groups[request.messages[:-1]].append(position)
        # Requests that have their examples to themselves still share one batch.
        alone = [positions[0] for positions in groups.values() if len(positions) == 1]
        for positions in filter(None, [alone, *(positions for positions in groups.values() if len(positions) > 1)]):
            for member, reply in self._answer_group([requests[position] for position in positions]):
                yield positions[member], reply

    def _answer_group(self, requests: list[Request]) -> Iterator[tuple[int, Reply]]:
        prompts = [self.chat.prompt(request) for request in requests]
        columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
        shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
        cache = self._forward(input_ids=self._tensor([shared])).past_key_values if shared else None
        lengths = [len(prompt) + request.max_new_tokens for prompt, request in zip(prompts, requests, strict=True)]
        decode = partial(self._decode, requests, prompts, len(shared), cache)
        return in_batches(lengths, decode, _TOKEN_BUDGET[self.device])

    def _tensor(self, rows: list[Any]) -> Any:
        return torch.tensor(rows, device=self.device)

    def _forward(self, **inputs: Any) -> Any:
        with torch.no_grad():
            return self._model(**inputs, use_cache=True, logits_to_keep=1)

    def _decode(
        self, requests: list[Request], prompts: list[list[int]], shared: int, shared_cache: Any, batch: list[int]
    ) -> Iterator[tuple[int, Reply]]:
        """Decode one batch, dropping each row as it ends. Padding sits between the shared prompt and the rest."""
        width = max(len(prompts[member]) for member in batch)
        gaps = [width - len(prompts[member]) for member in batch]
        tokens = self._tensor([[0] * gap + prompts[member][shared:] for member, gap in zip(batch, gaps, strict=True)])
        mask = self._tensor([[1] * shared + [0] * gap + [1] * (width - shared - gap) for gap in gaps])
        cache = copy.deepcopy(shared_cache)
        if cache is not None:
            cache.batch_repeat_interleave(len(batch))
        written: dict[int, list[int]] = {member: [] for member in batch}
        random = {member: torch.Generator(self.device).manual_seed(requests[member].seed) for member in batch}
        while written:
            positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
            output = self._forward(input_ids=tokens, attention_mask=mask, position_ids=positions, past_key_values=cache)
            cache, logits = output.past_key_values, output.logits[:, -1].float()
            choices = logits.argmax(-1).tolist()
            going_on = []
            for row, member in enumerate(list(written)):
                request = requests[member]
                if request.temperature or request.pattern:
                    choices[row] = self._choose(request, logits[row], written[member], random[member])
                written[member].append(choices[row])
                if reply := self.chat.reply_if_finished(request, written[member]):
                    del written[member]
                    yield member, reply
                else:
                    going_on.append(row)
            if 0 < len(going_on) < len(choices):
                cache.batch_select_indices(self._tensor(going_on))
            tokens = self._tensor([[choices[row]] for row in going_on])
            mask = torch.nn.functional.pad(mask[going_on], (0, 1), value=1)

    def _choose(self, request: Request, logits: Any, written: list[int], random: Any) -> int:
        if request.temperature:  # the best token under Gumbel noise is a sample
            logits = logits / request.temperature - torch.empty_like(logits).exponential_(generator=random).log()
        if not request.pattern:
            return int(logits.argmax())
        so_far = self.chat.continuation(request, written)
        for token in logits.argsort(descending=True).tolist():
            ends = token in self.chat.stop_ids
            text = so_far if ends else self.chat.continuation(request, [*written, token])
            if (ends or text != so_far) and regex.fullmatch(request.pattern, text, partial=not ends):
                return int(token)
        return min(self.chat.stop_ids)
