"""Boards, solutions and heat maps: the values that draw themselves in Jupyter."""

from __future__ import annotations

from dataclasses import dataclass
from typing import SupportsIndex, cast

from ._native import MAX_BOARD_N, Puzzle
from ._types import Squares


@dataclass(frozen=True, init=False)
class Board:
    """A board of n by n, up to 64, with given queens and with squares that no queen may use.

    A function that takes `n`, `queens` and `blocked` takes a board in their place. Jupyter shows a
    board as a picture, and `print` shows it as text.

    >>> print(Board(4, queens=[(2, 3)], blocked=[(0, 1)]))
      0 1 2 3
    0 . x . .
    1 . . . .
    2 . . . Q
    3 . . . .

    In place of `n`, it takes the text of any file that the command reads with `--board`.

    >>> Board(".x..\\n....\\n...Q\\n....")
    Board(n=4, queens=((2, 3),), blocked=((0, 1),))

    Raises:
        ValueError: if a square is off the board, a queen is attacked or on a blocked square, or the
            text cannot be read.
    """

    n: int
    queens: tuple[tuple[int, int], ...]
    blocked: tuple[tuple[int, int], ...]

    def __init__(
        self, n: SupportsIndex | str, *, queens: Squares = (), blocked: Squares = ()
    ) -> None:
        # A size that is still a string is a mistake, and no text of a board.
        if isinstance(n, str) and not n.strip().isdigit():
            read = Puzzle.read(n)
            puzzle = puzzle_of(
                Board(read.n, queens=read.queens(), blocked=read.blocked()), queens, blocked
            )
        else:
            puzzle = Puzzle(cast(SupportsIndex, n), queens, blocked)
        object.__setattr__(self, "n", puzzle.n)
        object.__setattr__(self, "queens", tuple(puzzle.queens()))
        object.__setattr__(self, "blocked", tuple(puzzle.blocked()))

    def __str__(self) -> str:
        return puzzle_of(self).diagram()

    def to_svg(self) -> str:
        """The text of an SVG picture of the board."""
        return puzzle_of(self).svg()

    def _repr_svg_(self) -> str:
        return self.to_svg()


class Solution(tuple[int, ...]):
    """A tuple of the queen's column in each row. Jupyter shows it as a picture, up to n = 64."""

    _blocked: tuple[tuple[int, int], ...] = ()

    def to_svg(self) -> str:
        """The text of an SVG picture of the solution, with the blocked squares of its board.

        Raises:
            ValueError: above n = 64.
        """
        return Puzzle(len(self), enumerate(self), self._blocked).svg()

    def _repr_svg_(self) -> str | None:
        return self.to_svg() if len(self) <= MAX_BOARD_N else None


class HeatMap(list[list[int]]):
    """A list of rows, in which `[row][column]` counts the solutions with a queen on that square.

    Jupyter shows it as a picture.
    """

    _board: Board | None = None

    def to_svg(self) -> str:
        """The text of an SVG heat map, with the queens and the blocked squares of its board."""
        return puzzle_of(self._board or len(self)).heat_map(self)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def puzzle_of(n: SupportsIndex | Board, queens: Squares = (), blocked: Squares = ()) -> Puzzle:
    """Reads the arguments that describe a board. Queens and blocks add to those of a `Board`."""
    if not isinstance(n, Board):
        return Puzzle(n, queens, blocked)
    more = Puzzle(n.n, queens, blocked)
    return Puzzle(n.n, [*n.queens, *more.queens()], [*n.blocked, *more.blocked()])


def solution_of(columns: list[int], blocked: tuple[tuple[int, int], ...]) -> Solution:
    solution = Solution(columns)
    if blocked:
        solution._blocked = blocked
    return solution


def heat_map_of(counts: list[list[int]], puzzle: Puzzle) -> HeatMap:
    heat_map = HeatMap(counts)
    heat_map._board = Board(puzzle.n, queens=puzzle.queens(), blocked=puzzle.blocked())
    return heat_map
