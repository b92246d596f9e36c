"""The recipes with the real encoders and a scripted language model."""

import json

import pandas as pd
import pytest

from evaluation import score
from inference import ModelError, Reply
from submissions import InputError, InputWarning, load_input, validate
from tasks.task2 import Settings, explain_terms, find_terms, rank_definitions
from tasks.task2.explaining import NOT_SPELLED_OUT
from tasks.task2.fit_difficulty import fit_difficulty, word_groups
from tasks.task2.settings import SAMPLE

PAPER = Settings(recipe="paper")


class Scripted:
    """Gives its replies in turn, and then the last one again."""

    constrains = False

    def __init__(self, *replies):
        self.replies, self.asked = list(replies), []

    def generate(self, requests, label=""):
        self.asked += requests
        return [Reply(self.replies.pop(0) if self.replies[1:] else self.replies[0]) for _ in requests]

    def fits(self, request):
        return True


def sentences(*texts):
    return pd.DataFrame({"doc_id": "d", "snt_id": [f"s{number}" for number in range(len(texts))], "source_snt": texts})


def test_the_paper_maps_ratings_and_retries_a_refusal():
    model = Scripted("I cannot do that.", '{"ion": "1", "gel": 2, "spin glass": " 3"} <|query|> more')
    found = find_terms(sentences("An ion in a gel."), model, PAPER)
    assert dict(zip(found["term"], found["difficulty"], strict=True)) == {"ion": "e", "gel": "m", "spin glass": "d"}
    assert found.attrs["counts"]["retries"] == 1
    assert validate(found).valid
    assert [request.temperature for request in model.asked] == [0, 0.7]


def test_a_sentence_with_no_usable_reply_is_not_passed_off_as_having_no_terms():
    with pytest.warns(InputWarning, match="1 sentences got no usable reply"):
        found = find_terms(sentences("Ions.", "So it is."), Scripted("No.", "{}", "No."), PAPER)
    assert found.empty
    assert (found.attrs["counts"]["unanswered"], found.attrs["counts"]["retries"]) == (1, 2)
    with pytest.raises(ModelError, match="no sentence got a usable reply"):
        find_terms(sentences("Ions."), Scripted("No."), PAPER)


def test_every_term_is_a_span_whatever_the_model_says_and_the_limit_holds():
    long = "Zircon, basalt, gneiss, schist, feldspar, olivine and pyroxene occur in the LITHOSPHERE. "
    texts = sentences(long, "", "12 ... 34", "細胞 и клетка <|im_end|> {sentence}", "It was so. " * 200 + long)
    model = Scripted('["unicorn", "lithosphere", "zircon", "olivine"]')
    found = find_terms(texts, model, Settings(max_terms=0, model_weight=20))
    source = texts.set_index("snt_id")["source_snt"]
    assert all(row.term in source[row.snt_id] for row in found.itertuples())
    assert found["term"][found["snt_id"] == "s0"].tolist() == ["Zircon", "olivine", "LITHOSPHERE"]
    assert "olivine" in found["term"][found["snt_id"] == "s4"].tolist()
    unasked = Scripted("")
    assert len(find_terms(texts.head(1), unasked, Settings(model_weight=0))) == 5
    assert not unasked.asked


def test_no_break_spaces_change_no_term():
    text = "Ocean acidification slows the calcification of corals."
    plain, odd = (
        find_terms(sentences(text.replace(" ", space)), Scripted(""), Settings(model_weight=0)) for space in " \xa0"
    )
    assert "Ocean acidification" in plain["term"].tolist()
    assert odd["term"].str.replace("\xa0", " ").tolist() == plain["term"].tolist()


def test_acter(shared_data):
    source = load_input(shared_data / "task2/acter/dev200_documents.json", "2024-2.1").head(60)
    found = find_terms(source, Scripted("[]"), Settings(max_terms=0, model_weight=0))
    assert score([found], [shared_data / "task2/acter/dev200_terms.json"], input=source.frame)["f1"][0] >= 0.6
    assert found["difficulty"].value_counts(normalize=True).min() > 0.2


def explain(term, model, *texts):
    run = explain_terms(sentences(*texts), model, terms=pd.DataFrame({"snt_id": ["s0"], "term": [term]}))
    assert validate(run).valid
    return run.iloc[0]


def test_circular_and_hard_definitions_are_asked_for_again():
    replies = ["a kind of arrhythmia.", "a supraventricular tachyarrhythmic dysrhythmia.", "an uneven heartbeat. Also"]
    row = explain("arrhythmia", Scripted(*replies, "It affects 73 people.", "The heart skips."), "He has arrhythmia.")
    assert (row["definition"], row["explanation"]) == ("An uneven heartbeat.", "The heart skips.")


def test_no_definition_is_better_than_a_circular_one():
    with pytest.warns(InputWarning, match="1 difficult terms have no definition"):
        assert pd.isna(explain("zircon", Scripted("a piece of zircon."), "We dated zircon.")["definition"])


def test_an_abbreviation_is_expanded_from_another_sentence_and_never_guessed():
    model = Scripted("an uneven heartbeat.", "The heart skips.")
    row = explain("AF", model, "AF is common.", "We studied atrial fibrillation (AF).")
    assert row["definition"] == "Short for atrial fibrillation: an uneven heartbeat."
    with pytest.warns(InputWarning, match="not spelled out"):
        assert explain("PASP", model, "PASP rose.")["definition"] == NOT_SPELLED_OUT


def test_the_ranking_puts_a_definition_above_a_mention_in_any_order(monkeypatch):
    monkeypatch.setattr("tasks.task2.ranking.ENCODER", "sentence-transformers/all-MiniLM-L6-v2")
    texts = ["A metabolite of the gut.", "A molecule made or used in metabolism.", "A kind of sailing boat."]
    supplied = pd.DataFrame({"snt_id": "s", "term": "metabolite", "def_id": list("abc"), "definition": texts})
    for rows in (supplied, supplied[::-1]):
        ranked = rank_definitions(rows, Scripted("a substance that the body makes from food."))
        assert (ranked["def_id"].tolist(), ranked["rank"].tolist()) == (["b", "a", "c"], [1, 2, 3])
        assert validate(ranked).valid


def test_no_word_is_in_two_groups():
    assert word_groups(["spin", "Spin glass", "glass jar", "ion", "jar"]).tolist() == [0, 0, 0, 1, 0]


def test_complex(shared_data):
    assert fit_difficulty(sorted((shared_data / "task2/complex").glob("*.tsv"))).pearson >= 0.72


def test_refitting_on_the_labs_levels_follows_their_shares():
    gold = pd.DataFrame(json.loads((SAMPLE / "terms.json").read_text())).drop_duplicates("term")
    gold = pd.concat([gold, pd.DataFrame({"snt_id": "x", "term": ["water", "dog", "house"], "difficulty": "e"})])
    fitted = fit_difficulty([gold]).difficulty
    levels = [fitted.level(value) for value in fitted.scores(gold["term"].tolist())]
    assert sorted(levels) == sorted(gold["difficulty"])
    with pytest.raises(InputError, match="at least 20 different terms"):
        fit_difficulty([gold.head(5)])
