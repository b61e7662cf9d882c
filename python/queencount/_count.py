"""Exact counts."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import TYPE_CHECKING, SupportsIndex, TypedDict, overload

from ._arguments import checked_symmetry
from ._board import Board, HeatMap, heat_map_of, puzzle_of
from ._request import Request
from ._types import FilePath, Method, Progress, Shard, Squares, Symmetry

if TYPE_CHECKING:
    from typing_extensions import Unpack


# The overloads tell a type checker that only a shard gives None. These are their other arguments.
class Options(TypedDict, total=False):
    method: Method | None
    threads: SupportsIndex | None
    checkpoint: FilePath | None
    executor: Executor | None
    progress: Progress | None


class BoardOptions(Options, total=False):
    queens: Squares
    blocked: Squares


@overload
def count(
    n: SupportsIndex | Board,
    *,
    symmetry: Symmetry | None = None,
    shard: None = None,
    **options: Unpack[BoardOptions],
) -> int: ...
@overload
def count(
    n: SupportsIndex | Board,
    *,
    symmetry: Symmetry | None = None,
    shard: Shard,
    **options: Unpack[BoardOptions],
) -> None: ...
def count(
    n: SupportsIndex | Board,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    symmetry: Symmetry | None = None,
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: FilePath | None = None,
    shard: Shard | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> int | None:
    """The number of ways to put n queens on a board of n by n so that none attacks another.

    Other Python threads run meanwhile, and Ctrl-C stops the count.

    >>> count(8)
    92
    >>> count(8, queens=[(3, 5)], blocked=[(0, 0)])
    10
    >>> count(12, symmetry="half-turn")
    80

    Args:
        n: The size, up to 32, or up to 64 with queens or blocked squares. It may be a `Board`.
        queens: The (row, column) of each queen that every solution must have.
        blocked: The (row, column) of each square that no queen may use.
        symmetry: "half-turn" or "quarter-turn", to count only the solutions that this turn leaves
            unchanged. The board must be plain, and it may be larger than 32.
        method: "split" or "backtrack". By default, the one that suits the board.
        threads: The most threads to use. By default, one for each CPU, or one for each task of an
            executor.
        checkpoint: A file that keeps the finished work, so that the same call resumes the count.
        shard: (I, K), to count only share I of K, from 0, into the checkpoint. The result is then
            None, and `merge` adds up the files.
        executor: A `concurrent.futures.Executor` whose workers do the computing. A RuntimeWarning
            tells of a worker that fails, or that is shown wrong.
        progress: A function that is called about ten times a second with the share of the work
            that is done, and with 1.0 at the end. If it raises an exception, the count stops.

    Raises:
        TypeError, ValueError: for a bad argument, or a file that is no checkpoint of this count.
        OSError: if the checkpoint cannot be written, or another count is using it.
        RuntimeError: if the result contradicts a confirmed published value, or if no worker of
            the executor can do a task.
    """
    request = Request(method, threads, checkpoint, shard, executor, progress)
    answer = request.answer(puzzle_of(n, queens, blocked), checked_symmetry(symmetry) or "total")
    return None if answer is None else answer["count"]


def count_unique(
    n: SupportsIndex,
    *,
    symmetry: Symmetry | None = None,
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: FilePath | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> int:
    """The number of solutions up to rotation and reflection (OEIS A002562).

    With `symmetry`, it counts the classes that have at least that symmetry. The arguments are those
    of `count`, and either function can resume the other's checkpoint. To count in shards, use
    `count` and then `merge(paths, unique=True)`.

    >>> count_unique(8), count_unique(12, symmetry="half-turn")
    (12, 22)
    """
    request = Request(method, threads, checkpoint, None, executor, progress)
    answer = request.answer(puzzle_of(n), checked_symmetry(symmetry) or "total", wants_classes=True)
    assert answer is not None and answer["by_class"] is not None
    return sum(answer["by_class"].values())


@overload
def count_by_class(
    n: SupportsIndex,
    *,
    symmetry: Symmetry | None = None,
    shard: None = None,
    **options: Unpack[Options],
) -> dict[int, int]: ...
@overload
def count_by_class(
    n: SupportsIndex, *, symmetry: Symmetry | None = None, shard: Shard, **options: Unpack[Options]
) -> None: ...
def count_by_class(
    n: SupportsIndex,
    *,
    symmetry: Symmetry | None = None,
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: FilePath | None = None,
    shard: Shard | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> dict[int, int] | None:
    """For the sizes 1, 2, 4 and 8, how many classes under rotation and reflection have that size.

    The arguments are those of `count`.

    >>> count_by_class(12)
    {1: 0, 2: 4, 4: 18, 8: 1765}
    """
    request = Request(method, threads, checkpoint, shard, executor, progress)
    question = checked_symmetry(symmetry) or "by-class"
    answer = request.answer(puzzle_of(n), question, wants_classes=True)
    return None if answer is None else answer["by_class"]


@overload
def count_by_column(
    n: SupportsIndex | Board, *, shard: None = None, **options: Unpack[BoardOptions]
) -> list[int]: ...
@overload
def count_by_column(
    n: SupportsIndex | Board, *, shard: Shard, **options: Unpack[BoardOptions]
) -> None: ...
def count_by_column(
    n: SupportsIndex | Board,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: FilePath | None = None,
    shard: Shard | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> list[int] | None:
    """For each column, the number of solutions that have the first row's queen there.

    The arguments are those of `count`.

    >>> count_by_column(6)
    [0, 1, 1, 1, 1, 0]
    """
    request = Request(method, threads, checkpoint, shard, executor, progress)
    answer = request.answer(puzzle_of(n, queens, blocked), "by-column")
    return None if answer is None else answer["by_column"]


@overload
def count_by_square(
    n: SupportsIndex | Board, *, shard: None = None, **options: Unpack[BoardOptions]
) -> HeatMap: ...
@overload
def count_by_square(
    n: SupportsIndex | Board, *, shard: Shard, **options: Unpack[BoardOptions]
) -> None: ...
def count_by_square(
    n: SupportsIndex | Board,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    method: Method | None = None,
    threads: SupportsIndex | None = None,
    checkpoint: FilePath | None = None,
    shard: Shard | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> HeatMap | None:
    """For each square, the number of solutions that have a queen there, as a list of rows.

    The arguments are those of `count`. Jupyter shows the result as a heat map.

    >>> count_by_square(4)
    [[0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1], [0, 1, 1, 0]]
    """
    request = Request(method, threads, checkpoint, shard, executor, progress)
    puzzle = puzzle_of(n, queens, blocked)
    answer = request.answer(puzzle, "by-square")
    return None if answer is None else heat_map_of(answer["by_square"] or [], puzzle)
