"""Exact counts."""

from __future__ import annotations

from functools import partial
from typing import SupportsIndex

from ._board import Board, HeatMap, heat_map_of, puzzle_of
from ._native import Counter
from ._progress import with_progress
from ._types import FilePath, Method, Progress, Squares


def count(
    n: SupportsIndex | Board,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: FilePath | None = None,
    progress: Progress | None = None,
) -> int:
    """The number of ways to put n queens on a board of n by n so that none attacks another.

    Other Python threads run meanwhile, and Ctrl-C stops the count.

    >>> count(8)
    92
    >>> count(8, queens=[(3, 5)], blocked=[(0, 0)])
    10

    Args:
        n: The size, up to 32, or up to 64 with queens or blocked squares. It may be a `Board`.
        queens: The (row, column) of each queen that every solution must have.
        blocked: The (row, column) of each square that no queen may use.
        method: "split" or "backtrack". By default, the one that suits the board.
        threads: The most threads to use. By default, one for each CPU.
        checkpoint: A file that keeps the finished work, so that the same call resumes the count.
        progress: A function that is called about ten times a second with the share of the work
            that is done, and with 1.0 at the end. If it raises an exception, the count stops.

    Raises:
        TypeError, ValueError: for a bad argument, or a file that is no checkpoint of this count.
        OSError: if the checkpoint cannot be written, or another count is using it.
        RuntimeError: if the result contradicts a confirmed published value.
    """
    counter, puzzle = Counter(method, threads), puzzle_of(n, queens, blocked)
    return int(with_progress(progress, partial(counter.answer, puzzle, "total", checkpoint)))


def count_unique(
    n: SupportsIndex,
    *,
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: FilePath | None = None,
    progress: Progress | None = None,
) -> int:
    """The number of solutions up to rotation and reflection (OEIS A002562).

    The arguments are those of `count`, and either function can resume the other's checkpoint.

    >>> count_unique(8)
    12
    """
    return with_progress(progress, partial(Counter(method, threads).unique, n, checkpoint))


def count_by_column(
    n: SupportsIndex | Board,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: FilePath | None = None,
    progress: Progress | None = None,
) -> list[int]:
    """For each column, the number of solutions that have the first row's queen there.

    The arguments are those of `count`.

    >>> count_by_column(6)
    [0, 1, 1, 1, 1, 0]
    """
    counter, puzzle = Counter(method, threads), puzzle_of(n, queens, blocked)
    return list(with_progress(progress, partial(counter.answer, puzzle, "by-column", checkpoint)))


def count_by_square(
    n: SupportsIndex | Board,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: FilePath | None = None,
    progress: Progress | None = None,
) -> HeatMap:
    """For each square, the number of solutions that have a queen there, as a list of rows.

    The arguments are those of `count`. Jupyter shows the result as a heat map.

    >>> count_by_square(4)
    [[0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1], [0, 1, 1, 0]]
    """
    puzzle = puzzle_of(n, queens, blocked)
    work = partial(Counter(method, threads).answer, puzzle, "by-square", checkpoint)
    return heat_map_of(with_progress(progress, work), puzzle)
