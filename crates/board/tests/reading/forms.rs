//! Placements, as people and programs write them.

use queencount_board::{Numbering, Placement, PlacementReader};

fn read_all(text: &str) -> Result<Vec<Placement>, String> {
    let placements = Placement::read_all(text, Numbering::ZeroBased);
    placements.collect::<Result<_, _>>().map_err(|error| error.to_string())
}

fn columns(placement: &Placement) -> Vec<u32> {
    let mut queens = placement.queens().to_vec();
    queens.sort();
    assert!(queens.iter().map(|queen| queen.row).eq(0..placement.size()), "{placement:?}");
    queens.iter().map(|queen| queen.column).collect()
}

/// Each is 1 3 0 2, which no reflection leaves alone.
const FORMS: &[&str] = &[
    "1 3 0 2",
    "[1, 3, 0, 2]",
    "(1,3,0,2)",
    "{1,3,0,2}",
    "2 4 1 3",
    "2413",
    "1;3;0;2;;",
    "\"1\",\"3\",\"0\",\"2\"",
    "1.0\t3.0\t0.0\t2.0",
    "1\u{a0}3\u{a0}0\u{a0}2",
    "1\n3\n0\n2",
    "column\n2,\n4,\n1,\n3,",
    "[1, 3,\n 0, 2]",
    "queens = [1, 3, 0, 2]",
    "Solution 1: 1 3 0 2 # the first",
    "1. 1 3 0 2",
    "1) [1, 3, 0, 2]",
    "4\n1 3 0 2",
    "{\"n\":4,\"solution\":[1,3,0,2],\"class_size\":2}",
    "{\n \"n\": 4,\n \"solution\": [\n  1,\n  3,\n  0,\n  2\n ]\n}",
    "b1 d2 a3 c4",
    "A3, B1, C4, D2",
    "Qb1\nQd2\nQa3\nQc4",
    "[(0,1), (1,3), (2,0), (3,2)]",
    "(3, 1) (1, 2) (2, 4) (4, 3)",
    "0,1 1,3 2,0 3,2",
    "row,column\n0,1\n1,3\n2,0\n3,2",
    ".Q..\n...Q\nQ...\n..Q.",
    "4\n. Q . .\n. . . Q\nQ . . .\n. . Q .",
    "□■□□\n□□□■\n■□□□\n□□■□",
    "- @ - -\n- - - @\n@ - - -\n- - @ -",
    "·♛\u{fe0e}··\n···♛\u{fe0e}\n♛\u{fe0e}···\n··♛\u{fe0e}·",
    "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
    "0100\n0001\n1000\n0010",
    ".1..\n...1\n1...\n..1.",
    "[[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]",
    "[[0 1 0 0]\n [0 0 0 1]\n [1 0 0 0]\n [0 0 1 0]]",
    "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
    "0.0,1.0,0.0,0.0\n0.0,0.0,0.0,1.0\n1.0,0.0,0.0,0.0\n0.0,0.0,1.0,0.0",
    "[0 1 0 0; 0 0 0 1; 1 0 0 0; 0 0 1 0]",
    "[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]",
    "  0 1 2 3\n0 . Q . .\n1 . . . Q\n2 Q . . .\n3 . . Q .",
    ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0",
    "1 0 1 0 0\n2 0 0 0 1\n3 1 0 0 0\n4 0 0 1 0\n  1 2 3 4",
    "4 . . Q . 4\n3 Q . . . 3\n2 . . . Q 2\n1 . Q . . 1\n  a b c d",
    "  1 2 3 4\nA . Q . .\nB . . . Q\nC Q . . .\nD . . Q .",
    ",Q,,\n,,,Q\nQ,,,\n,,Q,",
    ";1;;\n;;;1\n1;;;\n;;1;",
    "\t1\t2\t3\t4\n1\t\tQ\t\t\n2\t\t\t\tQ\n3\tQ\t\t\t\n4\t\t\tQ\t",
    "My board,,,,\n,,,,\n.,Q,.,.,\n.,.,.,Q,\nQ,.,.,.,\n.,.,Q,.,\n,,,,",
    "+-+-+-+-+\n| |Q| | |\n+-+-+-+-+\n| | | |Q|\n+-+-+-+-+\n|Q| | | |\n| | |Q| |\n+-+-+-+-+",
    "|   | a | b | c | d |\n|---|---|---|---|---|\n| 1 | . | Q | . | . |\n| 2 | . | . | . | Q |\n\
     | 3 | Q | . | . | . |\n| 4 | . | . | Q | . |",
    "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]",
    "[1. 3. 0. 2.]",
    "[1, 3, 0, 2,]",
    ",1,3,0,2",
    "4×4 Array{Int64,2}:\n0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
    "ans(:,:,1) =\n0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
    "1E+00,3,0,2",
    "0E+00,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0",
    "```csv\n0,1\n1,3\n2,0\n3,2\n```",
    "1.000000000000000000e+00 3.000000000000000000e+00 0.000000000000000000e+00 2.0e+00",
    "array([1, 3, 0, 2], dtype=int32)",
    "[np.int64(1), np.int64(3), np.int64(0), np.int64(2)]",
    "[[1]\n [3]\n [0]\n [2]]",
    "[[0 1]\n [1 3]\n [2 0]\n [3 2]]",
    "[(0, 1),\n (1, 3), (2, 0),\n (3, 2)]",
    "Queens = [2, 4, 1, 3].",
    "rows = array1d(1..4, [2, 4, 1, 3]);",
    "Solution #1: 1 3 0 2",
    "Solution 1 (n=4): [1, 3, 0, 2] (0.01 s)",
    "[1] 2 4 1 3",
    "[1] 2 4 1\n[4] 3",
    "     [,1] [,2] [,3] [,4]\n[1,] 0 1 0 0\n[2,] 0 0 0 1\n[3,] 1 0 0 0\n[4,] 0 0 1 0",
    "queen(1,2) queen(2,4) queen(3,1) queen(4,3)",
    "on(3,1).\non(1,2).\non(2,4).\non(4,3).",
    "x = \n[| 0, 1, 0, 0\n | 0, 0, 0, 1\n | 1, 0, 0, 0\n | 0, 0, 1, 0\n |];",
    "{'n': 4, 'solution': [1, 3, 0, 2]}",
    r#"{"run": {"solutions": [[1, 3, 0, 2]], "n": 4}, "times": [0.1, 2.5], "error": null}"#,
    r#"[{"row": 0, "col": 1}, {"col": 3, "row": 1}, {"row": 2, "col": 0}, {"row": 3, "col": 2}]"#,
    r#"{"type": "solution", "output": {"dzn": "q = [2, 4, 1, 3];\n"}}"#,
    r#"{"solution": [1, 3, 0, 2], "seconds": 0.001}"#,
    r#"{"board": ".Q..\n...Q\nQ...\n..Q."}"#,
    r#"[[".\u265b..", "...\u265b", "\u265b...", "..\u265b."]]"#,
    "[0][1][0][0]\n[0][0][0][1]\n[1][0][0][0]\n[0][0][1][0]",
    "................\n.Q..\n...Q\nQ...\n..Q.\n................",
    "[1]\n.Q..\n...Q\nQ...\n..Q.",
    "(1)\n0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
    "1 [.Q..]\n2 [...Q]\n3 [Q...]\n4 [..Q.]",
    "1 2 3 4\n-----\n1 .Q..\n2 ...Q\n3 Q...\n4 ..Q.",
    "4\na b c d\n. Q . .\n. . . Q\nQ . . .\n. . Q .",
    "1. 1;3;0;2",
    "1.\n0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
    "#1\n----\n# a comment\n#\n.Q..\n...Q # here\nQ...\n..Q.",
    "[[false,true,false,false],[false,false,false,true],[true,false,false,false],\
     [false,false,true,false]]",
    "[[False  True False False]\n [False False False  True]\n [ True False False False]\n \
     [False False  True False]]",
    "FALSE,TRUE,FALSE,FALSE\nFALSE,FALSE,FALSE,TRUE\nTRUE,FALSE,FALSE,FALSE\n\
     FALSE,FALSE,TRUE,FALSE",
    "[\n  [ false, true, false, false ],\n  [ false, false, false, true ],\n  [ true, false, \
     false, false ],\n  [ false, false, true, false ]\n]",
    "{\"board\":[[false,true,false,false],[false,false,false,true],[true,false,false,false],\
     [false,false,true,false]],\"n\":4}",
    "x[0]=1 x[1]=3 x[2]=0 x[3]=2",
    "x_1 = 2\nx_2 = 4\nx_3 = 1\nx_4 = 3",
    "Q1 = 2\nQ2 = 4\nQ3 = 1\nQ4 = 3",
    "q(1) = 2;\nq(2) = 4;\nq(3) = 1;\nq(4) = 3;",
    "[Q_3 = 1, Q_1 = 2,\n Q_2 = 4, Q_4 = 3]",
    "sat\n[q1 = 2, q3 = 1, q2 = 4, q4 = 3]",
    "q[1].val = 2\nq[2].val = 4\nq[3].val = 1\nq[4].val = 3",
    "x[1,2] = 1\nx[2,4] = 1\nx[3,1] = 1\nx[4,3] = 1",
    "queens[0] -> 1\nqueens[1] -> 3\nqueens[2] -> 0\nqueens[3] -> 2",
    "q[0]: 1\nq[1]: 3\nq[2]: 0\nq[3]: 2",
    "q[1] = 2.0\nq[2] = 4.0\nq[3] = 1.0\nq[4] = 3.0",
    "q[1] 2\nq[2] 4\nq[3] 1\nq[4] 3",
    "{\"0\": 1, \"1\": 3, \"2\": 0, \"3\": 2}",
    "{0=1, 1=3, 2=0, 3=2}",
    "{0=>1, 1=>3, 2=>0, 3=>2}",
    "{'Q1': 2, 'Q2': 4, 'Q3': 1, 'Q4': 3}",
    "map[0:1 1:3 2:0 3:2]",
    "{\n  \"0\": 1,\n  \"1\": 3,\n  \"2\": 0,\n  \"3\": 2\n}",
    "Solution: {1: 2, 2: 4, 4: 3, 3: 1}",
    "0 -> 1\n1 -> 3\n2 -> 0\n3 -> 2",
    "0: 1\n1: 3\n2: 0\n3: 2",
    "1) 2\n2) 4\n3) 1\n4) 3",
    "1. 2\n2. 4\n3. 1\n4. 3",
    "Map(4) { 0 => 1, 1 => 3, 2 => 0, 3 => 2 }",
    "{ '0': 1, '1': 3, '2': 0, '3': 2 }",
    "{\"solution\": {\"0\": 1, \"1\": 3, \"2\": 0, \"3\": 2}}",
    "Row 1: Column 2\nRow 2: Column 4\nRow 3: Column 1\nRow 4: Column 3",
    "Queen 1 is placed at row 0, column 1\nQueen 2 is placed at row 1, column 3\n\
     Queen 3 is placed at row 2, column 0\nQueen 4 is placed at row 3, column 2",
    "Queen 1: (0, 1)\nQueen 2: (1, 3)\nQueen 3: (2, 0)\nQueen 4: (3, 2)",
    "Queen at (0, 1)\nQueen at (1, 3)\nQueen at (2, 0)\nQueen at (3, 2)",
    "1) (0,1)\n2) (1,3)\n3) (2,0)\n4) (3,2)",
    "1: 0 1\n2: 1 3\n3: 2 0\n4: 3 2",
    "1. b1\n2. d2\n3. a3\n4. c4",
    "row0 col1, row1 col3, row2 col0, row3 col2,",
    "[{x:1,y:0},{x:3,y:1},{x:0,y:2},{x:2,y:3}]",
    "[Queen(row=0, col=1), Queen(row=1, col=3), Queen(row=2, col=0), Queen(row=3, col=2)]",
    "Queen 0 in column 1\nQueen 1 in column 3\nQueen 2 in column 0\nQueen 3 in column 2",
    "q[ 1] = 2\nq[ 2] = 4\nq[ 3] = 1\nq[ 4] = 3",
    "1 (0,1)\n2 (1,3)\n3 (2,0)\n4 (3,2)",
    "B1D2A3C4",
    "Solution 1: b1d2a3c4",
    "1. b1 d2 a3 c4",
    "['b1', 'd2', 'a3', 'c4']",
    "1) 2413",
    "1: 2413",
    "#1 2413",
    "No. 1: 2413",
    "1 2413",
    "Solution 1 is 2413",
    "solution: 2413",
    "{\"q\":\"1302\"}",
    "1\t[1, 3, 0, 2]",
    "1 (1, 3, 0, 2)",
    "(1, [1, 3, 0, 2])",
    "4 [1, 3, 0, 2]",
    "1 - 1 3 0 2",
    "1, [1, 3, 0, 2]",
    "  a b c d\n4     Q\n3 Q\n2       Q\n1   Q",
    "   1  2  3  4\n1     Q\n2           Q\n3  Q\n4        Q",
    "[['.', 'Q', '.', '.'], ['.', '.', '.', 'Q'], ['Q', '.', '.', '.'], ['.', '.', 'Q', '.']]",
    "['', 'Q', '', '']\n['', '', '', 'Q']\n['Q', '', '', '']\n['', '', 'Q', '']",
    "[\n  '. Q . .',\n  '. . . Q',\n  'Q . . .',\n  '. . Q .'\n]",
    "Row 0: . Q . .\nRow 1: . . . Q\nRow 2: Q . . .\nRow 3: . . Q .",
    "┌───┬───┬───┬───┐\n│   │ ♛ │   │   │\n├───┼───┼───┼───┤\n│   │   │   │ ♛ │\n\
     ├───┼───┼───┼───┤\n│ ♛ │   │   │   │\n├───┼───┼───┼───┤\n│   │   │ ♛ │   │\n\
     └───┴───┴───┴───┘",
    " _ _ _ _\n|_|Q|_|_|\n|_|_|_|Q|\n|Q|_|_|_|\n|_|_|Q|_|",
    "  +---------+\n4 | . . Q . |\n3 | Q . . . |\n2 | . . . Q |\n1 | . Q . . |\n  \
     +---------+\n    a b c d",
    "    1   2   3   4\n  +---+---+---+---+\n1 |   | Q |   |   |\n  +---+---+---+---+\n\
     2 |   |   |   | Q |\n  +---+---+---+---+\n3 | Q |   |   |   |\n  +---+---+---+---+\n\
     4 |   |   | Q |   |\n  +---+---+---+---+",
    "x Q x x\nx x x Q\nQ x x x\nx x Q x",
    "#Q##\n###Q\nQ###\n##Q#",
    "# Q # #\n# # # Q\nQ # # #\n# # Q #",
    "0 Q 0 0\n0 0 0 Q\nQ 0 0 0\n0 0 Q 0",
    ".Q../...Q/Q.../..Q.",
];

