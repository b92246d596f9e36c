"""T5 cut down to one question: how much likelier is its first word to be "true" than "false"?

Both halves take their weights from a transformers T5. `padding` has a number for each token: 0, or minus infinity after
the prompt's end.
"""

from typing import Any

from torch import Tensor, nn
from torch.nn import functional


class PromptEncoder(nn.Module):
    def __init__(self, model: Any, max_length: int) -> None:
        super().__init__()
        self.encoder, self.heads, self.head_size = model.encoder, model.config.num_heads, model.config.d_kv
        bias = model.encoder.block[0].layer[0].SelfAttention.compute_bias(max_length, max_length)
        self.register_buffer("position_bias", bias.detach().contiguous())

    def forward(self, tokens: Tensor, padding: Tensor | None = None) -> Tensor:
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


class FirstWordDecoder(nn.Module):
    """Gives the logit of the first of two words minus that of the second."""

    def __init__(self, model: Any, first: int, second: int) -> None:
        super().__init__()
        config, words = model.config, model.lm_head.weight.detach()
        self.decoder, self.heads, self.head_size = model.decoder, config.num_heads, config.d_kv
        scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1.0
        self.register_buffer("direction", (words[first] - words[second]) * scale)
        self.register_buffer("start", model.decoder.embed_tokens.weight.detach()[config.decoder_start_token_id].clone())

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        word = self.start.expand(states.shape[0], 1, -1)
        for block in self.decoder.block:
            own, cross, feed_forward = block.layer
            # A single token attends only to itself.
            word = word + own.SelfAttention.o(own.SelfAttention.v(own.layer_norm(word)))
            word = word + self._attend_across(cross.EncDecAttention, cross.layer_norm(word), states, padding)
            word = feed_forward(word)
        return (self.decoder.final_layer_norm(word)[:, 0].float() * self.direction).sum(-1)

    def _attend_across(self, attention: Any, word: Tensor, states: Tensor, padding: Tensor) -> Tensor:
        # Project the one query back and the one result forward, instead of a key and a value for each token.
        keys, values = (layer.weight.reshape(self.heads, self.head_size, -1) for layer in (attention.k, attention.v))
        query = attention.q(word).reshape(-1, self.heads, self.head_size).transpose(0, 1)
        scores = (query @ keys).transpose(0, 1) @ states.transpose(1, 2) + padding[:, None, :]
        mixed = (scores.softmax(-1) @ states).transpose(0, 1) @ values.transpose(1, 2)
        return attention.o(mixed.transpose(0, 1).reshape(-1, 1, self.heads * self.head_size))
