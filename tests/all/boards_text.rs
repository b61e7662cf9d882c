//! Placements and boards, as people and programs write them.

use queencount::{Board, Numbering, Placement, Square};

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
    "12) [1, 3, 0, 2]",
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
    r#"{"run": {"solutions": [[1, 3, 0, 2]], "n": 4}, "times": [1, 2, 2], "error": null}"#,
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
];

/// `text` as editors and systems may save it.
fn savings(text: &str) -> [String; 6] {
    [
        text.into(),
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        format!("\n\n{}\n\n", text.replace('\n', "\n\n")),
        format!("The 4 queens, solution 1 of 2\nN = 4\n\n{text}\n\nSaved 2024-01-02 10:30\n"),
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
        ("(0,1) (1,5)", "2 (row, column) pairs, 5 is off the board"),
        ("1 3 0 2\n1 3 O 2", "line 2: 'O' is not a column"),
        ("1 3 0 2\nSecond: 1 3 O 2", "line 2: 'O' is not a column"),
        ("1 -3 0 2", "'-3' is not a column"),
        ("1 3.5 0 2", "'3.5' is not a column"),
        ("1 99999999999 0 2", "'99999999999' is not a column"),
        ("b1 d2 0 2", "mixes notations"),
        ("5\n1 3 0 2", "the lone 5 is no placement, nor the size of one"),
        (". Q . .\n. . . Z\nQ . . .\n. . Q .", "line 2: 'Z' is not a square"),
        (".Q..\n...Z\nQ...\n..Q.", "line 2: 'Z' is not a square"),
        (".Q..\nso far\n...Q\nQ...\n..Q.", "line 2, 'so far', is no row"),
        (".Q..\n..Q\nQ...\n..Q.", "line 2: the row has 3 cells, but line 1 has 4"),
        ("0 1 1 0\n1 0 0 1", "2 rows of 4 cells"),
        (".Q..\n...Q\nQ...", "3 rows of 4 cells"),
        (".Q..\n...Q\nQ...\n..Q.\n....", "line 5: the grid has more rows"),
        ("1 .Q..\n2 ...Q\n4 Q...\n3 ..Q.", "the labels do not count"),
        ("d c b a\n. Q . .\n. . . Q\nQ . . .\n. . Q .", "must run a, b, c"),
        ("■♛■□\n□■□♛\n♛□■□\n□■♛■", "both ■ and ♛"),
        (".X..\n...X\nX...\n..X.", "the grid has no queen"),
        (",Q,,\n,,,Q\nQ,,,", "blank cells hide its edges"),
        (&".".repeat(1001), "the largest has 1000 columns"),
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
        "[0]\nnext\n[0]".parse::<Placement>().unwrap_err().to_string().contains("more than one")
    );
}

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
fn parameter_files_of_csplib_are_boards() {
    for (text, expected) in [
        ("letting n = 3\nletting blocks = [[1,2],\n[3,1],\n]", ".x.\n...\nx.."),
        ("language ESSENCE' 1.0\n$ empty\nletting blocks be []\nletting n be 2", "..\n.."),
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
        ("n = 3\nblocks = [[1,1],[2]]", "a list of pairs"),
        ("n = 3\nblocks = [[1,1],\n[2,2],", "a list of pairs"),
        ("n = 3\nblocks = []\nblocks = []", "given twice"),
        ("n = 3\nblocks = []\ninit = [[1,1]]", "'init' is not one of the parameters"),
        ("n = 3\nnumdiags = 2\ndiags = [[1,1]]", "numdiags is not 1"),
        ("n = 3\ndiags = [[5,1]]", "[5,1] is not a diagonal"),
        ("n = 3\ndiags = [[1,2]]", "[1,2] is not a diagonal"),
        ("..\n..\n\n..\n..", "line 4: a second board"),
        (&format!("{}\n", ".".repeat(65)).repeat(65), "the largest is 64"),
    ] {
        let error = text.parse::<Board>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn damaged_texts_are_refused_or_read_onto_their_board() {
    let mut random = fastrand::Rng::with_seed(3);
    let alphabet: Vec<char> = FORMS.concat().chars().collect();
    let mut read = 0;
    for _ in 0..60_000 {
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
    assert!((5000..55_000).contains(&read), "{read}");
}
