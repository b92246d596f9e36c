import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tasks.task2.repair import read_terms

CASES = {
    "clean": ('{"ion": "1", "spin glass": "3"}', {"ion": 1, "spin glass": 3}),
    "text around": ('Sure [1]! {"ion": "1"} I hope {"this": 2} helps.', {"ion": 1}),
    "new prompt": ('{ "wide range":"2" } \n\n<|query|>The use of <|answer|> {"weights": "1"}', {"wide range": 2}),
    "new prompt, unclosed": ('{"ion": "2", <|query|> more {"weights": "1"}', {"ion": 2}),
    "doubled quote": ('{ "findings": 2 , "controlled studies":"1"" }', {"findings": 2, "controlled studies": 1}),
    "doubled quotes": ('{""ion"":""1"", "spin"":"2"}', {"ion": 1, "spin": 2}),
    "missing quotes": (
        '{spin glass: 1, ion":"2", "gel:"3", "wet sol: 2, "fog":"1, "dew":2"}',
        {"spin glass": 1, "ion": 2, "gel": 3, "wet sol": 2, "fog": 1, "dew": 2},
    ),
    "spaces": ('{"ion":"1 ", "gel":" 2"}', {"ion": 1, "gel": 2}),
    "missing commas": ('{"ion": "1"\n"gel": "2" "sol": 3\n}', {"ion": 1, "gel": 2, "sol": 3}),
    "trailing comma": ('{"ion": 1.0,}', {"ion": 1}),
    "cut in a key": ('{"ion": "1", "hypertro', {"ion": 1}),
    "cut after a comma in a term": ('["ion", "long, thin, wi', {"ion": None}),
    "cut in a list": ('["ion", "hypertro', {"ion": None}),
    "cut in a record": ('[{"term": "ion", "complexity": 1}, {"term": "hypertro', {"ion": 1}),
    "cut before a rating": ('{"ion": "1", "gel":', {"ion": 1, "gel": None}),
    "loop": ("{" + '"ion": "2", "gel": "1", ' * 300 + '"io', {"ion": 2, "gel": 1}),
    "repeated keys": ('{"ion": "1", "Ion": "3", "ion": "2"}', {"ion": 1}),
    "wrapper": ('{"terms": {"ion": 1, "gel": 2}}', {"ion": 1, "gel": 2}),
    "nested": ('{"ion": {"complexity": "2", "why": "short"}, "fluids": {"gel": "3"}}', {"ion": 2, "gel": 3}),
    "headings": ('{"easy": ["ion"], "3": ["gel", "sol"]}', {"ion": 1, "gel": 3, "sol": 3}),
    "keys without values": (
        '{"ion", "spin glass", "gel": "2", "sol": }',
        dict.fromkeys(["ion", "spin glass", "sol"]) | {"gel": 2},
    ),
    "a value that is no rating": ('{"P": < 0.001, "gel": "2"}', {"P": None, "gel": 2}),
    "inch mark": ('{"3.5" floppy disk": "2", "gel": "1"}', {'3.5" floppy disk': 2, "gel": 1}),
    "inch mark in a list": ('["a 5" disk", "gel"]', {'a 5" disk': None, "gel": None}),
    "latex": (r'{"\beta cell": "2", "\nu_\tau": 3, "\\alpha": 1}', {r"\beta cell": 2, r"\nu_\tau": 3, r"\alpha": 1}),
    "escapes": (r'{"\u03b2 cell": 2, "kJ\/mol": 1, "\upsilon": 3}', {"β cell": 2, "kJ/mol": 1, r"\upsilon": 3}),
    "punctuation": (
        '{"[Ca2+]i": 3, "1,2-diol": 2, "PCO:PO ratio": 1}',
        {"[Ca2+]i": 3, "1,2-diol": 2, "PCO:PO ratio": 1},
    ),
    "fence": ('```json\n{"ion": "1"}\n```', {"ion": 1}),
    "comment": ('{"ion": "1", // short, "common"\n "gel": 2}', {"ion": 1, "gel": 2}),
    "single quotes": ("{'ion': '1', 'Ohm's law': '3'}", {"ion": 1, "Ohm's law": 3}),
    "curly quotes": ("{“ion”: “1”}", {"ion": 1}),
    "records": ('[{"term": "ion", "complexity": 1, "why": "x"}, {"Word": "gel", "Rating": "3"}]', {"ion": 1, "gel": 3}),
    "list of objects": ('[{"ion": 1}, {"gel": 2}]', {"ion": 1, "gel": 2}),
    "list of pairs": ('[["ion", 1], ["gel", "2"]]', {"ion": 1, "gel": 2}),
    "words": ('{"ion": "Low", "gel": "2 (medium)", "sol": very hard}', {"ion": 1, "gel": 2, "sol": 3}),
    "terms named like fields": ('{"error": "2", "term": "1", "level": 3}', {"error": 2, "term": 1, "level": 3}),
    "no terms": ("[]", {}),
    "no terms, as an object": ("```\n{ }\n```", {}),
    "refusal": ("I'm sorry, but I can't help with that.", None),
    "refusal in JSON": ('{"error": "I cannot rate these terms"}', None),
    "nothing": ("", None),
    "only a cut-off word": ('{"hypertro', None),
    "deep": ("[" * 100_000, None),
}


@pytest.mark.parametrize(("reply", "expected"), CASES.values(), ids=CASES)
def test_reply(reply, expected):
    assert read_terms(reply) == expected


quick = settings(max_examples=150, deadline=None, derandomize=True)
terms = st.from_regex(r"[a-zβ]{2,6}(( |-|, |'s |/|\" )[a-z]{2,6}){0,2}", fullmatch=True)
objects = st.dictionaries(terms, st.integers(1, 3), min_size=1, max_size=5)
pieces = st.sampled_from([*"{}[]:,\"'\\\n “”", '"ion"', "gel", "spin glass", "2", '"3"', "term", "```", "//", "null"])


@quick
@given(objects, st.sampled_from([None, 2]), st.booleans())
def test_valid_json_is_read_as_it_is(ratings, indent, ensure_ascii):
    assert read_terms(json.dumps(ratings, indent=indent, ensure_ascii=ensure_ascii)) == ratings


@quick
@given(
    objects, st.sampled_from([dict, list, lambda found: [{"term": t, "level": r} for t, r in found.items()]]), st.data()
)
def test_a_cut_off_reply_gives_only_whole_terms(ratings, shape, data):
    reply = json.dumps(shape(ratings))
    found = read_terms(reply[: data.draw(st.integers(0, len(reply)))]) or {}
    assert all(term in ratings and rating in (None, ratings[term]) for term, rating in found.items())


@quick
@given(st.lists(pieces, max_size=30).map("".join))
def test_any_reply_is_survived_and_no_term_is_invented(text):
    reply = "{" + text
    for term, rating in (read_terms(reply) or {}).items():
        assert term.replace("\\", "") in reply.replace("\\", "")
        assert rating in (None, 1, 2, 3)
