"""What Jupyter is given to show."""

import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest

import queencount


def queens_in(svg):
    uses = [it for it in ElementTree.fromstring(svg).iter() if it.get("href") == "#queen"]
    return [(int(it.get("y")), int(it.get("x"))) for it in uses]


def image_in(html):
    return b64decode(re.search('base64,([^"]*)"', html)[1]).decode()


def test_boards_solutions_and_heat_maps_show_queens_and_blocked_squares():
    board = queencount.Board(8, queens=[(3, 5)], blocked=[(0, 0)])
    solution, counts = queencount.first(board), queencount.count_by_square(board)
    assert queens_in(board._repr_svg_()) == queens_in(counts._repr_svg_()) == [(3, 5)]
    assert queens_in(solution._repr_svg_()) == list(enumerate(solution))
    assert f"(0,2): {counts[0][2]}<" in counts._repr_svg_()
    for value in [board, solution, counts, next(queencount.solutions(board))]:
        assert 'class="blocked"' in value._repr_svg_()


def test_a_solution_too_large_to_draw_shows_as_text():
    solution = queencount.any_solution(65)
    assert solution._repr_svg_() is None
    with pytest.raises(ValueError, match="the largest is 64"):
        solution.to_svg()


@pytest.mark.parametrize(("n", "total"), [(3, 0), (6, 4), (8, 92)])
def test_a_listing_shows_its_start_and_loses_nothing(n, total):
    solutions = queencount.solutions(n)
    html = solutions._repr_html_()
    assert len(queens_in(image_in(html))) == n * min(total, 12)
    assert ("The drawing stops at solution 12" in html) == (total > 12)
    assert len(list(solutions)) == total


def test_a_hard_listing_is_not_shown_as_having_no_solution():
    blocked = [(r, c) for r in range(40) for c in range(40) if not -20 < r - c < 21]
    html = queencount.solutions(40, blocked=blocked)._repr_html_()
    assert html == "<p>A short search found no solution. Iterate to search on.</p>"
