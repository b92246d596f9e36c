"""What the default method asks of the language model, and how it reads the answers."""

from dataclasses import replace
from functools import cached_property

import regex

from aoa_translation.default.edits import Edit
from aoa_translation.prompting import Prompts, sentence_request
from aoa_translation.reader import Reader
from evaluation.faithfulness.words import content_stems
from inference.requests import Generator, Reply, Request

_ALLOWED_WORDS = 5000
_WORDS_AROUND = 14
_FREE_WORDS = 3  # before the hard word, which a rewrite may change
_PHRASE = regex.compile(r"\p{L}+(?:[ '’-]\p{L}+){0,5}")


class Asker:
    """Each request is about `place.old`, a hard word. Asking for a few words costs far less than for a sentence."""

    def __init__(self, reader: Reader, model: Generator, prompts: Prompts) -> None:
        self._reader, self._model, self._prompts = reader, model, prompts

    def phrases(self, place: Edit, failed: list[str]) -> Request:
        prompt, context = self._prompts["replace-again" if failed else "replace"], place.narrowed(_WORDS_AROUND).before
        messages = prompt.messages(text=" ".join(context.split()), word=place.old, failed=", ".join(failed[-6:]))
        return Request(messages, 18, stop=(".", "\n"))

    def allowed_phrases(self, place: Edit, failed: list[str]) -> Request:
        """An engine that cannot constrain is asked once more for other phrases."""
        return replace(self.phrases(place, failed), pattern=self._allowed_pattern if self._model.constrains else None)

    def rewrite(self, place: Edit, failed: list[str]) -> Request:
        """The first easy phrase tells the meaning, and the model fits the sentence to it."""
        meaning = next((phrase for phrase in failed if not self._reader.hard_words(phrase)), "say what it means")
        request = sentence_request(self._prompts["rewrite"], place.before, word=place.old, meaning=meaning)
        return replace(request, prefill=" ".join(place.left.split()[:-_FREE_WORDS]))

    @cached_property
    def _allowed_pattern(self) -> str:
        """A list of phrases made of the most frequent words that the reader knows."""
        from wordfreq import top_n_list

        frequent = top_n_list(self._reader.language, 4 * _ALLOWED_WORDS)
        listed = (word for word in frequent if word.isalpha() and self._reader.lookup.hardest_age(word))
        allowed = [word for word in listed if (len(word) > 1 or word == "a") and not self._reader.hard_words(word)]
        return rf"(({'|'.join(allowed[:_ALLOWED_WORDS])})(, | |\.))+"


def read_phrases(reply: Reply) -> list[str]:
    parts = reply.text.split(",")[: -1 if reply.cut_off else None]
    phrases = (part.strip(" \"'“”*").removeprefix("or ").removeprefix("and ") for part in parts)
    return [phrase for phrase in phrases if _PHRASE.fullmatch(phrase) and content_stems(phrase)]
