"""Counts, lists and checks the solutions of the n-queens problem.

>>> import queencount
>>> queencount.count(8)
92
>>> queencount.first(8)
(0, 4, 7, 5, 2, 6, 1, 3)

Rows and columns count from 0, from the top left. A square is a pair (row, column), and a solution
gives the queen's column in each row.
"""

from ._board import Board, HeatMap, Solution
from ._check import Conflict, Verdict, check
from ._count import count, count_by_class, count_by_column, count_by_square, count_unique
from ._estimate import Estimate, estimate, random_solutions
from ._evidence import Audit, Merge, Mismatch, Run
from ._files import audit, merge
from ._native import VERSION as _VERSION
from ._search import any_solution, first, solutions

__version__: str = _VERSION

__all__ = [
    "Audit",
    "Board",
    "Conflict",
    "Estimate",
    "HeatMap",
    "Merge",
    "Mismatch",
    "Run",
    "Solution",
    "Verdict",
    "any_solution",
    "audit",
    "check",
    "count",
    "count_by_class",
    "count_by_column",
    "count_by_square",
    "count_unique",
    "estimate",
    "first",
    "merge",
    "random_solutions",
    "solutions",
]
