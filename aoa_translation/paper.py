"""The loop of Oshika et al. (2024), its multi-word variant and its ablations. Every answer is accepted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from aoa_translation.outcome import Item, Outcome, Step
from aoa_translation.prompting import Prompts, mark, sentence_request, unmark
from aoa_translation.reader import Reader
from aoa_translation.settings import Settings
from inference.requests import Generator, Reply, Request
from inference.search import Search, Verdict, propose_and_check

ANSWER_OPENING = "Rewritten translation:"  # it keeps an untuned model from chatting


@dataclass(frozen=True)
class Variant:
    prompt: str
    prompt_without_source: str
    marks: int | None
    """How many of the hardest words are marked; None for all."""

    def request(self, item: Item, reader: Reader, prompts: Prompts, strict: bool) -> Request | None:
        """The request that edits the translation, unless it is easy enough."""
        if not (hard := reader.hard_words(item.translation, strict)):
            return None
        prompt = prompts[self.prompt if item.source else self.prompt_without_source]
        marked = mark(item.translation, hard[: self.marks])
        return replace(sentence_request(prompt, marked, source=" ".join(item.source.split())), prefill=ANSWER_OPENING)


VARIANTS = {
    "paper": Variant("paper", "no-source", 1),
    "multi-word": Variant("multi-word", "multi-word-no-source", None),
    "no-source": Variant("no-source", "no-source", 1),
    "no-word": Variant("no-word", "no-source-no-word", 0),
    "no-source-no-word": Variant("no-source-no-word", "no-source-no-word", 0),
}


def run_loop(
    items: Sequence[Item], reader: Reader, model: Generator, prompts: Prompts, settings: Settings
) -> list[Outcome]:
    variant = VARIANTS[settings.method]

    def history(search: Search[Item]) -> list[str]:
        return [search.item.translation, *(verdict.text for verdict in search.verdicts)]

    def propose(search: Search[Item]) -> list[Request]:
        *earlier, text = history(search)
        # Decoding is greedy, so a round that changed nothing would only repeat itself.
        if len(earlier) >= settings.rounds or earlier[-1:] == [text]:
            return []
        request = variant.request(Item(search.item.source, text), reader, prompts, settings.strict)
        return [request] if request and model.fits(request) else []

    def accept(replies: Sequence[tuple[Search[Item], Reply]]) -> list[Verdict]:
        return [Verdict(unmark(reply.text).removeprefix(ANSWER_OPENING).strip()) for _, reply in replies]

    return [
        Outcome(texts[-1], [Step(f"round {number}", text) for number, text in enumerate(texts[1:], 1)])
        for texts in map(history, propose_and_check(items, model, propose, accept, "simplifying"))
    ]
