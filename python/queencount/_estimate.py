"""Estimates of a count's result and time, and random solutions."""

from __future__ import annotations

import math
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from typing import SupportsIndex

from ._board import Board, Solution, puzzle_of, solution_of
from ._native import MAX_BOARD_N, Counter, Draws, Puzzle, Survey, heat_map_of_shares
from ._progress import with_progress
from ._types import Method, Progress, Squares


class Shares(list[list[float]]):
    """A list of rows, with the share of the solutions that have a queen on each square.

    Jupyter shows it as a picture.
    """

    _board: Board | None = None

    def to_svg(self) -> str:
        """The text of an SVG heat map, with the queens and the blocked squares of its board."""
        return heat_map_of_shares(puzzle_of(self._board or len(self)), self)

    def _repr_svg_(self) -> str:
        return self.to_svg()


@dataclass(frozen=True)
class Estimate:
    """What a count would give, and how long it would take on this machine.

    The count's figures are None if the samples are too few or too uneven to trust, or if none was a
    solution. `print` shows the count with its error, or that reason.

    Attributes:
        count: The number of solutions. It is an int where it is too large for a float.
        count_error: One standard error of `count`.
        seconds: The time by the clock, with the same method and threads. It is None for a board
            that is too large to count, and with `precision`, `samples` or `by_square`.
        seconds_error: One standard error of `seconds`.
        samples: How many samples were taken. It is 0 for a board so small that it was counted.
        is_steady: Whether the machine kept one speed meanwhile. If it did not, the time is less
            sure than its error says.
        log10_count: The logarithm of `count` to base 10.
        relative_error: `count_error` as a share of `count`.
        seed: The seed of the samples.
        by_square: If it was asked for, `[row][column]` is the share of the solutions that have a
            queen on that square. Its method `to_svg` draws a heat map.
    """

    count: float | None
    count_error: float | None
    seconds: float | None
    seconds_error: float | None
    samples: int
    is_steady: bool | None
    log10_count: float | None
    relative_error: float | None
    seed: int
    by_square: Shares | None = field(repr=False)
    _summary: str = field(repr=False)

    def __str__(self) -> str:
        return self._summary


def estimate(
    n: SupportsIndex | Board,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    sample_for: float | None = None,
    precision: float | None = None,
    samples: SupportsIndex | None = None,
    seed: SupportsIndex | None = None,
    by_square: bool = False,
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    progress: Progress | None = None,
) -> Estimate:
    """Estimates the result and the time of `count`. n goes up to 1000 on a plain board.

    Sampling ends after `sample_for` seconds, or when the standard error is down to the share
    `precision` of the count, or after so many `samples`. With none of these, it takes three
    seconds. The largest boards take longer than was asked, until there are enough samples. `seed`
    repeats a run that no time ended. The other arguments are those of `count`.

    >>> estimate(8).count
    92.0
    >>> print(estimate(100, precision=0.02, seed=1))
    about 2...e117 ± 2.0%
    """
    counter, puzzle = Counter(method, threads), puzzle_of(n, queens, blocked)
    survey = Survey(puzzle, by_square, sample_for, precision, samples, seed)
    fields = with_progress(progress, partial(survey.run, counter))
    for name in ["count", "count_error"]:
        if (digits := fields[name]) is not None:
            fields[name] = float(digits) if math.isfinite(float(digits)) else int(digits)
    if fields["by_square"] is not None:
        shares = fields["by_square"] = Shares(fields["by_square"])
        shares._board = _board_of(puzzle)
    return Estimate(**fields)


def random_solutions(
    n: SupportsIndex | Board,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    seed: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
) -> RandomSolutions:
    """A lazy iterator of solutions that are drawn independently and uniformly.

    It never ends, unless the board has no solution. n goes up to 1000 on a plain board. One `seed`
    gives the same solutions with any number of threads, and the iterator's `seed` tells which one
    it has. The other arguments are those of `count`.

    >>> len(next(random_solutions(100, seed=1)))
    100
    """
    seed = secrets.randbits(32) if seed is None else seed
    puzzle = puzzle_of(n, queens, blocked)
    return RandomSolutions(_board_of(puzzle) or puzzle.n, seed, threads)


class RandomSolutions(Iterator[Solution]):
    """The iterator of `random_solutions`.

    Unlike a generator, it can go on after Ctrl-C, be shared by threads, and be pickled.
    """

    def __init__(
        self, board: Board | int, seed: SupportsIndex, threads: SupportsIndex | None, given: int = 0
    ) -> None:
        self._draws = Draws(Counter(None, threads), puzzle_of(board), seed)
        self.seed = self._draws.seed
        self._board = board
        self._threads = threads
        self._lock = Lock()
        # A copy draws from the start, and passes over the solutions that its original has given.
        self._drawn = 0
        self._given = given

    def __next__(self) -> Solution:
        blocked = self._board.blocked if isinstance(self._board, Board) else ()
        with self._lock:
            while (columns := self._draws.next()) is not None:
                self._drawn += 1
                if self._drawn > self._given:
                    self._given = self._drawn
                    return solution_of(columns, blocked)
        raise StopIteration

    def __reduce__(self) -> tuple[type[RandomSolutions], tuple[object, ...]]:
        return RandomSolutions, (self._board, self.seed, self._threads, self._given)

    def __repr__(self) -> str:
        n = puzzle_of(self._board).n
        return f"<iterator of random solutions for n = {n}, seed {self.seed}>"


def _board_of(puzzle: Puzzle) -> Board | None:
    """None for a plain board that is too large for a `Board`."""
    if puzzle.n > MAX_BOARD_N:
        return None
    return Board(puzzle.n, queens=puzzle.queens(), blocked=puzzle.blocked())
