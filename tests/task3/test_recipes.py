import pandas as pd
import pytest

from evaluation.faithfulness import FaithfulnessCheck
from inference import Reply
from submissions import InputError
from tasks.task3 import simplify, simplify_texts, study
from tasks.task3.idle_edits import without_idle_edits
from tasks.task3.plain_words import with_plain_words
from tasks.task3.planning import plan

HARD = "The new coating, which was synthesised at low temperature, may diminish corrosion of submerged pipelines."
SPLIT = "The new coating was synthesised at low temperature. It may diminish corrosion of submerged pipelines."
EASY = "The new coating was made at low temperature. It may cut rust on pipes under water."


class Scripted:
    """A model that answers each request by a function of it."""

    constrains = False

    def __init__(self, answer, context=10**6):
        self.answer, self.context, self.asked = answer, context, []

    def generate(self, requests, label=""):
        self.asked += requests
        return [reply if isinstance(reply, Reply) else Reply(reply) for reply in map(self.answer, requests)]

    def fits(self, request):
        return len(text_of(request)) <= self.context


class RulesOnly(FaithfulnessCheck):
    def _support(self, pairs):
        return [6.0] * len(pairs)


def text_of(request):
    return request.messages[-1].content


def run(text, answer, path, context=10**6, **settings):
    model = Scripted(answer, context)
    frame = pd.DataFrame({"snt_id": ["a"], "source_snt": [text]})
    row = simplify(frame, path, model=model, check=RulesOnly(), **settings).iloc[0]
    return row["simplified_snt"], row["steps"], model.asked


def test_each_paper_stage_sees_only_the_last_text():
    text, steps, asked = run("Start.", lambda request: text_of(request) + " x", "sls", recipe="paper")
    assert text == "Start. x x x"
    assert [step["stage"] for step in steps] == ["s", "l", "s"]
    assert [text_of(request) for request in asked] == ["Start.", "Start. x", "Start. x x"]
    assert asked[0].messages[:-1] == asked[2].messages[:-1] != asked[1].messages[:-1]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (" ", "empty"),
        ("Fine. <|query|> More", "prompt tokens"),
        ("0.5 - 3", "no letters"),
        ("word " * 20, "too long"),
        (Reply("Half a", cut_off=True), "cut off"),
    ],
)
def test_a_filtered_item_keeps_its_last_good_text(reply, reason):
    text, steps, _ = run("Start.", lambda r: "Good." if text_of(r) == "Start." else reply, "sl", recipe="paper")
    assert text == "Good."
    assert steps[1]["attempts"][0]["problems"] == (reason,)


def test_a_text_past_the_context_is_split_at_sentences_and_never_cut():
    sentences = [f"Sentence number {number} is here." for number in range(9)]
    huge = "One " + "very " * 30 + "long sentence."
    text, _, asked = run(" ".join([*sentences, huge]), lambda r: text_of(r).upper(), "l", context=60, recipe="paper")
    assert text == " ".join(sentences).upper() + " " + huge
    assert all(text_of(request).endswith("here.") for request in asked)


def test_an_unfaithful_rewrite_is_tried_again_another_way():
    text, steps, asked = run(
        HARD, lambda r: EASY if "Swap" in r.messages[0].content else EASY.replace("may", "will"), "l"
    )
    assert text == EASY
    assert [attempt["problems"] for attempt in steps[0]["attempts"]] == [("hedge dropped: may",), ()]
    assert len(asked) == 2


def test_every_stage_is_checked_against_the_original_source():
    source = HARD.replace("pipelines", "pipelines in 12 harbours")
    first, second = SPLIT, EASY.replace("water", "water in 12 ports")
    text, steps, _ = run(source, lambda request: first if text_of(request) == source else second, "sl")
    assert [step["text"] for step in steps] == [first, second]  # the 12 is not in the text before, but is in the source
    assert text == second


def test_when_every_try_fails_the_source_stays_and_the_stages_are_not_repeated():
    text, steps, asked = run(HARD, lambda _: "I'm sorry, I cannot help.", "slsl")
    assert text == HARD
    assert len(asked) == 4
    assert [step.get("note") for step in steps[2:]] == ["unchanged since this stage last ran"] * 2


def test_a_split_into_fragments_is_rejected():
    broken = (
        "The new coating. Which was synthesised at low temperature. It may diminish corrosion of submerged pipelines."
    )
    text, steps, _ = run(HARD, lambda request: SPLIT if request.temperature else broken, "s")
    assert text == SPLIT
    assert steps[0]["attempts"][0]["problems"] == ("not a whole sentence: Which was synthesised at low temperature.",)


def test_auto_picks_a_faithful_candidate():
    replies = iter(["It stops all rust in Norway.", *[EASY] * 5])
    assert run(HARD, lambda _: next(replies), None)[0] == EASY


