from types import SimpleNamespace

import pandas as pd
import pytest

from inference import Reply
from submissions import InputWarning
from tasks.task1 import SAMPLE, ArticleExpander
from tasks.task1.expansion import excerpt

QUERIES = pd.DataFrame({"qid": ["1", "2"], "query": ["privacy {article}", "cars"], "topic_id": ["G01", "G99"]})


def test_an_excerpt_has_the_sentences_about_the_query_without_markup():
    filler = "This sentence is only here to fill the page. "
    text = excerpt(filler * 20 + "The **wing** of [the glider](https://example.org/a) bent in the wind.", "wings")
    assert text == filler * 5 + "The wing of the glider bent in the wind."


@pytest.mark.parametrize("reply", ["wake word", "Search terms: wake word", "Here are ten terms:\n\nwake\nword"])
def test_a_model_sees_the_article_and_a_topic_without_one_is_left_alone(reply):
    asked = []
    model = SimpleNamespace(generate=lambda requests, label: asked.extend(requests) or [Reply(reply)])
    with pytest.warns(InputWarning, match="no article for 'G99'"):
        expanded = ArticleExpander(SAMPLE / "articles", model).transform(QUERIES)
    assert expanded["expansion"].tolist() == ["wake word", ""]
    (request,) = asked
    assert "mute the microphone" in request.messages[-1].content
    assert "privacy {article}" in request.messages[-1].content
