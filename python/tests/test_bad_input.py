"""Every bad argument is a TypeError or a ValueError that names the cause."""

import itertools
import re

import numpy as np
import pytest

import queencount
from queencount import Board, any_solution, check, count, estimate, first, solutions

PLACES_FOR_AN_INTEGER = {
    "count": count,
    "count_unique": queencount.count_unique,
    "count_by_column": queencount.count_by_column,
    "count_by_square": queencount.count_by_square,
    "estimate": estimate,
    "solutions": solutions,
    "first": first,
    "any_solution": any_solution,
    "Board": Board,
    "threads": lambda value: count(8, threads=value),
    "queens": lambda value: count(8, queens=[(value, 0)]),
    "blocked": lambda value: count(8, blocked=[(0, value)]),
    "check": lambda value: check([0, value]),
}


@pytest.mark.parametrize("place", PLACES_FOR_AN_INTEGER)
def test_only_a_fitting_integer_is_taken_for_one(place):
    call = PLACES_FOR_AN_INTEGER[place]
    # A board reads a str as its text.
    texts = [] if place == "Board" else ["8"]
    for value in [8.0, float("nan"), True, np.True_, np.float64(8), [8], *texts]:
        with pytest.raises(TypeError, match="must be an integer, not"):
            call(value)
    for value in [-1, np.int8(-1), -(10**5000)]:
        with pytest.raises(ValueError, match="cannot be negative"):
            call(value)
    for value in [2**32, 2**32 + 8, np.uint64(2**63), 10**5000]:
        with pytest.raises(ValueError, match="is too large"):
            call(value)
    with pytest.raises(ValueError, match="4294967295"):
        call(2**32 - 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: count(33), "size 33 is too large: the largest is 32"),
        (lambda: count(100), "size 100 is too large: the largest is 32"),
        (lambda: count(65, queens=[(0, 0)]), "size 65 is too large: the largest is 64"),
        (lambda: count(8, queens=[(8, 0)]), "(8,0) is off the board of 8 by 8"),
        (lambda: count(8, queens=[(0, 0), (0, 5)]), "(0,0) and (0,5) share row 0"),
        (lambda: count(8, queens=[(1, 2)], blocked=[(1, 2)]), "stands on a blocked square"),
        (lambda: count(8, queens=[(1, 2, 3)]), "must have two numbers"),
        (lambda: count(8, symmetry="by-class"), "'by-class' is not a symmetry: choose from"),
        (lambda: count(8, symmetry="half-turn", queens=[(0, 1)]), "needs a plain board"),
        (lambda: count(999, symmetry="quarter-turn"), "size 999 is too large"),
        (lambda: count(8, shard=(0, 2)), "needs a checkpoint"),
        (lambda: count(8, shard=(2, 2), checkpoint="q"), "2/2"),
        (lambda: count(8, shard=(1,), checkpoint="q"), "shard must be a pair (I, K)"),
        (lambda: queencount.merge([]), "paths names no file"),
        (lambda: queencount.merge(["no such file"]), "no such file"),
        (lambda: queencount.audit("q", sample=0), "sample must be at least 1"),
        (lambda: queencount.audit("q", all=True, seed=1), "all=True draws no sample"),
        (lambda: count(8, threads=0), "cannot use 0 threads"),
        (lambda: count(8, method="guess"), "'guess' is not a method: choose from split"),
        (lambda: first(65), "size 65 is too large: the largest is 64"),
        (lambda: solutions(8, blocked=[(0, 0)], unique=True), "unique needs a plain board"),
        (lambda: check([1, 2, 3, 4]), "(3,4) is off the board of 4 by 4"),
        (lambda: check(np.zeros((2, 3))), "a matrix must be square"),
        (lambda: check([itertools.repeat(0)]), "a matrix must be square"),
        (lambda: check([(0, 2), (1, 0)]), "a matrix must hold 1 for a queen"),
    ],
)
def test_impossible_values(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: count(None), "n must be an integer, not NoneType"),
        (lambda: count(8, queens=(3, 5)), "such as [(3, 5)], not a list of int"),
        (lambda: count(8, queens="3,5"), "queens must be a list of (row, column) pairs"),
        (lambda: count(8, blocked=[{3, 5}]), "not a list of set"),
        (lambda: count(8, method=1), "method must be a str, not int"),
        (lambda: count(8, checkpoint=1), "checkpoint must be a str or a pathlib.Path"),
        (lambda: count(8, symmetry=2), "symmetry must be a str, not int"),
        (lambda: count(8, shard="0/2", checkpoint="q"), "shard must be a pair (I, K)"),
        (lambda: count(8, executor=4), "such as Dask's client.get_executor(), not int"),
        (lambda: queencount.merge([1]), "each of the paths must be a str or a pathlib.Path"),
        (lambda: queencount.audit("q", seed=1.5), "seed must be a str or an int"),
        (lambda: count(8, progress=True), "progress must be a function"),
        (lambda: solutions(8, unique="no"), "unique must be True or False"),
        (lambda: estimate(20, sample_for="3s"), "sample_for must be a number of seconds"),
        (lambda: estimate(20, sample_for=True), "sample_for must be a number of seconds"),
        (lambda: check(None), "columns must be a sequence of integers"),
        (lambda: check({1, 3, 0, 2}), "columns must be a sequence of integers"),
        (lambda: check({0: 1, 1: 3, 2: 0, 3: 2}), "columns must be a sequence of integers"),
    ],
)
def test_wrong_types(call, message):
    with pytest.raises(TypeError, match=re.escape(message)):
        call()


@pytest.mark.parametrize(
    "seconds", [0, -1, float("nan"), float("inf"), 1e19, 2**1024], ids=range(6)
)
def test_a_sampling_time_must_be_possible(seconds):
    with pytest.raises(ValueError, match="sample_for must be above 0 seconds"):
        estimate(20, sample_for=seconds)
