"""Sentences joined into the documents that they came from."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from evaluation.tracks.track import column
from submissions.errors import InputError, quoted
from submissions.loading import Dataset

_NUMBERED = re.compile(r"(.+)_([0-9]{1,9})")


class Documents:
    """Which document each sentence is in, and where."""

    def __init__(self, datasets: Iterable[Dataset], document_ids: Collection[str]) -> None:
        """`datasets` has the input first. `document_ids` are those of a gold or an input made of documents."""
        self._places: dict[str, tuple[str, tuple[int, ...]]] = {}
        for dataset in datasets:
            names = ("pair_id", "para_id", "sent_id", "doc_id")
            rows = zip(dataset.ids, *(column(dataset, name) for name in names), strict=True)
            for row, (item, pair, paragraph, sentence, document) in enumerate(rows):
                if item in self._places:
                    continue
                if "pair_id" in dataset.format.item:
                    self._places[item] = pair, (paragraph, sentence)
                elif numbered := _NUMBERED.fullmatch(item):
                    # The official ids are query, document and sentence: one abstract can serve two queries.
                    prefix = numbered[1]
                    by_prefix = not document or prefix in document_ids or (not document_ids and str(document) in prefix)
                    self._places[item] = prefix if by_prefix else str(document), (int(numbered[2]),)
                elif document:
                    self._places[item] = str(document), (row,)
                else:
                    raise InputError(
                        f"{dataset.name}: the document of {quoted(item)} is unknown; give an input with doc_id"
                    )

    def group(self, sentences: Iterable[str]) -> dict[str, list[str]]:
        """Each document's sentence ids, in reading order."""
        grouped = defaultdict(list)
        for item in sentences:
            grouped[self._places[item][0]].append(item)
        return {document: sorted(items, key=self._places.__getitem__) for document, items in grouped.items()}

    def join(self, texts: Mapping[str, str]) -> dict[str, str]:
        grouped = self.group(texts).items()
        return {
            document: " ".join(filter(None, (texts[item].strip() for item in items))) for document, items in grouped
        }
