"""Counts, lists and checks, against published values and against trying every permutation."""

import copy
import pickle
from itertools import combinations, islice, permutations, product

import numpy as np
import pytest

import queencount

METHODS = [None, "split", "backtrack"]
BOARDS = [
    (0, [], []),
    (1, [], [(0, 0)]),
    (3, [], []),
    (7, [], []),
    (7, [(1, 4)], []),
    (8, [(3, 5)], [(0, 0), (6, 1)]),
]


def is_solution(columns):
    pairs = combinations(enumerate(columns), 2)
    return all(abs(left - right) not in (0, low - high) for (high, left), (low, right) in pairs)


def by_brute_force(n, queens, blocked):
    return [
        columns
        for columns in permutations(range(n))
        if all(columns[row] == column for row, column in queens)
        and all(columns[row] != column for row, column in blocked)
        and is_solution(columns)
    ]


@pytest.mark.parametrize("method", METHODS)
def test_counts_are_the_published_ints(method):
    totals = [queencount.count(n, method=method) for n in range(11)]
    assert totals == [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724]
    assert {type(total) for total in totals} == {int}
    unique = [queencount.count_unique(n, method=method) for n in range(1, 11)]
    assert unique == [1, 0, 0, 1, 2, 1, 6, 12, 46, 92]


@pytest.mark.parametrize(("n", "queens", "blocked"), BOARDS)
def test_every_answer_agrees_with_brute_force(n, queens, blocked):
    expected = by_brute_force(n, queens, blocked)
    by_square = [[sum(it[r] == c for it in expected) for c in range(n)] for r in range(n)]
    board = queencount.Board(n, queens=queens, blocked=blocked)
    for size, given in [(n, {"queens": queens, "blocked": blocked}), (board, {})]:
        assert queencount.count(size, **given) == len(expected)
        assert queencount.count_by_square(size, **given) == by_square
        assert queencount.count_by_column(size, **given) == (by_square[0] if n else [])
        assert queencount.estimate(size, **given).count == len(expected)
        assert list(queencount.solutions(size, **given)) == expected
        assert queencount.first(size, **given) == min(expected, default=None)
        assert queencount.any_solution(size, **given) in (expected or [None])


@pytest.mark.parametrize("n", [4, 5, 8, 12])
def test_symmetric_solutions_and_classes_agree_with_turning_each_solution(n):
    def turned(solution):
        return tuple(n - 1 - solution.index(column) for column in range(n))

    def class_size(it):
        return 2 if turned(it) == it else 4 if turned(turned(it)) == it else 8

    sizes = [class_size(solution) for solution in queencount.solutions(n)]
    for symmetry, largest in [(None, 8), ("half-turn", 4), ("quarter-turn", 2)]:
        kept = [size for size in sizes if size <= largest]
        classes = {size: kept.count(size) // size for size in [1, 2, 4, 8]}
        assert queencount.count(n, symmetry=symmetry) == len(kept)
        assert list(map(class_size, queencount.solutions(n, symmetry=symmetry))) == kept
        unique = list(queencount.solutions(n, symmetry=symmetry, unique=True))
        assert len(unique) == sum(classes.values())
        assert queencount.count_by_class(n, symmetry=symmetry) == classes
        assert queencount.count_unique(n, symmetry=symmetry) == sum(classes.values())


def test_a_symmetric_count_may_be_larger_than_any_board():
    # A quarter turn leaves no solution unchanged unless n is 0 or 1 more than a multiple of 4.
    assert queencount.count(66, symmetry="quarter-turn") == 0


def test_queens_and_blocks_add_to_those_of_a_board():
    board = queencount.Board(8, queens=[(3, 5)])
    expected = by_brute_force(8, [(3, 5)], [(0, 0)])
    assert list(queencount.solutions(board, blocked=[(0, 0)])) == expected


def test_a_nearly_full_board_may_be_larger_than_a_plain_one():
    solution = queencount.any_solution(64)
    assert queencount.count(64, queens=list(enumerate(solution))[1:]) == 1


def test_listing_is_lazy():
    found = list(islice(queencount.solutions(20), 3))
    assert len(found) == 3 and found == sorted(set(found)) and all(map(is_solution, found))


def test_an_ended_listing_stays_ended():
    solutions = queencount.solutions(8, unique=True)
    assert len(list(solutions)) == 12
    assert list(solutions) == []


def test_an_estimate_samples_a_large_board():
    estimate = queencount.estimate(15, sample_for=0.2, method="backtrack")
    assert estimate.samples > 0 and estimate.seconds > 0
    assert 0 < estimate.count_error < estimate.count
    assert 2_279_184 / 10 < estimate.count < 2_279_184 * 10


def test_check_judges_every_placement_of_size_4():
    for columns in product(range(4), repeat=4):
        verdict = queencount.check(columns)
        assert bool(verdict) == is_solution(columns) == (verdict.conflicts == [])
        assert queencount.check(np.eye(4)[list(columns)]).conflicts == verdict.conflicts


def test_a_verdict_prints_only_its_first_conflicts():
    verdict = queencount.check(range(1000))
    assert len(verdict.conflicts) == 999
    assert verdict.conflicts[0].queens == ((0, 0), (1, 1))
    assert verdict.conflicts[0].line == "diagonal"
    assert str(verdict).count("the queens at") == 10
    assert str(verdict).endswith("and there are more conflicts")


def test_a_matrix_with_too_few_queens_is_no_solution():
    verdict = queencount.check(np.zeros((3, 3), dtype=bool))
    assert not verdict
    assert str(verdict) == "not a solution: the number of queens is 0, not 3"


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int32, np.int64, np.uint64])
def test_numpy_integers_are_accepted(dtype):
    assert queencount.check(np.array([1, 3, 0, 2], dtype)[::-1])
    queens, blocked = np.array([[3, 5]], dtype), np.argwhere(np.eye(1))
    assert queencount.count(dtype(8), queens=queens, blocked=blocked, threads=dtype(1)) == 10


def test_results_survive_pickling_and_copying_with_their_pictures():
    board = queencount.Board(6, blocked={(0, 0)})
    for value in [board, queencount.first(board), queencount.count_by_square(board)]:
        for twin in [pickle.loads(pickle.dumps(value)), copy.deepcopy(value)]:
            assert twin == value and twin.to_svg() == value.to_svg()
