import pandas as pd
import pytest

from aoa_translation import baselines
from aoa_translation.outcome import Item
from aoa_translation.pipeline import Simplifier
from aoa_translation.reader import Reader
from aoa_translation.settings import METHODS, Settings
from inference import Reply
from inference.translation import Seq2SeqModel
from submissions import InputError, InputWarning

HARD = "The inscription attests his name."
T5 = "google-t5/t5-small"


def run(reader, model, method, translation=HARD, source="Quelle", **settings):
    rows = pd.DataFrame({"source": [source], "translation": [translation]})
    return Simplifier(reader, model, Settings(method, **settings)).simplify(rows).iloc[0]


def replace_marked(request):
    text = request.messages[-1].content.partition("Translation: ")[2]
    return text.replace("<edit>attests<edit>", "shows").replace("<edit>inscription<edit>", "writing")


def test_the_loop_marks_the_hardest_word_each_round(reader, scripted):
    model = scripted(replace_marked)
    row = run(reader, model, "paper")
    assert model.asked == [
        "Source: Quelle\nTranslation: The inscription <edit>attests<edit> his name.",
        "Source: Quelle\nTranslation: The <edit>inscription<edit> shows his name.",
    ]
    assert (row["simplified"], row["still_hard"]) == ("The writing shows his name.", [])


@pytest.mark.parametrize(
    ("method", "has_source", "marks"),
    [("multi-word", True, 4), ("no-source", False, 2), ("no-word", True, 0), ("no-source-no-word", False, 0)],
)
def test_what_each_variant_shows_the_model(reader, scripted, method, has_source, marks):
    model = scripted(replace_marked)
    run(reader, model, method)
    assert ("Quelle" in model.asked[0], model.asked[0].count("<edit>")) == (has_source, marks)


def test_the_loop_ends_after_five_rounds_or_when_it_repeats_itself(reader, scripted):
    changing = scripted(lambda request: f"An inscription {len(changing.requests)}.")
    stuck = scripted(lambda request: HARD)
    assert run(reader, changing, "paper")["simplified"] == "An inscription 5."
    assert (run(reader, stuck, "paper")["still_hard"], len(stuck.requests)) == (["attests", "inscription"], 1)


@pytest.mark.parametrize("method", [method for method in METHODS if method != "direct"])
def test_an_easy_text_is_untouched_and_no_model_is_asked(reader, method):
    missing = dict.fromkeys(["translator", "post_editor", "post_editor_no_source", "simplifier"], "no/such-model")
    text = " The cat  sleeps.\n"
    assert run(reader, object(), method, text, **missing)["simplified"] == text


def test_a_source_alone_is_translated_first(reader, scripted):
    model = scripted(lambda request: HARD if "Translate into English" in model.asked[-1] else replace_marked(request))
    row = run(reader, model, "multi-word", translation=None)
    assert (row["translation"], row["simplified"]) == (HARD, "The writing shows his name.")


def test_a_translation_that_runs_on_is_reported(reader, scripted):
    with pytest.warns(InputWarning, match="ran on"):
        run(reader, scripted(lambda request: Reply("la la la", cut_off=True)), "paper", translation=None)


def test_direct_translation_names_the_age_and_hides_the_first_translation(scripted):
    model = scripted(lambda request: "Easy.")
    assert run(Reader(8), model, "direct")["simplified"] == "Easy."
    assert "age of 8" in model.requests[0].messages[0].content
    assert "inscription" not in model.asked[0]


@pytest.mark.parametrize(
    ("method", "row", "message"),
    [
        ("direct", {"source": None}, "row 1: the method direct needs a source"),
        ("post-editor", {}, "needs --post-editor"),
        ("paper", {"translation": "word " * 200_000}, "limit is 20,000"),
    ],
)
def test_refusals(reader, method, row, message):
    with pytest.raises(InputError, match=message):
        run(reader, object(), method, **row)


def test_constrained_beams_avoid_a_word_and_fall_back_to_the_first_translation(tmp_path):
    (path := tmp_path / "de.csv").write_text("word,age\nund,3\nnicht,3\nich,2\nHund,2\nwunderbar,12\n")
    reader, model = Reader(10, path), Seq2SeqModel(T5, cache=False)
    settings, item = Settings("constrained-6", source_language="en"), Item("The house is wonderful.", "first")
    assert "wunderbar" in model.translate([item.source], "en", "de")[0].text
    [text] = baselines.translate_within_age([item], reader, model, settings)
    assert text.startswith("Das Haus")
    assert "wunderbar" not in text
    nothing_allowed = Settings("constrained-6", source_language="en", lookup="strict")
    assert baselines.translate_within_age([item], Reader(0.5, path), model, nothing_allowed) == ["first"]