/// `text` as editors and systems may save it.
pub fn savings(text: &str) -> [String; 6] {
    [
        text.into(),
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        format!("\n\n{}\n\n", text.replace('\n', "\n\n")),
        format!("The 4 queens, solution 1 of 1\nN = 4\n\n{text}\n\nSaved 2024-01-02 10:30\n"),
        format!("  {}  \n\u{1a}", text.replace('\n', "  \n  ")),
    ]
}

#[test]
fn every_form_is_read_however_it_is_saved() {
    for text in FORMS.iter().flat_map(|form| savings(form)) {
        let found = read_all(&text).map(|all| all.iter().map(columns).collect::<Vec<_>>());
        assert_eq!(found, Ok(vec![vec![1, 3, 0, 2]]), "{text:?}");
    }
}

#[test]
fn every_form_is_read_twice_in_a_text() {
    for text in FORMS.iter().map(|form| format!("{form}\n\n{form}\n")) {
        let found = read_all(&text).map(|all| all.iter().map(columns).collect::<Vec<_>>());
        assert_eq!(found, Ok(vec![vec![1, 3, 0, 2]; 2]), "{text:?}");
    }
}

#[test]
fn the_titles_of_ordinary_programs_are_explained() {
    for text in [
        "Enter the number of queens: 4\n. Q . .\n. . . Q\nQ . . .\n. . Q .",
        "Enter N: 4\n1 3 0 2",
        "How many queens? 4\n1 3 0 2",
        "Solving the 4-Queens problem on a 4x4 board\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n\
     Found 1 solution in 0.002 seconds",
        "1 3 0 2\nreal\t0m0.003s\nuser\t0m0.001s\nsys\t0m0.002s",
        "1 3 0 2\nTime taken: 1.25\nNodes explored: 17\nBacktracks: 4",
        "Thu Dec 31 05:39:14 UTC 2026\n1 3 0 2",
        "2024-01-02T10:30:00Z INFO [1, 3, 0, 2]",
        "[2024-01-02 10:30:00,123] solution: 1 3 0 2",
        "1 3 0 2\nProcess finished with exit code 0",
        "1 3 0 2\n--- 0.0012 seconds ---",
        "1 3 0 2\n1.2e-05",
        "1 3 0 2\nElapsed time: 12",
        "1 3 0 2\nTotal time: 3 ms",
        "1 3 0 2\nThere is 1 solution.",
        "1 3 0 2\nNumber of solutions for n = 4: 1",
        "1 3 0 2\nTotal: 1",
        "Solution 0, time = 0.002 s\n_ Q _ _\n_ _ _ Q\nQ _ _ _\n_ _ Q _\n\nStatistics\n  \
         conflicts      : 3\n  branches       : 120\n  wall time      : 0.0123 s\n  \
         solutions found: 1",
        "♛ N-Queens ♛\n1 3 0 2",
        "=== Solution 1 ===\n.Q..\n...Q\nQ...\n..Q.",
        "** Solution #1 **\n.Q..\n...Q\nQ...\n..Q.",
        "1 3 0 2\nFinished in 120msec.",
        "Case 1:\n1 3 0 2",
        "?- queens(4, Qs).\nQs = [2, 4, 1, 3] ;\nfalse.",
        "The solution is 1 3 0 2",
        "Solution found: [1, 3, 0, 2]",
        "Best solution: [1, 3, 0, 2], fitness: 6",
        "Generation 12: best = [1, 3, 0, 2] conflicts = 0",
        "[1] 2 4 1 3",
        "[1] \"Solution 1\"\n[1] 2 4 1 3",
        "List(1, 3, 0, 2)",
        "Some([1, 3, 0, 2])",
        "vec![1, 3, 0, 2]",
        "(2 4 1 3)",
        "((0 . 1) (1 . 3) (2 . 0) (3 . 2))",
        "4-element Vector{Tuple{Int64, Int64}}:\n (1, 2)\n (2, 4)\n (3, 1)\n (4, 3)",
        "In [3]: solve(4)\nOut[3]: [1, 3, 0, 2]",
        "{\"n\":4,\"solution\":[1,3,0,2],\"elapsed_ms\":12,\"times\":[0.1,0.25],\"valid\":true,\
         \"method\":\"backtrack\",\"warnings\":[]}",
        "$ python queens.py 4\n1 3 0 2",
        "1 | 3 | 0 | 2",
        "\x1b[32m1 3 0 2\x1b[0m",
        "q1,q2,q3,q4\n2,4,1,3",
        "A,B,C,D\n2,4,1,3",
        "1 3 0 2.",
        "n=4: 1 3 0 2",
        "N-Queens (N=4)\n.Q..\n...Q\nQ...\n..Q.",
        "Size: 4 x 4\n.Q..\n...Q\nQ...\n..Q.",
        "Lösung 3\n1 3 0 2",
        "1 3 0 2\nFirst 1 solutions shown",
        "Solution 1/1\n1 3 0 2",
        "1st solution:\n1 3 0 2",
        "Solution no. 1\n1 3 0 2",
        "Solution number 1:\n1 3 0 2",
        "Board #1\n.Q..\n...Q\nQ...\n..Q.",
        "Option 1\n.Q..\n...Q\nQ...\n..Q.",
        "Python 3.11.2\n1 3 0 2",
        "Done :(\n1 3 0 2",
        "- [1, 3, 0, 2]",
        "1 3 0 2 (valid)",
        "Positions (row, col): (0,1) (1,3) (2,0) (3,2)",
        "Positions (0-indexed): [1, 3, 0, 2]",
        "Columns (1-based): 2 4 1 3",
    ] {
        let found = read_all(text).map(|all| all.iter().map(columns).collect::<Vec<_>>());
        assert_eq!(found, Ok(vec![vec![1, 3, 0, 2]]), "{text:?}");
    }
}

