"""Simplified sentences and documents, and translations for children."""

from collections.abc import Collection, Sequence
from pathlib import Path

from evaluation.metric import Measures, TextMetric
from evaluation.text import Bleu, Corpus, Fkgl, Sari, measure, official_metrics
from evaluation.text.spurious import SpuriousRate, quick_problems
from evaluation.tracks.documents import Documents
from evaluation.tracks.line_files import is_lines
from evaluation.tracks.track import Example, Track, column
from submissions.checks import is_runaway
from submissions.errors import InputError, quoted, some_of, warn
from submissions.loading import Dataset
from submissions.sidecars import read_manifest

Texts = dict[str, str]
DEFAULT_AGE = 10


def _texts(dataset: Dataset, name: str) -> Texts:
    return {item: text for item, text in zip(dataset.ids, column(dataset, name), strict=True) if isinstance(text, str)}


class Rewriting(Track):
    ranked_by: tuple[str, ...] = ("sari", "fkgl")
    plotted: tuple[str, ...] = ("sari", "spurious_rate", "bertscore", "bleu", "fkgl", "lexical_complexity")

    def prepare(self) -> None:
        self._documents = self._find_documents()
        self._references: dict[str, list[str]] = {}
        for gold in self.golds:
            name = gold.format.reference
            texts = (
                self._joined(gold, name) if self._documents else dict(zip(gold.ids, column(gold, name), strict=True))
            )
            for item, entry in texts.items():
                self._references.setdefault(item, []).extend([entry] if isinstance(entry, str) else entry)
        self._outputs = [self._answers(run) for run in self.runs]
        # The input's text is trusted before a gold's copy of it, and that before a run's.
        shared: Texts = {}
        for dataset in filter(None, [*self.golds, self.input]):
            shared |= self._joined(dataset, dataset.format.source)
        own = [self._joined(run, run.format.source) for run in self.runs]
        anyones = {item: text for texts in reversed(own) for item, text in texts.items()}
        self._sources = [anyones | texts | shared if anyones else shared for texts in own]
        self._originals: Texts = {}
        every_output = [item for outputs in self._outputs for item in outputs]
        self.ids = (
            [item for item, texts in self._references.items() if texts]
            if self.golds
            else list(dict.fromkeys([*shared, *every_output]))
        )
        self._corpora: dict[tuple[tuple[str, ...], ...], Corpus] = {}
        self._spurious = SpuriousRate() if self.settings.spurious else None
        self._metrics = [*self.metrics(), *self._optional_metrics()]
        counts = {len(self._references[item]) for item in self.ids} if self.golds else {0}
        level = "|level:documents" if self._documents else ""
        self.signature = f"refs:{min(counts) if len(counts) == 1 else 'var'}|tok:13a{level}"

    def metrics(self) -> list[TextMetric]:
        metrics = official_metrics(self.settings, references=bool(self.golds))
        wanted = self.settings.age is not None or self.settings.lexicon or self.settings.comet
        return [*metrics, *(self._age_metrics() if wanted else ())]

    def _age_metrics(self) -> list[TextMetric]:
        from evaluation.aoa.metrics import aoa_metrics

        lexicon = Path(self.settings.lexicon) if self.settings.lexicon else None
        return list(aoa_metrics(self._age(), lexicon, self.settings.comet))

    def _age(self) -> float:
        """The age that was asked for, or else the one that the runs were made for."""
        if self.settings.age is not None:
            return self.settings.age
        manifests = filter(None, (read_manifest(run.path) for run in self.runs if run.path))
        ages = sorted({manifest["age"] for manifest in manifests if isinstance(manifest.get("age"), int | float)})
        if len(ages) > 1:
            raise InputError(f"the runs were made for different ages ({some_of(ages)}); choose one with --age")
        return ages[0] if ages else DEFAULT_AGE

    def _optional_metrics(self) -> list[TextMetric]:
        metrics: list[TextMetric] = [self._spurious] if self._spurious else []
        if self.settings.bertscore:
            from evaluation.text.bertscore import BertScore

            metrics.append(BertScore(self.settings.bertscore_model, self.settings.bertscore_layer))
        return metrics

    def _find_documents(self) -> Documents | None:
        """Sentences are joined on request, and whenever a run of sentences meets a gold of documents."""
        datasets = [dataset for dataset in (self.input, *self.golds, *self.runs) if dataset]
        sentences = [dataset for dataset in datasets if dataset.format.documents]
        whole = [gold for gold in self.golds if not gold.format.documents]
        has_ids = [run for run in self.runs if run.format.documents and not is_lines(run)]
        if not (sentences and self.settings.documents) and not (has_ids and whole):
            return None
        return Documents(
            sentences, {item for dataset in datasets if not dataset.format.documents for item in dataset.ids}
        )

    def _joined(self, dataset: Dataset, name: str) -> Texts:
        texts = _texts(dataset, name)
        return self._documents.join(texts) if self._documents and dataset.format.documents else texts

    def _answers(self, run: Dataset) -> Texts:
        outputs = self._joined(run, run.format.output)
        expected = [
            dataset for dataset in (self.input, *self.golds, *self.runs) if dataset and dataset.format.documents
        ]
        if not (self._documents and run.format.documents) or self.settings.ids == "all":
            return outputs
        lacking = self._documents.group({item for dataset in expected for item in dataset.ids} - set(run.ids))
        if partial := [document for document in outputs if document in lacking]:
            warn(f"{run.name} lacks sentences of {len(partial):,} documents, which are left out; --ids all scores them")
        return {document: text for document, text in outputs.items() if document not in lacking}

    def covered(self, run: int) -> Collection[str]:
        return self._outputs[run].keys()

    def _corpus(self, run: int, ids: Sequence[str]) -> Corpus:
        known = self._sources[run]
        if self.needs_sources() and (unknown := next((item for item in ids if item not in known), None)):
            where = f"{self.input.name} lacks it" if self.input else "give the source texts with --input"
            raise InputError(f"{self.runs[run].name}: id {quoted(unknown)} has no source text; {where}")
        sources = tuple(known.get(item, "") for item in ids)
        if (key := (tuple(ids), sources)) not in self._corpora:
            references = [self._references.get(item, []) for item in ids]
            self._corpora = {key: Corpus(sources, references, [self._originals.get(item, "") for item in ids])}
        return self._corpora[key]

    def needs_sources(self) -> bool:
        return True

    def measure(self, run: int, ids: Sequence[str]) -> Measures:
        return self._measure(self._corpus(run, ids), [self._outputs[run].get(item, "") for item in ids])

    def _measure(self, corpus: Corpus, outputs: Sequence[str]) -> Measures:
        measures = measure(corpus, outputs, self._metrics)
        measures.counts["empty_outputs"] = sum(not output.strip() for output in outputs)
        return measures

    def official_rows(self, run: int, ids: Sequence[str]) -> dict[str, Measures]:
        corpus = self._corpus(run, ids)
        rows = {"Source": corpus.sources} if self.needs_sources() else {}
        if self.golds:
            rows["Reference"] = [references[0] for references in corpus.references]
        return {name: self._measure(corpus, outputs) for name, outputs in rows.items()}

    def flags(self, run: int, item: str) -> list[str]:
        source, output = self._sources[run].get(item, ""), self._outputs[run].get(item, "")
        if not output.strip():
            return ["the output is empty"]
        if source and is_runaway(output, source):
            return [f"the output is {len(output) / len(source):.0f} times as long as its source"]
        return list(self._spurious.problems[source, output]) if self._spurious else quick_problems(source, output)

    def example(self, run: int, item: str) -> Example:
        notes = {"original": self._originals[item]} if self._originals.get(item) else {}
        source, output = self._sources[run].get(item, ""), self._outputs[run].get(item, "")
        return Example(source, output, self._references.get(item, ()), notes=notes)


class Translations(Rewriting):
    """The source of the metrics is the first translation, which a run that translates directly does not have."""

    ranked_by = ("success_rate",)
    examples_by = ("success_rate", "bleu")
    plotted = ("success_rate", "bleu", "comet", "bertscore", "average_aoa", "fkgl")

    def prepare(self) -> None:
        super().prepare()
        for dataset in filter(None, [*self.runs, self.input]):
            self._originals |= _texts(dataset, "source")

    def needs_sources(self) -> bool:
        return any(self._sources) or self.settings.spurious

    def metrics(self) -> list[TextMetric]:
        compared: list[TextMetric] = [Bleu("lower" if self.settings.lowercase else "cased")] if self.golds else []
        if self.golds and self.needs_sources():
            compared.append(Sari(self.settings.sari))
        return [*self._age_metrics(), *compared, Fkgl()]
