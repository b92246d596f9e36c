import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.faithfulness import Fault
from evaluation.faithfulness.abbreviations import definitions
from evaluation.faithfulness.judgement import kind_of
from evaluation.faithfulness.rules import rule_problems
from evaluation.faithfulness.sentences import split_sentences
from evaluation.faithfulness.statistics import without_statistics

DRUG = "The drug reduced pain in 1,250 adults in Canada (RR 0.76; 95% CI 0.64 to 0.91)."


@pytest.mark.parametrize(
    ("source", "output", "fault"),
    [
        (DRUG, "", Fault.EMPTY),
        (DRUG, "0.5 ...", Fault.EMPTY),
        (DRUG, "The drug reduced pain. <|user|>", Fault.PROMPT),
        (DRUG, "Simplify the following text.", Fault.PROMPT),
        (DRUG, "Here is a simpler version: the drug reduced pain.", Fault.CHATTER),
        (DRUG, "I'm sorry, but I cannot give medical advice.", Fault.REFUSAL),
        (DRUG, "The drug reduced pain. The drug reduced pain.", Fault.REPETITION),
        (DRUG, "The drug reduced pain and pain and pain and pain.", Fault.REPETITION),
        (DRUG, "The drug reduced pain in 1,520 adults.", Fault.NUMBER),
        (DRUG, "The drug reduced pain in twelve adults.", Fault.NUMBER),
        (DRUG, "The drug reduced pain in Norway.", Fault.NAME),
        (DRUG, "The NSAID reduced pain.", Fault.NAME),
        (DRUG, "The drug did not reduce pain.", Fault.NEGATION),
        ("The leaks were not dangerous.", "The leaks were dangerous.", Fault.NEGATION),
        (DRUG, "The drug increased pain.", Fault.DIRECTION),
        ("The town lies north of the lake.", "The town is south of the lake.", Fault.DIRECTION),
        ("Steel was cheaper than brass.", "Brass was cheaper than steel.", Fault.DIRECTION),
        ("Exercise may reduce the risk of falls.", "Exercise reduces the risk of falls.", Fault.HEDGE),
        ("The filter seems to clear the water.", "The filter makes the water clear.", Fault.HEDGE),
    ],
)
def test_a_fault_is_named(source, output, fault):
    assert fault in map(kind_of, rule_problems(source, output))


@pytest.mark.parametrize(
    ("source", "output"),
    [
        (DRUG, "The medicine eased pain in 1250 Canadian adults."),
        (DRUG, "The drug eased pain in about 1,300 adults."),
        ("Twenty-one trials had two hundred and five people.", "21 studies had 205 people."),
        ("It was made in the United States, near Zürich Road.", "It was made in the US, near Zurich Road."),
        ("The quality was not high.", "The quality was low."),
        ("No trial reported deaths.", "None of the studies reported deaths."),
        ("The evidence was insufficient.", "There was not enough evidence."),
        ("Steel was cheaper than brass, at a lower cost.", "Brass had a higher cost than steel."),
        ("Exercise may reduce falls.", "Exercise might mean fewer falls."),
        ("We are uncertain whether it helps.", "We do not know if it helps."),
        ("The user typed: I cannot log in.", "The user wrote: I cannot log in."),
        ("It lasted a fortnight in the seventeenth century.", "It lasted two weeks in the 17th century."),
        ("", ""),
    ],
)
def test_a_fair_rewrite_passes(source, output):
    assert rule_problems(source, output) == ()


def test_an_example_from_the_prompt_is_recognised():
    prompt = "The bridge was built to replace a ferry. It carries the main road across the river."
    assert kind_of(rule_problems(DRUG, "It carries the main road across the river.", prompt)[0]) == Fault.PROMPT
    assert rule_problems("A span replaced the ferry.", "A bridge was built to replace a ferry.", prompt) == ()


@pytest.mark.parametrize(
    ("text", "trimmed"),
    [
        (DRUG, "The drug reduced pain in 1,250 adults in Canada."),
        ("It helped (odds ratio (OR) 1.3, n = 36; low-certainty evidence), but slowly.", "It helped, but slowly."),
        ("It helped (risk ratio 1.5 (95% CI 0.9 to 2.4) but it was slow.", "It helped but it was slow."),
        ("Pain fell by 3 points, 95% CI 1.2 to 4.8, in a week.", "Pain fell by 3 points, in a week."),
        ("It is fast [3, 4].", "It is fast."),
        ("Scores lie in [0, 1].", "Scores lie in [0, 1]."),
        ("We found 16 trials (2232 couples) of vitamin D (calciferol).", None),
        ("(P = 0.03)", None),
    ],
)
def test_statistics_go_and_other_brackets_stay(text, trimmed):
    assert without_statistics(text) == (trimmed or text)


def test_sentences_end_only_at_their_ends():
    sentences = [
        "See Fig. 3 by J. Smith et al. (e.g. No. 2).",
        "It has vitamin D.",
        "pH fell to 6.5!",
        '"Why?"',
        "40 did.",
    ]
    assert split_sentences("  ".join(sentences)) == sentences


def test_abbreviations_are_paired_with_their_long_forms():
    text = "We saw left ventricular ejection fraction (LVEF) fall in the first year (USA)."
    assert definitions(text) == {"LVEF": "left ventricular ejection fraction"}


PIECES = st.sampled_from(
    [*"().,;[]\n ٣²一", "RR 0.5", "95% CI", "not", "may", "than", "Two", " hundred", "A", "1,000", "more"]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=25).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_any_text_can_be_split_and_judged(source, output):
    assert "".join("".join(split_sentences(source)).split()) == "".join(source.split())
    assert len(without_statistics(source)) <= len(source)
    assert set(map(kind_of, rule_problems(source, output))) <= set(Fault)


@pytest.mark.parametrize(
    ("output", "faults"),
    [
        ("The benefits outweigh the costs.", [Fault.DIRECTION]),
        ("The costs outweigh the benefit.", []),
        ("The benefit is smaller than the cost.", []),
    ],
)
def test_a_passive_keeps_its_roles(output, faults):
    assert list(map(kind_of, rule_problems("The benefit is outweighed by the cost.", output))) == faults
