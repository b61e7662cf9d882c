"""Lists and finds solutions."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from threading import Lock
from typing import SupportsIndex

from . import _native
from ._arguments import checked_symmetry
from ._board import Board, Solution, puzzle_of, solution_of
from ._types import Squares, Symmetry


def solutions(
    n: SupportsIndex | Board,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    unique: bool = False,
    symmetry: Symmetry | None = None,
) -> Iterator[Solution]:
    """A lazy iterator of the solutions, in lexicographic order, for n up to 64.

    `queens`, `blocked` and `symmetry` are as in `count`. With `unique`, it gives only the first
    solution of each class under rotation and reflection. Jupyter draws the first few solutions of
    the board, and takes none from the iterator.

    >>> list(solutions(4))
    [(1, 3, 0, 2), (2, 0, 3, 1)]
    """
    puzzle = puzzle_of(n, queens, blocked)
    board = Board(puzzle.n, queens=puzzle.queens(), blocked=puzzle.blocked())
    return Solutions(board, unique, checked_symmetry(symmetry))


def first(
    n: SupportsIndex | Board, *, queens: Squares = (), blocked: Squares = ()
) -> Solution | None:
    """The lexicographically first solution, or None if there is none.

    `queens` and `blocked` are as in `count`. n goes up to 64, but on a plain board the
    search takes minutes or far longer above 35.

    >>> first(6)
    (1, 3, 5, 0, 2, 4)
    """
    puzzle = puzzle_of(n, queens, blocked)
    columns = _native.first(puzzle)
    return None if columns is None else solution_of(columns, tuple(puzzle.blocked()))


def any_solution(
    n: SupportsIndex | Board, *, queens: Squares = (), blocked: Squares = ()
) -> Solution | None:
    """Some solution, or None if there is none. It is found far sooner than the first.

    `queens` and `blocked` are as in `count`. n goes up to 64 with them, and up to ten million
    without. The same arguments give the same solution.

    >>> len(any_solution(1000))
    1000
    """
    puzzle = puzzle_of(n, queens, blocked)
    columns = _native.any_solution(puzzle)
    return None if columns is None else solution_of(columns, tuple(puzzle.blocked()))


class Solutions(Iterator[Solution]):
    """The iterator of `solutions`.

    Unlike a generator, it can go on after Ctrl-C, be shared by threads, and be pickled.
    """

    def __init__(
        self, board: Board, unique: bool, symmetry: Symmetry | None, given: int = 0
    ) -> None:
        self._search = _native.Search(puzzle_of(board), unique, symmetry)
        self._board = board
        self._unique = unique
        self._symmetry = symmetry
        self._lock = Lock()
        # A copy searches from the start, and passes over the solutions that its original has given.
        self._found = 0
        self._given = given

    def __next__(self) -> Solution:
        with self._lock:
            while (columns := self._search.next()) is not None:
                self._found += 1
                if self._found > self._given:
                    self._given = self._found
                    return solution_of(columns, self._board.blocked)
        raise StopIteration

    def __reduce__(self) -> tuple[type[Solutions], tuple[object, ...]]:
        return Solutions, (self._board, self._unique, self._symmetry, self._given)

    def __repr__(self) -> str:
        return f"<iterator of solutions for n = {self._board.n}>"

    def _repr_html_(self) -> str:
        search = _native.Search(puzzle_of(self._board), self._unique, self._symmetry)
        svg, shown, is_complete = search.preview()
        if shown == 0 and not is_complete:
            return "<p>A short search found no solution. Iterate to search on.</p>"
        # Notebook viewers remove an inline SVG from HTML, but keep an image.
        source = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
        image = f'<img src="{source}" alt="Solutions for n = {self._board.n}">'
        return image if is_complete else f"{image}<p>The drawing stops at solution {shown}.</p>"