#[test]
fn a_text_may_arrive_in_pieces_that_end_anywhere() {
    for text in FORMS.iter().map(|form| form.replace('\n', "\r\n")) {
        let mut reader = PlacementReader::new(Numbering::ZeroBased, None);
        text.split_inclusive(|_| true).for_each(|character| reader.push(character));
        reader.finish();
        assert_eq!(columns(&reader.pop().unwrap().unwrap()), [1, 3, 0, 2], "{text:?}");
        assert!(reader.pop().is_none(), "{text:?}");
    }
}

#[test]
fn a_placement_is_ready_as_soon_as_its_last_line_has_come() {
    for text in [
        "1 3 0 2\n",
        "[1, 3,\n0, 2]\n",
        "b1 d2 a3 c4\n",
        ".Q..\n...Q\nQ...\n..Q.\n",
        "n = 4\n1\n3\n0\n2\n",
    ] {
        let mut reader = PlacementReader::new(Numbering::ZeroBased, None);
        for _ in 0..2 {
            reader.push(text);
            assert!(reader.pop().is_some_and(|it| it.unwrap().is_solution()), "{text:?}");
        }
    }
}

#[test]
fn vectors_that_look_like_labels_and_a_row_stay_vectors() {
    let found: Vec<_> = read_all("0 1 2 3\n1 1 1 1").unwrap().iter().map(columns).collect();
    assert_eq!(found, [[0, 1, 2, 3], [1, 1, 1, 1]]);
}

