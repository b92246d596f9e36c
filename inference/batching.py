"""Batches of items of similar length, which shrink when memory runs out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from inference.errors import ModelError

Answer = TypeVar("Answer")


def in_batches(
    lengths: Sequence[int], run: Callable[[list[int]], Iterable[tuple[int, Answer]]], token_budget: int
) -> Iterator[tuple[int, Answer]]:
    """Call `run` on lists of positions whose padded size is within the budget, and pass on what it yields.

    The longest go first, so that a lack of memory shows at once. It halves the budget, and the work goes on.
    """
    waiting = sorted(range(len(lengths)), key=lambda position: -lengths[position])
    while waiting:
        longest = max(1, lengths[waiting[0]])
        batch = waiting[: max(1, token_budget // longest)]
        unanswered = dict.fromkeys(batch)
        try:
            for position, answer in run(batch):
                del unanswered[position]
                yield position, answer
        except (MemoryError, RuntimeError) as error:
            if not isinstance(error, MemoryError) and type(error).__name__ != "OutOfMemoryError":  # torch's
                raise
            if len(batch) == 1:
                raise ModelError("out of memory on a single item: choose a smaller model") from error
            token_budget = len(batch) * longest // 2
            waiting[: len(batch)] = unanswered
        else:
            del waiting[: len(batch)]
