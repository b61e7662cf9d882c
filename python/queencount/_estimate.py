"""Estimates of a count's result and time."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import SupportsIndex

from ._board import Board, puzzle_of
from ._native import Counter
from ._progress import with_progress
from ._types import Method, Progress, Squares


@dataclass(frozen=True)
class Estimate:
    """What a count would give, and how long it would take on this machine.

    Attributes:
        count: The number of solutions.
        count_error: One standard error of `count`.
        seconds: The time by the clock, with the same method and threads.
        seconds_error: One standard error of `seconds`.
        samples: How many samples were taken. It is 0 for a board so small that it was counted.
        is_steady: Whether the machine kept one speed meanwhile. If it did not, the time is less
            sure than its error says.
    """

    count: float
    count_error: float
    seconds: float
    seconds_error: float
    samples: int
    is_steady: bool


def estimate(
    n: SupportsIndex | Board,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    sample_for: float = 3.0,
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    progress: Progress | None = None,
) -> Estimate:
    """Estimates the result and the time of `count`, from `sample_for` seconds of samples.

    Four times as long halves the errors. The largest boards take longer than was asked, until there
    are enough samples. The other arguments are those of `count`.

    >>> estimate(8).count
    92.0
    """
    counter = Counter(method, threads)
    work = partial(counter.estimate, puzzle_of(n, queens, blocked), sample_for)
    return Estimate(*with_progress(progress, work))
