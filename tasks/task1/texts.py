"""Adding documents' texts to results."""

from collections.abc import Iterable, Mapping

import pandas as pd

from submissions.errors import InputError, some_of
from submissions.tables import Source
from tasks.task1.corpus import Document, read_corpus
from tasks.task1.frames import pt
from tasks.task1.index import CorpusIndex


class TextLoader(pt.Transformer):
    """Adds `title`, `abstract` and `text` to results, from an index or from documents by id."""

    def __init__(self, documents: CorpusIndex | Mapping[str, Document]) -> None:
        self.documents = documents

    def transform(self, results: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(results)
        docnos = results["docno"].astype(str).tolist()
        found = self.documents.store.find(docnos) if isinstance(self.documents, CorpusIndex) else self.documents
        if unknown := sorted(set(docnos).difference(found)):
            raise InputError(f"the corpus has no document {some_of(unknown)}")
        documents = [found[docno] for docno in docnos]
        texts = {part: [getattr(document, part) for document in documents] for part in ("title", "abstract", "text")}
        return results.assign(**texts)


def find_documents(corpus: Source, docnos: Iterable[str]) -> dict[str, Document]:
    """Read through a corpus for some documents, without indexing it."""
    wanted, found = set(docnos), {}
    for document in read_corpus(corpus):
        if document.docno in wanted and document.text:
            found[document.docno] = document
            wanted.remove(document.docno)
            if not wanted:
                break
    return found
