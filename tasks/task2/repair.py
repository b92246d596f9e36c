"""From whatever a model wrote to its terms and their ratings.

`json_repair` mends structure well, but it changes text: it completes a cut-off word, reads `\\beta` as a control
character and splits a string at an inch mark. So it sees only the structure, with a number in place of each text.
"""

import json
from collections.abc import Iterator
from contextlib import suppress

import regex

from inference.errors import needs_extra

with needs_extra("task2"):
    import json_repair

MAX_REPLY = 20_000  # characters; the rest is not read
MAX_DEPTH = 12
MAX_TERM = 200

Ratings = dict[str, int | None]

_START = regex.compile(r"""\{|\[(?=\s*["'“‘{\[\]])""")
_NEW_PROMPT = regex.compile(r"<\|\w+\|>|\n\s*```")
_CHARACTER = r"(?:\\.|[^\n\\])"
_CLOSED = r"(?=\s*(?:[:,}\]]|$)|[ \t]*\n|[ \t]+[\"“])"
_QUOTED = regex.compile(
    rf"""["“]["”](?P<text>){_CLOSED}|["“]+(?P<text>{_CHARACTER}{{1,{MAX_TERM}}}?)["”]+{_CLOSED}"""
    rf"""|['‘](?P<text>{_CHARACTER}{{0,{MAX_TERM}}}?)['’]{_CLOSED}"""
)
_UNCLOSED_KEY = regex.compile(rf"""["“]+(?P<text>[^"”\n]{{1,{MAX_TERM}}}?)(?=:\s*"?\s*[123]\s*"?\s*[,}}\n])""")
_UNCLOSED_RATING = regex.compile(r"""["'“]+\s*(?P<text>[123])(?=\s*[,}\n])""")
_BARE = regex.compile(r"(?P<text>[^{}\[\]:,\n]+)")
_SKIPPED = regex.compile(r"(?:\s|//[^\n]*|\.\.\.)*")
_ESCAPE = regex.compile(r"""(?:\\u[0-9a-fA-F]{4})+|\\["'/\\]""")

_LEVELS = (
    "1|e|easy|low|simple|basic|one",
    "2|m|medium|moderate|mid|intermediate|two",
    "3|d|difficult|hard|high|complex|advanced|three",
)
_RATING = regex.compile(
    rf"\W*(?:very |level )?(?:{'|'.join(f'({level})' for level in _LEVELS)})"
    r"(?:\.0+|/3| complexity| difficulty)?(?:\s*\(.*\)|\s+-\s.*)?\W*",
    regex.IGNORECASE,
)
_TERM_FIELDS = ("term", "word", "phrase", "name", "concept", "text")
_RATING_FIELDS = ("complexity", "difficulty", "rating", "score", "level")
_REMARKS = ("error", "message", "note", "reason", "response", "answer", "result", "terms", "definition", "explanation")

# An object is a tuple of pairs, so that a repeated key is not lost.
Node = str | list["Node"] | tuple[tuple[str, "Node"], ...]


def read_terms(reply: str) -> Ratings | None:
    """Each term of the reply's first JSON value, with its first rating from 1 to 3, or None if it has no rating.

    The result is empty only if the model wrote an empty list or object. It is None if the reply yields nothing.
    """
    if not (start := _START.search(reply[:MAX_REPLY])):
        return None
    body = _NEW_PROMPT.split(reply[start.start() : MAX_REPLY], maxsplit=1)[0]
    if regex.match(r"""\{\s*\}|\[\s*\]|\{\s*["']terms["']\s*:\s*(?:\{\s*\}|\[\s*\])\s*\}""", body):
        return {}
    skeleton, texts = _set_texts_aside(body)
    spellings: dict[str, str] = {}
    ratings: Ratings = {}
    with suppress(ValueError):  # json_repair gave up
        for term, rating in _entries(_restore(json_repair.loads(skeleton), texts)):
            if len(term) <= MAX_TERM and any(map(str.isalpha, term)):
                term = spellings.setdefault(" ".join(term.casefold().split()), term)
                ratings[term] = ratings.get(term) or rating
    return ratings or None


