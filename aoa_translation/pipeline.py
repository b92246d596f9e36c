"""From sources and translations to a run: translate what needs it, apply a method, and say what changed."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from aoa_translation import baselines
from aoa_translation.explanations import explain
from aoa_translation.outcome import Item, Outcome, Step
from aoa_translation.paper import VARIANTS, run_loop
from aoa_translation.prompting import Prompts
from aoa_translation.reader import Reader
from aoa_translation.settings import BEAMS, NEED_A_SOURCE, Settings
from aoa_translation.translators import ChatTranslator, Translator
from inference import Generator, LanguageModel
from inference.translation import Seq2SeqModel
from submissions import Dataset, InputError, RunWriter, load_input
from submissions.errors import quoted, warn
from submissions.tables import Source

if TYPE_CHECKING:
    from aoa_translation.default.judge import EditJudge

MAX_CHARACTERS = 20_000
_ROWS_AT_ONCE = 2000
NOTES = ("hard_words", "replacements", "still_hard", "explanations")


@dataclass
class Chunk:
    rows: pd.DataFrame
    """The input's rows, with `translation` filled in, `simplified` and the NOTES."""
    outcomes: list[Outcome]


class _Counted:
    """A model that notes whether it was asked anything, since describing an unused one would download it."""

    def __init__(self, model: Generator) -> None:
        self._model, self.used = model, False

    def __getattr__(self, name: str) -> Any:
        self.used = True
        return getattr(self._model, name)


