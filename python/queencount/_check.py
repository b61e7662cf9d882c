"""Checks a placement of queens."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import SupportsIndex

from ._native import Placement

MOST_CONFLICTS_SHOWN = 10

_State = tuple[tuple[int, list[tuple[int, int]], str], int, int]


@dataclass(frozen=True)
class Conflict:
    """Two queens that attack each other. `str` gives a sentence about them.

    Attributes:
        queens: The (row, column) of each, from 0.
        line: What they share: "row", "column", "diagonal" (row - column is the same) or
            "antidiagonal" (row + column is the same).
    """

    queens: tuple[tuple[int, int], tuple[int, int]]
    line: str
    _sentence: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._sentence


class Verdict:
    """The result of `check`. It is true for a solution, and `str` says what is wrong otherwise."""

    def __init__(self, placement: Placement, number: int = 1, count: int = 1) -> None:
        # Of the `count` placements in a text, this is the first that is wrong, if any is.
        self._placement = placement
        self._number = number
        self._count = count

    def __getstate__(self) -> _State:
        return self._placement.state(), self._number, self._count

    def __setstate__(self, state: _State) -> None:
        placement, self._number, self._count = state
        self._placement = Placement.restore(*placement)

    def __bool__(self) -> bool:
        return self._placement.is_solution()

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """Each queen, paired with the one before it on any line that they share."""
        return self._find_conflicts(None)

    def __str__(self) -> str:
        n, queens = self._placement.n, self._placement.queen_count
        faults = [str(conflict) for conflict in self._find_conflicts(MOST_CONFLICTS_SHOWN + 1)]
        if len(faults) > MOST_CONFLICTS_SHOWN:
            faults[-1] = "and there are more conflicts"
        if queens != n:
            faults.insert(0, f"the number of queens is {queens}, not {n}")
        if not faults:
            return f"{self._count} solutions" if self._count > 1 else f"a solution for n = {n}"
        which = f"placement {self._number} of {self._count} is " if self._count > 1 else ""
        return which + "not a solution: " + "; ".join(faults)

    def __repr__(self) -> str:
        return f"<{self}>"

    def _find_conflicts(self, most: int | None) -> list[Conflict]:
        found = self._placement.conflicts(most)
        return [Conflict((one, other), line, sentence) for one, other, line, sentence in found]


def check(columns: str | Iterable[SupportsIndex] | Iterable[Iterable[float]]) -> Verdict:
    """Checks a placement. The verdict is true for a solution, and otherwise names the conflicts.

    >>> bool(check([1, 3, 0, 2]))
    True
    >>> print(check([1, 3, 0, 3]))
    not a solution: the queens at (1,3) and (3,3) share column 3
    >>> check("b1 d2 a3 c4")
    <a solution for n = 4>

    Args:
        columns: The queen's column in each row, from 0, or else a square matrix with 1 for a queen
            and 0 elsewhere. Either may be a NumPy array. It may also be text, in any form that
            the command `queencount check` reads. A text with several placements passes only if all
            are solutions, and otherwise the verdict is on the first that is none.

    Raises:
        TypeError, ValueError: if it is none of these, a column is off the board, or some of the
            text cannot be read.
    """
    if isinstance(columns, str):
        return Verdict(*Placement.read(columns))
    return Verdict(Placement(columns))
