"""The paper's filters, which every recipe applies first, and one more for a reply that was cut off."""

import regex

from inference import Reply
from inference.chat import CHAT_TOKEN
from inference.search import Verdict

LONGEST_GROWTH = 6
TOO_LONG_TO_READ = "too long for the model's context"
_BULLET = regex.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+", regex.MULTILINE)


def filtered(source: str, reply: Reply) -> Verdict:
    """The reply as one line, without list marks, and the first filter that it fails."""
    text = " ".join((_BULLET.sub("", reply.text) if "\n" in reply.text else reply.text).split())
    failures = {
        "empty": not text,
        "prompt tokens": any(token not in source for token in CHAT_TOKEN.findall(text)),
        "no letters": not regex.search(r"\p{L}", text),
        "too long": len(text) > LONGEST_GROWTH * len(source),
        "cut off": reply.cut_off,
    }
    return Verdict(text, tuple(reason for reason, failed in failures.items() if failed)[:1])
