"""Answers kept on disk as soon as they exist, so that a killed run resumes."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from tqdm import tqdm

from inference.errors import ModelError, needs_extra
from inference.storage import cache_folder, fingerprint

with needs_extra("models"):
    import diskcache

FORMAT_VERSION = 1
Question = TypeVar("Question")


class _TextOnly(diskcache.Disk):
    """Caches get copied between people, and diskcache would unpickle whatever it found in one."""

    def fetch(self, mode: int, filename: str, value: object, read: bool) -> object:
        return value if mode == diskcache.core.MODE_RAW else None


@contextmanager
def _open_cache(enabled: bool) -> Iterator[Any]:
    if not enabled:
        yield {}
        return
    folder = cache_folder() / f"answers-v{FORMAT_VERSION}"
    try:
        with diskcache.Cache(folder, disk=_TextOnly, eviction_policy="none", disk_min_file_size=2**30) as cache:
            yield cache
    except (sqlite3.Error, diskcache.Timeout) as error:
        raise ModelError(f"cannot use the cache in {folder}: {error}") from error


def answer_once(
    questions: Sequence[Question],
    compute: Callable[[list[Question]], Iterable[tuple[int, Any]]],
    *,
    identity: object,
    key: Callable[[Question], object] = lambda question: question,
    enabled: bool = True,
    label: str,
) -> list[Any]:
    """Answer each distinct question once: from the cache, or else by `compute`.

    `compute` yields (position, answer) in any order. `identity` names who answers. It, the keys and the answers are
    values that JSON can hold.
    """
    answerer = fingerprint(identity)
    keys = [fingerprint(answerer, key(question)) for question in questions]
    distinct = dict(zip(keys, questions, strict=True))
    with _open_cache(enabled) as cache:
        answers = {name: json.loads(stored) for name in distinct if (stored := cache.get(name)) is not None}
        missing = [name for name in distinct if name not in answers]
        if missing:
            computed = compute([distinct[name] for name in missing])
            with tqdm(desc=label, total=len(distinct), initial=len(answers), delay=1, leave=False, disable=None) as bar:
                for position, answer in computed:
                    cache[missing[position]] = json.dumps(answer)
                    answers[missing[position]] = answer
                    bar.update()
    return [answers[name] for name in keys]
