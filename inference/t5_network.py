"""T5 cut down to one question: how likely is its first word to be "true" and not "false"?"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class FirstWordNetwork(nn.Module):
    """Gives the logit of the first of two words minus that of the second, with the weights of a transformers T5."""

    def __init__(self, model: Any, words: tuple[int, int], max_length: int) -> None:
        super().__init__()
        config = model.config
        self.heads, self.head_size = config.num_heads, config.d_kv
        self.encoder, self.decoder = model.encoder, model.decoder
        with torch.no_grad():
            bias = model.encoder.block[0].layer[0].SelfAttention.compute_bias(max_length, max_length)
            scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1.0
            direction = (model.lm_head.weight[words[0]] - model.lm_head.weight[words[1]]) * scale
            start = model.decoder.embed_tokens.weight[config.decoder_start_token_id].clone()
        self.register_buffer("position_bias", bias.contiguous())
        self.register_buffer("direction", direction)
        self.register_buffer("start", start)

    def forward(self, tokens: Tensor, padding: Tensor | None = None) -> Tensor:
        """`padding` has the shape of `tokens`: 0 at a token, and minus infinity after the last."""
        states = self._encode(tokens, padding)
        word = self.start.expand(tokens.shape[0], 1, -1)
        for block in self.decoder.block:
            own, cross, feed_forward = block.layer
            # A single token attends only to itself.
            word = word + own.SelfAttention.o(own.SelfAttention.v(own.layer_norm(word)))
            word = word + self._attend_across(cross.EncDecAttention, cross.layer_norm(word), states, padding)
            word = feed_forward(word)
        return (self.decoder.final_layer_norm(word)[:, 0].float() * self.direction).sum(-1)

    def _encode(self, tokens: Tensor, padding: Tensor | None) -> Tensor:
        length = tokens.shape[1]
        bias = self.position_bias[:, :, :length, :length]
        if padding is not None:
            bias = bias.to(padding.dtype) + padding[:, None, None, :]
        states = self.encoder.embed_tokens(tokens)
        for block in self.encoder.block:
            own, feed_forward = block.layer
            attention, normed = own.SelfAttention, own.layer_norm(states)
            query, key, value = (self._by_head(project(normed)) for project in (attention.q, attention.k, attention.v))
            mixed = functional.scaled_dot_product_attention(query, key, value, attn_mask=bias, scale=1.0)
            states = feed_forward(states + attention.o(mixed.transpose(1, 2).flatten(2)))
        return self.encoder.final_layer_norm(states)

    def _by_head(self, vectors: Tensor) -> Tensor:
        return vectors.reshape(vectors.shape[0], -1, self.heads, self.head_size).transpose(1, 2)

    def _attend_across(self, attention: Any, word: Tensor, states: Tensor, padding: Tensor | None) -> Tensor:
        # Project the one query back and the one result forward, instead of a key and a value for each token.
        keys, values = (layer.weight.reshape(self.heads, self.head_size, -1) for layer in (attention.k, attention.v))
        query = attention.q(word).reshape(-1, self.heads, self.head_size).transpose(0, 1)
        scores = (query @ keys).transpose(0, 1) @ states.transpose(1, 2)
        if padding is not None:
            scores = scores + padding[:, None, :]
        mixed = (scores.softmax(-1) @ states).transpose(0, 1) @ values.transpose(1, 2)
        return attention.o(mixed.transpose(0, 1).reshape(-1, 1, self.heads * self.head_size))
