//! Boards to complete, as people and programs write them.

use queencount_board::{Board, Square};

use crate::forms::savings;

#[test]
fn boards_are_read_however_they_are_saved() {
    let board = Board::new(4).unwrap().with_queen(Square::new(1, 3)).unwrap();
    let expected = board.with_block(Square::new(2, 1)).unwrap();
    for form in [
        "....\n...Q\n.x..\n....",
        "- - - -\n- - - q\n- # - -\n- - - -",
        ",,,\n,,,Q\n,X,,\n,,,",
        "0;0;0;0\n0;0;0;1\n0;x;0;0\n0;0;0;0",
        "  a b c d\n1 . . . .\n2 . . . ♛\n3 . × . .\n4 . . . .",
        "| | | | |\n| | | |Q|\n| |x| | |\n| | | | |",
    ] {
        for text in savings(form) {
            assert_eq!(text.parse(), Ok(expected.clone()), "{text:?}");
        }
    }
    let blocked_row: Board = "###\n#..\n...".parse().unwrap();
    assert_eq!(blocked_row, "xxx\nx..\n...".parse().unwrap());
}

#[test]
fn a_line_of_hashes_is_a_row_only_if_the_grid_needs_it() {
    for (text, expected) in [
        ("###\n...\n...", "xxx\n...\n..."),
        ("...\n# # #\n...", "...\nxxx\n..."),
        ("###\n###\n###", "xxx\nxxx\nxxx"),
        ("# 0 0\n0 0 1\n0 0 0", "x..\n..Q\n..."),
        ("###\n.x.\n...\n...\n###", ".x.\n...\n..."),
        ("# 1\n.x.\n...\n...", ".x.\n...\n..."),
        ("# 1\n.x\n..", ".x\n.."),
    ] {
        assert_eq!(text.parse::<Board>(), Ok(expected.parse().unwrap()), "{text:?}");
    }
}

#[test]
fn the_files_of_solvers_and_judges_are_boards() {
    for (text, expected) in [
        ("letting n = 3\nletting blocks = [[1,2],\n[3,1],\n]", ".x.\n...\nx.."),
        ("language ESSENCE' 1.0\n$ empty\nletting blocks be []\nletting n be 2", "..\n.."),
        ("letting n = 3\nletting init = [[0, 1], [2, 2]]", ".Q.\n...\n..Q"),
        ("board(3).\nblock(1,2). queen(3,3).", ".x.\n...\n..Q"),
        ("% from 0\n#const n = 3.\nblock(0,0).\nblock(0,1).", "xx.\n...\n..."),
        ("row(1..3). col(1). col(2). col(3). blocked(3,1).", "...\n...\nx.."),
        ("3\n0 3 0", "...\n..Q\n..."),
        ("n = 3\n[-1, -1, 0]\n", "...\n...\nQ.."),
        ("n =  4\nnumdiags =  2\ndiags =  [[1, 1], [5, 0]]\n", ".x..\nx...\nx...\n.x.."),
    ] {
        for text in [text.into(), text.replace('\n', "\r\n")] {
            assert_eq!(text.parse::<Board>(), Ok(expected.parse().unwrap()), "{text:?}");
        }
    }
}

#[test]
fn bad_boards_say_why() {
    for (text, cause) in [
        ("Q..\n...\n..Q", "the queens at (0,0) and (2,2)"),
        ("1 3 0 2", "expected a grid"),
        ("....\n..*.\n....\n....", "line 2: '*' is not a square"),
        ("n = 4\n...\n...\n...", "size 3, but the text says 4"),
        ("blocks = [[1,1]]", "need a size"),
        ("n = 65\nblocks = []", "the largest is 64"),
        ("n = 3\nblocks = [[0,1]]", "[0,1] is off the board"),
        ("n = 3\nblocks = [[1,1],[2]]", "line 2: expected a parameter"),
        ("n = 3\nblocks = [[1,1],\n[2,2],", "line 2: expected a parameter"),
        ("n = 3\nblocks = []\nblocks = []", "given twice"),
        ("n = 3\nblocks = []\nwalls = [[1,1]]", "'walls' is not one of the parameters"),
        ("n = 3\nnumdiags = 2\ndiags = [[1,1]]", "numdiags is not 1"),
        ("n = 3\ndiags = [[5,1]]", "[5,1] is not a diagonal"),
        ("n = 3\ndiags = [[1,2]]", "[1,2] is not a diagonal"),
        ("block(0,0).\nblock(0,1).", "need a size"),
        ("board(6).\nblock(0,6).", "[0,6] is off the board"),
        ("board(6).\nblock(1,1).\nwall(2,2).", "line 3: expected a fact"),
        ("board(6). size(5).", "two sizes"),
        ("(0,0)\n(0,1)", "expected a grid"),
        ("6\n0 0\n0 1", "is not the size (2)"),
        ("4\n0 1 0 0", "or the first row of a grid"),
        ("4\n1 3 0 2", "an empty row or the first column"),
        ("4\n3 0 0", "the vector has 3 entries"),
        ("letting n = 8", "found no grid"),
        ("..\n..\n\n..\n..", "line 4: a second board"),
        (&format!("{}\n", ".".repeat(65)).repeat(65), "the largest is 64"),
    ] {
        let error = text.parse::<Board>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}