def _set_texts_aside(body: str) -> tuple[str, list[str]]:
    """The first value of `body` with each text replaced by its number, and the texts."""
    tokens: list[str] = []
    texts: list[str] = []
    open_brackets: list[str] = []
    at = 0
    while (at := _skip(body, at)) < len(body) and len(open_brackets) <= MAX_DEPTH:
        if (mark := body[at]) in "{}[]:,":
            tokens.append(mark)
            at += 1
            if mark in "{[":
                open_brackets.append(mark)
            elif mark in "}]":
                open_brackets.pop()
                if not open_brackets:
                    break
            continue
        is_value = tokens[-1] == ":"
        is_key = open_brackets[-1] == "{" and not is_value
        unclosed = [_UNCLOSED_RATING] if is_value else [_UNCLOSED_KEY] if is_key else []
        found = next(filter(None, (pattern.match(body, at) for pattern in (*unclosed, _QUOTED, _BARE))))
        text, is_bare = found["text"], found.re is _BARE
        if is_bare and mark in "\"'“‘" and "\n" not in body[at:] and len(body) - at <= MAX_TERM + 1:
            break  # cut off inside a text that has a comma or a bracket
        at = _skip(body, found.end())
        if at == len(body) and not is_value:
            break  # it may have been cut off
        has_value = body.startswith(":", at)
        if is_bare and not (is_value or has_value or text.strip().isdigit()):
            continue  # prose, or a piece of a broken text
        tokens += [","] * (tokens[-1] not in "{[:,")
        tokens.append(f'"{len(texts)}"' + ': ""' * (is_key and not has_value))
        texts.append(_ESCAPE.sub(_unescape, text.strip(" \t\r\"'“”‘’") if is_bare else text).strip())
    return " ".join(tokens), texts


def _skip(body: str, at: int) -> int:
    return next(_SKIPPED.finditer(body, at)).end()


def _unescape(escape: regex.Match[str]) -> str:
    """Only quotes, slashes and code points: before a letter, a backslash is LaTeX far more often than a tab."""
    if escape[0][1] != "u":
        return escape[0][1]
    text: str = json.loads(f'"{escape[0]}"')
    return text if text.isprintable() else escape[0]


def _restore(value: object, texts: list[str]) -> Node:
    def text(number: object) -> str:
        return texts[int(number)] if isinstance(number, str) and number.isdigit() else ""

    if isinstance(value, dict):
        return tuple((text(key), _restore(inner, texts)) for key, inner in value.items())
    return [_restore(inner, texts) for inner in value] if isinstance(value, list) else text(value)


def _rating(node: Node | None) -> int | None:
    if isinstance(node, list) and len(node) == 1:
        node = node[0]
    found = _RATING.fullmatch(node) if isinstance(node, str) and len(node) <= MAX_TERM else None
    return found.lastindex if found else None


def _field(pairs: tuple[tuple[str, Node], ...], names: tuple[str, ...]) -> Node | None:
    return next((value for name in names for key, value in pairs if key.casefold() == name), None)


def _entries(node: Node, rating: int | None = None) -> Iterator[tuple[str, int | None]]:
    if isinstance(node, str):
        yield node, rating
    elif isinstance(node, tuple):
        yield from _object_entries(node, rating)
    elif len(node) == 2 and isinstance(node[0], str) and isinstance(node[1], str) and node[1] in ("1", "2", "3"):
        yield node[0], int(node[1])
    else:
        for inner in node:
            yield from _entries(inner, rating)


def _object_entries(pairs: tuple[tuple[str, Node], ...], rating: int | None) -> Iterator[tuple[str, int | None]]:
    is_record = _is_record(pairs)
    for place, (key, value) in enumerate(pairs):
        name = key.casefold()
        if name in _TERM_FIELDS and isinstance(value, str) and not _rating(value):
            # A record, such as {"term": "ion", "complexity": 2}. Beside "term", a "text" is the sentence.
            if name == "term" or (is_record and _field(pairs, ("term",)) is None):
                yield value, _rating(_field(pairs[place:] + pairs[:place], _RATING_FIELDS)) or rating
        elif is_record:
            continue
        elif _rating(value):
            yield key, _rating(value)
        elif isinstance(value, str):
            if name not in (*_REMARKS, *_TERM_FIELDS, *_RATING_FIELDS):
                yield key, rating
        elif isinstance(value, tuple) and not _is_record(value) and (own := _rating(_field(value, _RATING_FIELDS))):
            yield key, own
        else:  # a wrapper such as "terms", or a heading such as "difficult"
            yield from _entries(value, _rating(key) or rating)


def _is_record(pairs: tuple[tuple[str, Node], ...]) -> bool:
    named = _field(pairs, _TERM_FIELDS)
    return isinstance(named, str) and not _rating(named) and _field(pairs, _RATING_FIELDS) is not None