class Simplifier:
    """One method for one reader. Models load when they are first needed, and stay loaded."""

    def __init__(
        self,
        reader: Reader | None = None,
        model: Generator | None = None,
        settings: Settings | None = None,
        judge: "EditJudge | None" = None,
    ) -> None:
        self.reader, self.settings = reader or Reader(), settings or Settings()
        if option := self.settings.lacks():
            raise InputError(f"the method {self.settings.method} needs {option}")
        if self.settings.method == "default" and self.reader.language != "en":
            warn("the word list is not English, and the default method's checks of grammar and meaning are")
        self._model: Any = _Counted(model or LanguageModel(cache=self.settings.cache))
        self._prompts, self._judge = Prompts(self.settings.prompts), judge
        self._seq2seq: dict[str, Seq2SeqModel] = {}

    def simplify(self, source: Source | Dataset, run_id: str | None = None) -> pd.DataFrame:
        """The rows of a file or frame, with `simplified`, and the columns that say what became of each hard word."""
        rows = pd.concat(chunk.rows for chunk in self.chunks(read_input(source)))
        return rows.assign(run_id=run_id or self.settings.run_id)

    def write(self, data: Dataset, output: Path, run_id: str, keep: Sequence[object] = ()) -> Iterator[Chunk]:
        """Write a run with its manifest and trace, and pass on each chunk when it is done."""
        with RunWriter(output, "aoa", run_id, input=data, keep=[self.reader.lexicon_file, *keep]) as writer:
            for chunk in self.chunks(data):
                trace = [
                    {"id": row["id"], "steps": [step.to_trace() for step in outcome.steps]}
                    | {name: row[name] for name in NOTES if row[name]}
                    for row, outcome in zip(chunk.rows.to_dict("records"), chunk.outcomes, strict=True)
                ]
                writer.write(chunk.rows, trace)
                yield chunk
            writer.manifest |= self.describe()

    def describe(self) -> dict[str, Any]:
        """The settings, and the models and prompts that were used so far."""
        return {
            **self.reader.describe(),
            **(self._model.describe() if self._model.used else {}),
            "settings": asdict(self.settings),
            "prompts": self._prompts.used,
            "other_models": [model.describe() for model in self._seq2seq.values()],
            "checks": self._judge.describe() if self._judge else None,
        }

    def chunks(self, data: Dataset) -> Iterator[Chunk]:
        data.within(MAX_CHARACTERS, *Item._fields)
        texts = data.frame.reindex(columns=list(Item._fields)).astype(object).fillna("")
        for position, item in enumerate(map(Item._make, texts.to_numpy())):
            if self.settings.method in NEED_A_SOURCE and item.translation.strip() and not item.source.strip():
                raise data.table.error(position, f"the method {self.settings.method} needs a source")
        for start in range(0, len(data), _ROWS_AT_ONCE):
            items = self._translated(list(map(Item._make, texts.iloc[start : start + _ROWS_AT_ONCE].to_numpy())))
            outcomes = self._apply(items)
            rows = data.frame.iloc[start : start + _ROWS_AT_ONCE]
            yield Chunk(rows.assign(**self._columns(items, outcomes)), outcomes)

    def _load(self, name: str | None) -> Seq2SeqModel:
        return self._seq2seq.setdefault(str(name), Seq2SeqModel(str(name), cache=self.settings.cache))

    def _translated(self, items: list[Item]) -> list[Item]:
        sources = [item.source for item in items if item.source.strip() and not item.translation.strip()]
        if not sources:
            return items
        name = self.settings.translator
        translator: Translator = self._load(name) if name else ChatTranslator(self._model, self._prompts)
        replies = translator.translate(sources, self.settings.source_language, self.reader.language)
        answers = dict(zip(sources, replies, strict=True))
        if broken := [
            source for source, reply in answers.items() if reply.cut_off or reply.text in ("", source.strip())
        ]:
            warn(f"{len(broken):,} translations are empty, ran on or copy their source, as for {quoted(broken[0])}")
        translations = {source: reply.text for source, reply in answers.items()}
        return [
            item if item.translation.strip() else Item(item.source, translations.get(item.source, "")) for item in items
        ]

    def _apply(self, items: list[Item]) -> list[Outcome]:
        """A translation that is easy enough is left alone, except by the methods that translate anew."""
        method = self.settings.method
        outcomes = [Outcome(item.translation) for item in items]
        anew = method == "direct"
        wanted = [
            place
            for place, item in enumerate(items)
            if (item.source.strip() if anew else self.reader.hard_words(item.translation, self.settings.strict))
        ]
        for place, outcome in zip(wanted, self._run([items[place] for place in wanted]) if wanted else (), strict=True):
            outcomes[place] = outcome
        return outcomes

    def _run(self, items: list[Item]) -> list[Outcome]:
        method = self.settings.method
        if method == "default":
            return self._default.simplify([item.translation for item in items])
        if method in VARIANTS:
            return run_loop(items, self.reader, self._model, self._prompts, self.settings)
        return [Outcome(text, [Step(method, text)]) for text in self._baseline(items)]

    @cached_property
    def _default(self) -> Any:
        from aoa_translation.default.judge import EditJudge
        from aoa_translation.default.method import DefaultMethod

        self._judge = self._judge or EditJudge(self.reader, strict=self.settings.strict, cache=self.settings.cache)
        return DefaultMethod(self.reader, self._model, self._judge, self._prompts, self.settings)

    def _baseline(self, items: list[Item]) -> list[str]:
        settings, method = self.settings, self.settings.method
        if method == "direct":
            return baselines.translate_directly(items, self.reader, self._model, self._prompts)
        if method in BEAMS:
            model = self._load(settings.translator)
            return baselines.translate_within_age(items, self.reader, model, settings)
        if method == "post-editor":
            return baselines.post_edit(items, self._load(settings.post_editor), with_source=True)
        if method == "post-editor-no-source":
            return baselines.post_edit(items, self._load(settings.post_editor_no_source), with_source=False)
        if settings.simplifier:
            return baselines.post_edit(items, self._load(settings.simplifier), False, settings.simplifier_prefix)
        from tasks.task3 import simplify_texts

        return list(simplify_texts([item.translation for item in items], self._model))

    def _columns(self, items: Sequence[Item], outcomes: Sequence[Outcome]) -> dict[str, list[Any]]:
        firsts, texts = [item.translation for item in items], [outcome.text for outcome in outcomes]
        hard, left = ([self._hard(text) for text in column] for column in (firsts, texts))
        uses = [(text, word) for text, words in zip(texts, left, strict=True) for word in words]
        explained = {}
        if self.settings.explain and uses:
            explained = dict(
                zip(uses, explain(uses, self.reader, self._model, self._prompts, self.settings.seed), strict=True)
            )
        return {
            "translation": firsts,
            "simplified": texts,
            "hard_words": hard,
            "replacements": list(map(replacements, firsts, texts)),
            "still_hard": left,
            "explanations": [
                {word: explained[text, word] for word in words if explained.get((text, word))}
                for text, words in zip(texts, left, strict=True)
            ],
        }

    def _hard(self, text: str) -> list[str]:
        return list(dict.fromkeys(word.text for word in self.reader.hard_words(text)))


def read_input(source: Source | Dataset) -> Dataset:
    """As `load_input`, but a frame needs no ids."""
    if isinstance(source, pd.DataFrame) and "id" not in [*source.columns, *source.index.names]:
        source = source.assign(id=range(1, len(source) + 1))
    return load_input(source, ["aoa"])


def replacements(before: str, after: str) -> dict[str, str]:
    """Each stretch of words that is gone, with what stands in its place."""
    if before == after:
        return {}
    old, new = before.split(), after.split()
    changes = (
        (" ".join(old[start:end]).strip(_PUNCTUATION), " ".join(new[new_start:new_end]).strip(_PUNCTUATION))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if kind in ("replace", "delete")
    )
    return {gone: instead for gone, instead in changes if gone and gone != instead}


_PUNCTUATION = '.,;:!?"“”()'
