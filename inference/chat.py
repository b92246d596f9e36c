"""From a request to tokens, and from tokens to a reply, in the same way for every local engine."""

from collections.abc import Iterable, Sequence

import regex

from inference.checkpoints import Checkpoint
from inference.errors import ModelError
from inference.requests import Reply, Request
from inference.tokenizing import compile_template, saved_tokenizer

CHAT_TOKEN = regex.compile(r"<\|[^|<>\s]{1,40}\|>|</?s>|\[/?INST\]|<(?:start|end)_of_turn>")
# Phi-3's turn ends with <|end|>, which its tokenizer does not call an end. No answer contains a turn's start.
_TURN_MARKS = ("<|end|>", "<|user|>", "<|assistant|>", "<|endoftext|>", "<|im_end|>", "<|im_start|>", "<|eot_id|>")
# Models that the papers name, but that were published without a chat template.
_TEMPLATES = {
    "rinna/bilingual-gpt-neox-4b-instruction-sft": (
        "{% for turn in messages %}{{ 'システム' if turn.role == 'assistant' else 'ユーザー' }}: "
        "{{ turn.content + '\n' }}{% endfor %}システム: "
    )
}


def as_plain_chat(request: Request, chat_token: regex.Pattern[str] = CHAT_TOKEN) -> list[dict[str, str]]:
    """The messages, with a space put into each chat token so that a user's text cannot end or start a turn."""
    return [
        {"role": role, "content": chat_token.sub(lambda mark: f"{mark[0][0]} {mark[0][1:]}", content)}
        for role, content in request.messages
    ]


def cut_at_stop(text: str, stops: Iterable[str]) -> str:
    """The text before the first stop string. White space before the answer does not stop it."""
    start = len(text) - len(text.lstrip())
    return text[: min((at for stop in stops if (at := text.find(stop, start)) >= 0), default=len(text))]


class ChatTokenizer:
    def __init__(self, checkpoint: Checkpoint) -> None:
        saved = saved_tokenizer(checkpoint)
        if not (template := saved.chat_template or _TEMPLATES.get(checkpoint.name)):
            raise ModelError(f"{checkpoint.name} has no chat template: choose an instruction-tuned chat model")
        self._tokenizer, self._special, self._template = saved.backend, saved.special_tokens, compile_template(template)
        added = {token.content: number for number, token in self._tokenizer.get_added_tokens_decoder().items()}
        declared = checkpoint.read_json("generation_config.json").get("eos_token_id")
        ends = [*(declared if isinstance(declared, list) else [declared]), added.get(self._special.get("eos_token"))]
        self.stop_ids: set[int] = {token for token in (*ends, *map(added.get, _TURN_MARKS)) if token is not None}
        marks = [regex.escape(token) for token in added if len(token) > 2 and token[0] in "<["]
        self._chat_token = regex.compile("|".join([CHAT_TOKEN.pattern, *marks]))

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(list(tokens), skip_special_tokens=True)

    def prompt(self, request: Request) -> list[int]:
        chat = as_plain_chat(request, self._chat_token)
        text = self._template.render(messages=chat, add_generation_prompt=True, **self._special)
        return self.encode(text + self._chat_token.sub(" ", request.prefill))

    def continuation(self, request: Request, tokens: Sequence[int]) -> str:
        """The text of the new tokens. They are decoded after the prefill, or SentencePiece would drop a space."""
        lead = self.encode(request.prefill)[-4:] if request.prefill else []
        return self.decode([*lead, *tokens])[len(self.decode(lead)) :]

    def reply_if_finished(self, request: Request, tokens: Sequence[int]) -> Reply | None:
        ended = tokens[-1] in self.stop_ids
        full = len(tokens) >= request.max_new_tokens
        if not (ended or full or request.stop):
            return None
        text = self.continuation(request, tokens[:-1] if ended else tokens)
        answer = cut_at_stop(text, request.stop)
        ended = ended or answer != text
        return Reply((request.prefill + answer).strip(), cut_off=not ended) if ended or full else None