#[test]
fn labels_that_line_up_with_the_columns_are_no_vector() {
    let (plain, padded) =
        (". Q . .\n. . . Q\nQ . . .\n. . Q .", " . Q . .\n . . . Q\n Q . . .\n . . Q .");
    for text in [
        format!("{plain}\n0 1 2 3"),
        format!("{plain}\n-------\n1 2 3 4"),
        format!("{padded}\n\n 0 1 2 3"),
        format!(" 1 2 3 4\n\n{padded}"),
        format!("0 1 2 3\n\n{plain}"),
        format!("{plain}\n\n1 2 3 4"),
        ".Q..\n...Q\nQ...\n..Q.\n0 1 2 3".into(),
    ] {
        let found = read_all(&text).map(|all| all.iter().map(columns).collect::<Vec<_>>());
        assert_eq!(found, Ok(vec![vec![1, 3, 0, 2]]), "{text:?}");
    }
}

#[test]
fn a_long_column_is_a_vector_and_not_digits() {
    let mut expected: Vec<u32> = (0..1500).collect();
    expected.swap(0, 1302);
    let text: String = expected.iter().map(|column| format!("{column}\n")).collect();
    assert_eq!(columns(&text.parse().unwrap()), expected);
}

#[test]
fn conflicts_are_named_as_the_text_names_squares() {
    for (text, conflict) in [
        ("0 1", "the queens at (0,0) and (1,1) share the diagonal row - column = 0"),
        ("2 1", "the queens at (1,2) and (2,1) share the diagonal row + column = 3"),
        ("1 3 1", "the queens at (1,1) and (3,1) share column 1"),
        ("b1 b3 h8", "the queens at b1 and b3 share column b"),
        ("1 . . .\n2 Q . Q\n3 . . .", "the queens at (2,1) and (2,3) share row 2"),
        ("1 2 3\n. . .\nQ . Q\n. . .", "the queens at (2,1) and (2,3) share row 2"),
        ("3 . . Q\n2 . . .\n1 Q . .", "the queens at a1 and c3 share a diagonal"),
    ] {
        let placement: Placement = text.parse().unwrap();
        let first = placement.conflicts().next().unwrap();
        assert_eq!(first.describe(placement.numbering()), conflict);
    }
}

