"""Estimates of large boards, and random solutions."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from queencount import Board, check, count_by_square, estimate, random_solutions, solutions


def test_a_seed_repeats_an_estimate_on_any_threads():
    one, two = (estimate(20, samples=2000, seed=2**40, threads=threads) for threads in (1, 2))
    assert one == two and (one.samples, one.seed, one.seconds) == (2000, 2**40, None)
    assert abs(one.count - 39_029_188_884) < 4 * one.count_error < 0.1 * one.count
    assert one.log10_count == pytest.approx(math.log10(one.count))
    assert one.relative_error == pytest.approx(one.count_error / one.count)


def test_a_count_beyond_floats_is_an_int():
    found = estimate(220, precision=0.15, seed=1)
    assert isinstance(found.count, int) and found.relative_error <= 0.15
    assert math.log10(found.count) == pytest.approx(found.log10_count) and found.log10_count > 309


def test_too_few_samples_give_no_figure():
    found = estimate(40, samples=5, seed=1)
    assert (found.count, found.log10_count, found.relative_error) == (None, None, None)
    assert "too few" in str(found)


def test_the_shares_of_squares_are_near_the_counts_and_draw_themselves():
    board = Board(15, blocked=[(8, 8), *((0, column) for column in range(15) if column != 3)])
    shares = estimate(board, by_square=True, samples=10_000, seed=1).by_square
    counts = count_by_square(board)
    expected = [count / counts[0][3] for row in counts for count in row]
    assert [share for row in shares for share in row] == pytest.approx(expected, abs=0.02)
    assert 'class="blocked"' in pickle.loads(pickle.dumps(shares)).to_svg()
    assert estimate(70, by_square=True, samples=300).by_square.to_svg().count("%</title>") == 70**2


def test_random_solutions_are_solutions_and_a_seed_repeats_them():
    draws = random_solutions(70)
    first = list(islice(draws, 3))
    assert len(set(first)) == 3 and all(check(solution) for solution in first)
    assert list(islice(random_solutions(70, seed=draws.seed, threads=1), 3)) == first
    board = Board(8, blocked=[(0, 3)])
    assert set(islice(random_solutions(board, seed=1), 2000)) == set(solutions(board))
    assert list(random_solutions(3)) == []


def test_random_solutions_can_be_pickled_and_shared_by_threads():
    draws = random_solutions(70, seed=1)
    next(draws)
    twin = pickle.loads(pickle.dumps(draws))
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(next, [draws] * 6)) == set(islice(twin, 6))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: estimate(1001), ValueError, "the largest is 1000"),
        (lambda: random_solutions(1001), ValueError, "the largest is 1000"),
        (lambda: estimate(20, precision=1), ValueError, "0.01 is 1%"),
        (lambda: estimate(20, precision=math.nan), ValueError, "0.01 is 1%"),
        (lambda: estimate(20, precision="1%"), TypeError, "precision must be a number"),
        (lambda: estimate(20, samples=0), ValueError, "samples must be above 0"),
        (lambda: estimate(20, seed=-1), ValueError, "seed cannot be negative"),
        (lambda: random_solutions(20, seed=2**64), ValueError, "seed is too large"),
        (lambda: random_solutions(20, seed="a"), TypeError, "seed must be an integer"),
    ],
)
def test_bad_input_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()