def test_duplicates_and_texts_with_nothing_to_do_cost_nothing():
    model = Scripted(lambda _: EASY)
    assert simplify_texts([HARD, "", HARD, "It is red."], model, "l", check=RulesOnly()) == [
        EASY,
        "",
        EASY,
        "It is red.",
    ]
    assert [text_of(request) for request in model.asked] == [HARD]


def test_the_query_and_the_sentence_before_are_context():
    model = Scripted(lambda _: "")
    texts = ["We made a coating.", "It considerably diminishes corrosion."]
    frame = pd.DataFrame({"query_text": "rust", "snt_id": ["d_1", "d_2"], "source_snt": texts})
    simplify(frame, "l", model=model, check=RulesOnly())
    assert f"[Context: rust. We made a coating]\n{texts[1]}" in map(text_of, model.asked)


def test_examples_come_from_the_training_file_but_never_from_the_item_itself():
    near = ("The coating diminishes corrosion of pipelines.", "The coating cuts corrosion of pipes.")
    far = ("The choir performed a cantata.", "The choir sang a cantata.")
    pairs = pd.DataFrame([near, far, (HARD, SPLIT)], columns=["source_snt", "simplified_snt"]).assign(
        snt_id=list("abc")
    )
    shown = [message.content for message in run(HARD, lambda _: EASY, None, examples=(pairs,))[2][0].messages]
    assert tuple(shown[-3:-1]) == near
    assert SPLIT not in shown and far[0] not in shown


def test_a_users_prompt_replaces_ours(tmp_path):
    (tmp_path / "l.txt").write_text("Easier, please: {text}")
    assert text_of(run(HARD, lambda _: EASY, "l", prompts=tmp_path)[2][0]) == f"Easier, please: {HARD}"


def test_a_plan_spares_short_abstracts_and_what_later_sentences_need():
    detail = (
        "Subgroup analyses showed no heterogeneity (MD 0.1, 95% CI -0.2 to 0.4; P = 0.5; 3 trials, 120 participants)."
    )
    assert plan(["It is red.", HARD, detail]) == ["keep", "split", "rephrase"]
    long = plan(["We found nine studies.", *[detail] * 12, "These were small."])
    assert 0 < long.count("drop") <= 7
    assert "drop" not in (long[0], long[-2])


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("A total of 40 participants utilised an RCT.", "40 people used a randomised controlled trial."),
        ("Moreover, adverse events were rare prior to surgery.", "Also, side effects were rare before surgery."),
        ('He wrote "prior to dawn" for the Hypertension Society.', None),
        ("We counted serious adverse events (SAEs) at the murder trial.", None),
        (
            "The drug may result in little or no difference in pain.",
            "The drug may make little or no difference in pain.",
        ),
        ("Larger trials are needed.", "Larger studies are needed."),
        ("Each rat ran all of its 40 trials, and we plotted speed versus time.", None),
    ],
)
def test_plain_words(text, plain):
    assert with_plain_words(text) == (plain or text)


@pytest.mark.parametrize(
    ("rewrite", "kept"),
    [
        (
            "Then we discovered that the drug eased pain, fever, and itching.",
            "Then we found that the drug eased pain, fever and itching.",
        ),
        ("Then we found that the drug eased pain. It also eased fever and itching.", None),
        ("", None),
    ],
)
def test_an_edit_that_makes_nothing_easier_is_undone(rewrite, kept):
    before = "Then we found that the drug alleviated pain, fever and itching."
    assert without_idle_edits(before, rewrite) == (kept or rewrite)


def test_the_study_can_leave_out_filtered_items_and_counts_them():
    frame = pd.DataFrame({"snt_id": ["a", "b"], "source_snt": [HARD, "Bad one."], "simplified_snt": [EASY, "Good."]})
    model = Scripted(lambda request: "" if "Bad" in text_of(request) else EASY)
    kept, dropped = (
        study(frame, frame, ["sl"], recipe="paper", model=model, check=RulesOnly(), drop_filtered=drop)
        for drop in (False, True)
    )
    assert list(kept["stage"]) == ["source", "s", "sl"]
    assert (list(kept["count"]), list(dropped["count"]), list(dropped["filtered"])) == ([2, 2, 2], [2, 1, 1], [0, 1, 1])
    assert dropped["bleu"].iloc[-1] == pytest.approx(100)


def test_a_text_past_the_limit_is_refused_with_its_row():
    with pytest.raises(InputError, match=r"row 1: source_snt has 1,000,000 characters"):
        run("word " * 200_000, str, "l")


def test_an_aside_that_limits_the_claim_is_never_dropped():
    source = (
        "It was effective (except in the pooled subgroup analyses) in adults (per protocol analyses, respectively)."
    )
    assert run(source, lambda _: "", "s")[0] == "It was effective (except in the pooled subgroup analyses) in adults."


def test_a_heading_does_not_run_into_its_sentence():
    assert run("Side effects\nTwo people fell.", lambda _: "", "s")[0] == "Side effects: Two people fell."