#[test]
fn too_few_queens_are_no_solution() {
    for text in ["b1 d2 a3", ".Q..\n...Q\nQ...\n...."] {
        let placement: Placement = text.parse().unwrap();
        assert_eq!((placement.size(), placement.conflicts().count()), (4, 0));
        assert!(!placement.is_solution());
    }
}

#[test]
fn what_is_malformed_or_ambiguous_says_why() {
    for (text, cause) in [
        ("", "found no placement"),
        ("hello", "only text like 'hello'"),
        ("0 4 1 3", "0 is zero-based and 4 is one-based"),
        ("1 3 0 9", "9 is off the board"),
        ("(0,1) (1,5)", "line 1: 5 is off the board of 2 by 2"),
        ("1 3 0 2\n1 3 O 2", "line 2: 'O' is not a column"),
        ("1 3 0 2\nSecond: 1 3 O 2", "line 2: 'O' is not a column"),
        ("1 -3 0 2", "'-3' is not a column"),
        ("1 3.5 0 2", "'3.5' is not a column"),
        ("1 99999999999 0 2", "'99999999999' is not a column"),
        ("b1 d2 0 2", "mixes notations"),
        ("5\n1 3 0 2", "line 1: the lone 5 is not the size"),
        (". Q . .\n. . . Z\nQ . . .\n. . Q .", "line 2: 'Z' is not a square"),
        (".Q..\n...Z\nQ...\n..Q.", "line 2: 'Z' is not a square"),
        (".Q..\nso far\n...Q\nQ...\n..Q.", "line 2, 'so far', is no row"),
        (".Q..\n..Q\nQ...\n..Q.", "line 2: the row '..Q' has 3 cells"),
        ("0 1 1 0\n1 0 0 1", "2 rows of 4 cells"),
        (".Q..\n...Q\nQ...", "3 rows of 4 cells"),
        (
            ".Q..\n...Q\nQ...\n..Q.\n....",
            "line 5: '....' could be a row of a grid whose other rows",
        ),
        ("1 .Q..\n2 ...Q\n4 Q...\n3 ..Q.", "the labels do not count"),
        ("d c b a\n. Q . .\n. . . Q\nQ . . .\n. . Q .", "must run a, b, c"),
        ("■♛■□\n□■□♛\n♛□■□\n□■♛■", "both ■ and ♛"),
        (".X..\n...X\nX...\n..X.", "the grid has no queen"),
        (",Q,,\n,,,Q\nQ,,,", "blank cells hide its edges"),
        (&"Q".repeat(1001), "the largest has 1000 columns"),
        (&".".repeat(100_000), "the largest has 1000 columns"),
        (&". ".repeat(600_000), "the largest has 1000 columns"),
        ("<svg ><g class=\"board\">", "not as queencount draws it"),
    ] {
        let error = read_all(text).unwrap_err();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
    let forced = Placement::read_all("1 3 0 2", Numbering::OneBased).next().unwrap();
    assert!(forced.unwrap_err().to_string().contains("0 is off a board that is one-based"));
    assert!(
        "1 3 0 2\nnext\n2 0 3 1"
            .parse::<Placement>()
            .unwrap_err()
            .to_string()
            .contains("more than one")
    );
}

#[test]
fn damaged_texts_are_refused_or_read_onto_their_board() {
    let mut random = fastrand::Rng::with_seed(3);
    let alphabet: Vec<char> = FORMS.concat().chars().collect();
    let mut read = 0;
    for _ in 0..20_000 {
        let mut text: Vec<char> = random.choice(FORMS).unwrap().chars().collect();
        for _ in 0..random.u32(1..5) {
            let start = random.usize(..=text.len());
            let end = text.len().min(start + random.usize(..12) / 3 * random.usize(..4));
            let new = (0..random.usize(..3)).map(|_| alphabet[random.usize(..alphabet.len())]);
            text.splice(start..end, new.collect::<Vec<_>>());
        }
        let text = String::from_iter(text);
        for placement in read_all(&text).unwrap_or_default() {
            let n = placement.size();
            assert!(placement.queens().iter().all(|at| at.row < n && at.column < n), "{text:?}");
            read += 1;
        }
    }
    assert!((1500..18_000).contains(&read), "{read}");
}
