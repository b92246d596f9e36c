"""Query expansion from the press article that each topic is about."""

import re
from pathlib import Path

import pandas as pd

from inference.prompts import load_prompt
from inference.requests import Generator, Request
from submissions.errors import InputError, some_of, warn
from submissions.tables.opening import decode, read_bytes
from tasks.task1.frames import pt
from tasks.task1.passages import split_abstract
from tasks.task1.terms import terms_of

PROMPT = Path(__file__).with_name("expansion_prompt.txt")
EXCERPT_SENTENCES = 6
MAX_FIELD_CHARACTERS = 2500
_LEAD_IN = re.compile(r"\A\s*(?:Search terms:)?(?:[^\n,]*:[ \t]*$)?", re.MULTILINE)
_NOT_PROSE = re.compile(r"\]\([^)\s]{0,2000}\)|https?://\S+|<[^<>\n]{1,500}>|[#*_`>\[\]]+")


def excerpt(article: str, query: str) -> str:
    """The article's sentences that share most terms with the query or, among equals, come first."""
    sentences, asked = split_abstract(" ".join(_NOT_PROSE.sub(" ", article).split())), set(terms_of(query))
    shared = [len(asked.intersection(terms_of(sentence))) for sentence in sentences]
    best = sorted(range(len(sentences)), key=lambda place: -shared[place])[:EXCERPT_SENTENCES]
    return " ".join(sentences[place] for place in sorted(best))


class ArticleExpander(pt.Transformer):
    """Adds `expansion` to queries: an excerpt of the topic's article or, given a `model`, its search terms for it.

    The article of topic G01 is `topicG01.md` or `G01.md` (or `.txt`) in the folder `articles`.
    """

    def __init__(self, articles: str | Path, model: Generator | None = None, prompt: str | Path = PROMPT) -> None:
        files = [file for file in sorted(Path(articles).iterdir()) if file.suffix.lower() in (".md", ".txt")]
        if not files:
            raise InputError(f"{articles}: the folder has no article, such as topicG01.md")
        self.articles, self.model = articles, model
        self.prompt = load_prompt(prompt, required=("query", "article"))
        self._files = {_topic_key(file.stem): file for file in files}

    def transform(self, queries: pd.DataFrame) -> pd.DataFrame:
        pt.validate.query_frame(queries, ["query", "topic_id"])
        files = {topic: self._files.get(_topic_key(str(topic))) for topic in queries["topic_id"]}
        if missing := [topic for topic, file in files.items() if file is None]:
            warn(f"{self.articles} has no article for {some_of(missing)}, so those queries are not expanded")
        articles = {topic: decode(read_bytes(file), str(file))[0] if file else "" for topic, file in files.items()}
        asked = queries["query"].tolist()
        texts = [excerpt(articles[topic], query) for topic, query in zip(queries["topic_id"], asked, strict=True)]
        if self.model:
            requests = {row: self._request(asked[row], text) for row, text in enumerate(texts) if text}
            for row, reply in zip(requests, self.model.generate(list(requests.values()), "expanding"), strict=True):
                texts[row] = " ".join(_LEAD_IN.sub("", reply.text).split()) or texts[row]
        return queries.assign(expansion=texts)

    def _request(self, query: str, article: str) -> Request:
        messages = self.prompt.messages(query=query[:MAX_FIELD_CHARACTERS], article=article[:MAX_FIELD_CHARACTERS])
        return Request(messages, max_new_tokens=48, prefill="Search terms:")


def _topic_key(name: str) -> str:
    return re.sub(r"^topic[\s_-]*", "", name.casefold())
