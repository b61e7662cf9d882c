"""Placements and boards that are given as text, and results that go through a pickle."""

import pickle

import pytest

from queencount import Board, check, count


@pytest.mark.parametrize(
    "text", ["1 3 0 2", "2413", "b1 d2 a3 c4", "{0: 1, 1: 3, 2: 0, 3: 2}", ".Q..\n...Q\nQ...\n..Q."]
)
def test_a_placement_may_be_text(text):
    assert str(check(text)) == "a solution for n = 4"


def test_a_text_passes_only_if_all_of_it_does():
    assert str(check("1 3 0 2\n2 0 3 1")) == "2 solutions"
    verdict = check("2 4 1 3\n2 4 1 4\n3 1 4 2")
    assert not verdict
    assert str(verdict) == (
        "placement 2 of 3 is not a solution: the queens at (2,4) and (4,4) share column 4"
    )
    assert verdict.conflicts[0].queens == ((1, 3), (3, 3))
    with pytest.raises(ValueError, match="line 2: 'O' is not a column"):
        check("1 3 0 2\n1 3 O 2")
    with pytest.raises(ValueError, match="found no placement"):
        check("")


def test_a_board_may_be_text():
    assert Board(".x..\n....\n...Q\n....") == Board(4, queens=[(2, 3)], blocked=[(0, 1)])
    assert Board("board(4). block(1,2).", queens=[(2, 3)]) == Board(".x..\n....\n...Q\n....")
    assert count(Board("letting n = 8\nletting init = [[3, 1], [4, 3]]")) == 2
    with pytest.raises(ValueError, match="expected a grid"):
        Board("1 3 0 2")


@pytest.mark.parametrize("placement", [[1, 3, 0, 2], [0, 0, 1], "b1 d2 a3", "1 3 0 2\n1 3 0 0"])
def test_a_verdict_survives_a_pickle(placement):
    verdict = check(placement)
    copy = pickle.loads(pickle.dumps(verdict))
    assert (bool(copy), str(copy)) == (bool(verdict), str(verdict))
    assert pickle.loads(pickle.dumps(verdict.conflicts)) == copy.conflicts


def test_a_board_survives_a_pickle():
    board = Board(6, queens=[(0, 1)], blocked=[(2, 2)])
    assert pickle.loads(pickle.dumps(board)) == board
