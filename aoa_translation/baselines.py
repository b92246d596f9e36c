"""The paper's baselines. Each makes one pass, and nothing checks its answer."""

from collections.abc import Sequence

from aoa_translation.outcome import Item
from aoa_translation.prompting import Prompts, sentence_request
from aoa_translation.reader import Reader
from aoa_translation.settings import BEAMS, Settings
from inference.requests import Generator
from inference.translation import Constraint, Seq2SeqModel, language_name

SEPARATOR = " [SEP] "  # T5's vocabulary has no angle brackets


def translate_directly(items: Sequence[Item], reader: Reader, model: Generator, prompts: Prompts) -> list[str]:
    fields = {"age": f"{reader.age:g}", "language": language_name(reader.language)}
    requests = [sentence_request(prompts["direct"], item.source, **fields) for item in items]
    return [reply.text for reply in model.generate(requests, "translating")]


def translate_within_age(items: Sequence[Item], reader: Reader, model: Seq2SeqModel, settings: Settings) -> list[str]:
    """Beam search that drops any hypothesis with a hard word. Where none is left, the first translation stays."""
    constraint = Constraint(
        lambda text: not reader.hard_words(text, settings.strict), (reader.describe(), settings.strict)
    )
    sources = [item.source for item in items]
    replies = model.translate(sources, settings.source_language, reader.language, BEAMS[settings.method], constraint)
    return [
        reply.text if reply.text and not reply.cut_off and constraint.allows(reply.text) else item.translation
        for item, reply in zip(items, replies, strict=True)
    ]


def post_editor_input(item: Item, with_source: bool) -> str:
    return f"{item.source}{SEPARATOR}{item.translation}" if with_source else item.translation


def post_edit(items: Sequence[Item], model: Seq2SeqModel, with_source: bool, prefix: str = "") -> list[str]:
    texts = [prefix + post_editor_input(item, with_source) for item in items]
    return [reply.text for reply in model.generate(texts, label="post-editing")]
