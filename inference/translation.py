"""Generation with a sequence-to-sequence checkpoint: translating, post-editing and constrained beam search."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from inference.batching import in_batches
from inference.checkpoints import Checkpoint, find_checkpoint
from inference.errors import ModelError
from inference.loading import load_model, load_tokenizer, torch_placement
from inference.requests import Reply

FORMAT_VERSION = 1
LONGEST_INPUT = 512  # tokens
_RULED_OUT = -1e9  # minus infinity would give NaN once every beam is ruled out


class Constraint(NamedTuple):
    """A hypothesis is dropped as soon as `allows` refuses its text. `identity` names the rule in the cache."""

    allows: Callable[[str], bool]
    identity: object


def language_name(code: str) -> str:
    """The English name of a language, from a code such as `de`."""
    from babel import Locale

    if not (name := Locale("en").languages.get(code)):
        raise ModelError(f"unknown language {code!r}: give a code such as de or ja")
    return name


class Seq2SeqModel:
    """An encoder-decoder model by name or folder. The weights load at the first text that the cache cannot answer."""

    def __init__(self, name: str, *, cache: bool = True) -> None:
        self.name, self.cache = name, cache

    @cached_property
    def checkpoint(self) -> Checkpoint:
        checkpoint = find_checkpoint(self.name)
        if not checkpoint.config.get("is_encoder_decoder"):
            raise ModelError(f"{self.name} is not a sequence-to-sequence model")
        return checkpoint

    def describe(self) -> dict[str, Any]:
        return {"model": self.name, "revision": self.checkpoint.revision, "engine": "torch"}

    def translate(
        self,
        texts: Sequence[str],
        source: str | None,
        target: str,
        beams: int = 1,
        constraint: Constraint | None = None,
    ) -> list[Reply]:
        """Translate between two languages, given by code. A model for one pair, such as Marian, ignores them."""
        kind, languages = self.checkpoint.config.get("model_type"), None
        if kind in ("t5", "m2m_100", "mbart"):
            if not source:
                raise ModelError(f"{self.name} must be told the source language: give --source-language")
            if kind == "t5":
                texts = [f"translate {language_name(source)} to {language_name(target)}: {text}" for text in texts]
            else:
                languages = (source, target)
        return self.generate(texts, beams, constraint, languages, "translating")

    def generate(
        self,
        texts: Sequence[str],
        beams: int = 1,
        constraint: Constraint | None = None,
        languages: tuple[str, str] | None = None,
        label: str = "generating",
    ) -> list[Reply]:
        """A reply for each text. One that outgrows its input by half, as a loop does, is cut off."""
        from inference.cache import answer_once

        def compute(missing: list[str]) -> Iterator[tuple[int, tuple[str, bool]]]:
            settings = {"num_beams": beams, **self._set_languages(languages)}
            prompts = self._tokenizer(missing, verbose=False)["input_ids"]
            for text, prompt in zip(missing, prompts, strict=True):
                if len(prompt) > LONGEST_INPUT:
                    raise ModelError(f"{self.name} takes {LONGEST_INPUT} tokens at most: {text[:60]!r}...")
            return in_batches(
                [len(prompt) for prompt in prompts],
                lambda batch: zip(batch, self._run([prompts[at] for at in batch], settings, constraint), strict=True),
                (32_768 if self._model.device.type == "cuda" else 3072) // beams,
            )

        identity = ("seq2seq", FORMAT_VERSION, self.describe(), beams, constraint and constraint.identity, languages)
        return [
            Reply(*answer) for answer in answer_once(texts, compute, identity=identity, enabled=self.cache, label=label)
        ]

    @cached_property
    def _tokenizer(self) -> Any:
        return load_tokenizer(self.checkpoint.folder)

    @cached_property
    def _model(self) -> Any:
        device, dtype = torch_placement()
        precision = "float32" if str(dtype) == "torch.float16" else dtype  # T5 overflows in float16
        return load_model("AutoModelForSeq2SeqLM", self.checkpoint.folder, dtype=precision).to(device)

    def _set_languages(self, languages: tuple[str, str] | None) -> dict[str, int]:
        """Many-to-many models mark each language with a token, under the model's own code, such as `deu_Latn`."""
        if not languages:
            return {}
        vocabulary, tokens = self._tokenizer.get_vocab(), []
        by_token = getattr(self._tokenizer, "lang_code_to_token", {})  # M2M100 spells `de` as `__de__`
        for code in languages:
            own = [token for token in self._tokenizer.all_special_tokens if _names_language(token, code)]
            if not own:
                raise ModelError(f"{self.name} has no token for the language {code!r}")
            tokens.append(own[0])
        self._tokenizer.src_lang = tokens[0].strip("_") if by_token else tokens[0]
        return {"forced_bos_token_id": vocabulary[tokens[1]]}

    def _run(self, prompts: list[list[int]], settings: dict[str, int], constraint: Constraint | None) -> list[Any]:
        import torch

        batch = self._tokenizer.pad({"input_ids": prompts}, return_tensors="pt").to(self._model.device)
        limits = [len(prompt) * 3 // 2 + 8 for prompt in prompts]
        with torch.inference_mode():
            rows = self._model.generate(
                **batch,
                **settings,
                do_sample=False,
                max_new_tokens=max(limits),
                min_length=0,
                logits_processor=[self._enforcer(constraint)] if constraint else None,
            ).tolist()
        # Each row is held to its own limit, so that its reply does not depend on its batch.
        rows = [row[1 : limit + 1] for row, limit in zip(rows, limits, strict=True)]
        return [(self._decode(row), self._tokenizer.eos_token_id not in row) for row in rows]

    def _decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(tokens, skip_special_tokens=True).strip()

    def _enforcer(self, constraint: Constraint) -> Callable[[Any, Any], Any]:
        allows = lru_cache(maxsize=4096)(lambda tokens: constraint.allows(self._decode(tokens)))

        def enforce(hypotheses: Any, scores: Any) -> Any:
            scores[[row for row, tokens in enumerate(hypotheses.tolist()) if not allows(tuple(tokens))]] = _RULED_OUT
            return scores

        return enforce


def _names_language(token: str, code: str) -> bool:
    from langcodes import Language, tag_is_valid

    tag = token.strip("_").partition("_")[0]
    return "_" in token and tag_is_valid(tag) and Language.get(tag).language == code
