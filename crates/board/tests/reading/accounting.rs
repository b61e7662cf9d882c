//! The reader of placements accounts for every number and every queen, or refuses the text.

use queencount_board::{Form, Numbering, Placement, PlacementReader, Placements};

/// Such as "valid 4, invalid 5", and the error at the end if there is one.
fn verdicts(text: &str, form: Option<Form>) -> String {
    let verdict = |placement: Placement| {
        let word = if placement.is_solution() { "valid" } else { "invalid" };
        format!("{word} {}", placement.size())
    };
    let placements = Placements::new(text, Numbering::ZeroBased, form);
    let all = placements.map(|one| one.map_or_else(|error| format!("error: {error}"), verdict));
    all.collect::<Vec<_>>().join(", ")
}

#[test]
fn every_placement_gets_its_own_verdict() {
    for (text, expected) in [
        ("[[0 0]\n [1 2]\n [2 4]\n [3 1]\n [4 2]]", "invalid 5"),
        ("at: (0, 0)\nat: (1, 3)\nat: (2, 0)\nat: (3, 2)\n1 3 0 2", "invalid 4, valid 4"),
        (r#"[{"solution": [2, 0, 3, 3]}, {"solution": [2, 0, 3, 1]}]"#, "invalid 4, valid 4"),
        ("n = 6\n1 3 0 2", "invalid 6"),
        ("{'solution': [1, 3, 0, 2], 'n': 8}\n{'solution': [1, 3, 0, 2]}", "invalid 8, invalid 8"),
        ("5-element Vector{Int64}:\n 2\n 4\n 1\n 3", "invalid 5"),
        ("1×5 Matrix{Int64}:\n 2  4  1  3", "invalid 5"),
        ("2-element Vector{Vector{Int64}}:\n [2, 4, 1, 3]\n [3, 1, 4, 2]", "valid 4, valid 4"),
        (r#"{"solution": [2, 0, 3, 1], "n": 6}"#, "invalid 6"),
        (r#"{"n": 3, "solution": []}"#, "invalid 3"),
        (r#"[{"n": 1, "solution": [0]}, {"n": 0, "solution": []}]"#, "valid 1, valid 0"),
        ("a = [2,2,3,1], b = [2,0,3,1]", "invalid 4, valid 4"),
        ("2 2 3 1; 2 0 3 1", "invalid 4, valid 4"),
        ("Solution #1: 2 2 3 1\n2 0 3 1", "invalid 4, valid 4"),
        (r#"[["..Q.","Q...","...Q",".Q.."],["Q...","Q...","...Q",".Q.."]]"#, "valid 4, invalid 4"),
        ("-Q--\n----\nQ---\n--Q-\n\n-Q--\n---Q\nQ---\n--Q-", "invalid 4, valid 4"),
        ("----\n----\n----\n----\n\n1 3 0 2", "invalid 4, valid 4"),
        (".Q..\n...Q\nQ...\n..Q.\n\n0 1 2 3", "valid 4, invalid 4"),
        ("[0, 1, 2, 3]\n.Q..\n...Q\nQ...\n..Q.", "invalid 4, valid 4"),
        ("0 1 2 3\n........\n1 3 0 2", "invalid 4, valid 4"),
        ("[]", "valid 0"),
        ("Solution:\n0", "valid 1"),
        ("n = 1\n0\nn = 4\n1 3 0 2", "valid 1, valid 4"),
        ("[[1]]\n[1] 2 4 1 3\n\n[[2]]\n[1] 2 4 1 1", "valid 4, invalid 4"),
        ("1,3,0,2,,\n2,0,3,1,,", "valid 4, valid 4"),
        ("#1\n0,1\n1,3\n2,0\n3,2\n#2\n0,2\n1,0\n2,3\n3,3", "valid 4, invalid 4"),
        ("The smallest board\n0", "valid 1"),
        ("N queens\n\n0\nTime: 3 ms", "valid 1"),
        ("Solution 1: 2413\nSolution 2: 1234", "valid 4, invalid 4"),
        ("1)\n2413\n2)\n1234", "valid 4, invalid 4"),
        ("How many queens? 1) 2 4 1 3\n2) 2 4 1 1", "valid 4, invalid 4"),
        ("1\nBoard 1\n[2 0 3 1]", "valid 4"),
        ("[1] (2, 4, 1, 3)\n[2] (2, 4, 1, 1)", "valid 4, invalid 4"),
        ("[1] q = [2, 4, 1, 3];\n[2] q = [2, 4, 1, 1];", "valid 4, invalid 4"),
        ("0 1\n1 3\n2 0\n3 2\nTrue", "valid 4"),
        ("\"row\",\"col\"\n1,2\n2,4\n3,1\n4,3", "valid 4"),
        ("1,3,0,2,", "valid 4"),
        ("1; 3; 0; 2; ", "valid 4"),
        ("1\t3\t0\t2\t", "valid 4"),
        ("b1,d2,a3,c4,", "valid 4"),
        ("[[1, 3, 0, 2], []]", "valid 4, invalid 4"),
        ("1 3 0 2\nSolution at last: [1, 3]", "valid 4, invalid 4"),
        ("1 3 0 2\n2 0 3 1\nq = [2, 2]", "valid 4, valid 4, invalid 4"),
        ("(0,1) (1,3) (2,0) (3,2)\nNext\nQueen at (0, 2)", "valid 4, invalid 4"),
        ("0,2,4,1,3\n,2,4,1,3", "valid 5, invalid 5"),
        (r#"{"solution": [2, 0, 3, 3], "solution": [2, 0, 3, 1]}"#, "invalid 4, valid 4"),
        ("0\t2\t4\t1\t3\n1\t3\t0\t2\t", "valid 5, invalid 5"),
        ("1 3 0 2\nq = [1];", "valid 4, invalid 4"),
        ("1 3 0 2\nq = []", "valid 4, invalid 4"),
        ("1 3 0 2\n{\"q\":\"0123\"}", "valid 4, invalid 4"),
        ("1 3 0 2\nx[0]=1 x[1]=0 x[2]=0 x[3]=2", "valid 4, invalid 4"),
        ("1 3 0 2\nrow0: col1\nrow1: col1\nrow2: col0\nrow3: col2", "valid 4, invalid 4"),
        ("0 2 4 1 3\n1 3 0 2", "valid 5, invalid 5"),
        ("1 3 0 2\nSolution 2: 0 0", "valid 4, invalid 4"),
        ("How many queens? 6\n1 3 0 2", "invalid 6"),
        ("1 3 0 2\nrow0 col0, row1 col1, row2 col2, row3 col3", "valid 4, invalid 4"),
        (r#"{"solution": [1, 3, 0, 2], "times": [0, 0, 0, 0]}"#, "valid 4, invalid 4"),
        ("2413, 3142.", "valid 4, valid 4"),
        ("[2413, 3142]", "valid 4, valid 4"),
        ("2413 3142", "valid 4, valid 4"),
        (",0,1,2,3\n0,1,3,0,2\n1,2,0,3,1", "valid 4, valid 4"),
        ("2\n1 3 0 2\n2 0 3 1", "valid 4, valid 4"),
        ("Solution 1: [1, 3, 0, 2]\n.Q..\n...Q\nQ...\n..Q.\n1 solution", "valid 4, valid 4"),
        (".Q..\n...Q\nQ...\n..Q.\n..Q.\nQ...\n...Q\n.Q..", "valid 4, valid 4"),
        ("n = 4\n1\n3\n0\n2\n2\n0\n3\n1", "valid 4, valid 4"),
        ("Found 2 solutions:\n1 3 0 2\n2 0 3 1", "valid 4, valid 4"),
        ("{\"count\":2,\"solutions\":[[1,3,0,2],[2,0,3,1]]}", "valid 4, valid 4"),
        ("Solution 1 of 2\n1 3 0 2\nSolution 2 of 2\n2 0 3 1", "valid 4, valid 4"),
        ("{1: [1,3,0,2], 2: [2,0,3,1]}", "valid 4, valid 4"),
        (
            "     [,1] [,2] [,3] [,4]\n[1,]    2    4    1    3\n[2,]    3    1    4    2",
            "valid 4, valid 4",
        ),
        ("2×4 Matrix{Int64}:\n 2  4  1  3\n 3  1  4  2", "valid 4, valid 4"),
        ("1. 0,1\n2. 1,3\n3. 2,0\n4. 3,2\n1. 0,2\n2. 1,0\n3. 2,3\n4. 3,1", "valid 4, valid 4"),
        (
            "n = 2: 0 solutions\nn = 3: 0 solutions\nn = 4: 2 solutions\n1 3 0 2\n2 0 3 1",
            "valid 4, valid 4",
        ),
        ("1 3 0 2 (solution 1)\n2 0 3 1 (solution 2)", "valid 4, valid 4"),
        ("n = 4\n1 3 0 2\nn = 5\n0 2 4 1 3", "valid 4, valid 5"),
        ("4\n1 3 0 2\n5\n0 2 4 1 3", "valid 4, valid 5"),
        ("Solution 1\n  0\n0 ♛", "valid 1"),
        ("Solution 1\n  1\n1 Q", "valid 1"),
        ("1", "valid 1"),
        ("Q", "valid 1"),
        ("[(0,0)]", "valid 1"),
        ("[0]", "valid 1"),
        ("n = 10\n0 2 5 7\n9 4 8 1\n3 6", "valid 10"),
        ("n = 10\nq = 0 2 5 7 9 4 8 1 3\n6", "valid 10"),
        ("0257948136", "valid 10"),
        ("[0 2 5 7 9\n 4 8 1 3 6]", "valid 10"),
    ] {
        assert_eq!(verdicts(text, None), expected, "{text:?}");
    }
}

#[test]
fn counts_serial_numbers_and_logs_are_passed_over() {
    for (text, passed_over) in [
        ("1 3 0 2\n2 0 3 1\n2", 1),
        ("2\n1 3 0 2\n2 0 3 1", 1),
        ("1\n.Q..\n...Q\nQ...\n..Q.\n2\n..Q.\nQ...\n...Q\n.Q..", 2),
        ("q = [2, 4, 1, 3];\n% time elapsed: 0.02 s\n----------\nq = [3, 1, 4, 2];\n==========", 3),
        ("Solution 0, time = 0.002 s\n1 3 0 2\n2 0 3 1\nStatistics\n  conflicts : 3\nNone", 4),
        ("*     9: obj =   4.0e+00 inf =   0.0e+00 (0)\n1 3 0 2\n2 0 3 1", 1),
        ("+    12: mip =   4.0e+00 <=  tree is empty   0.0% (0; 1)\n1 3 0 2\n2 0 3 1", 1),
        ("col1,col2,col3,col4\n1,3,0,2\n2,0,3,1\nSaved 2024-01-02 03:04", 2),
        ("Step 1: 3 conflicts\nStep 2: 2 conflicts\nStep 3: 0 conflicts\n1 3 0 2\n2 0 3 1", 3),
        ("start at (2, 1)\n1 3 0 2\n2 0 3 1\nProcess returned 0 (0x0)", 2),
        ("      0: obj =   0.0e+00 inf =   8.0e+00 (8)\n1 3 0 2\n2 0 3 1", 1),
        ("MiniZinc 2.8.3, Gecode 4.3.0\n1 3 0 2\n2 0 3 1\nsolveTime=0.001\nShape: (4, 4)", 3),
        ("shape: (4, 4)\nDone [####----] 50%\n1 3 0 2\n# 9 9 9\n2 0 3 1", 3),
    ] {
        let mut placements = Placements::new(text, Numbering::ZeroBased, None);
        assert_eq!(verdicts(text, None), "valid 4, valid 4", "{text:?}");
        placements.by_ref().for_each(drop);
        assert_eq!(placements.lines_passed_over(), passed_over, "{text:?}");
    }
}

#[test]
fn what_is_not_accounted_for_is_refused_with_its_cause() {
    for (text, cause) in [
        ("Ways to do it:\n0", "found no placement"),
        ("0 2 4 1 3\n5 2 4 1 3", "line 2: 5 is off the board, since line 1 counts from 0"),
        ("1\n3\n0\n2\nKilled", "line 5: 'Killed' reports a failure"),
        ("Solution 1: 1 3 0 2\nSolution 3: 2 0 3 1", "line 2: the serial number in"),
        ("1 3 0 2\n2 solutions", "the number of placements as 2, but the text has 1"),
        ("q = [2, 4, 1, 3];\nn = 6;", "line 2: 'n = 6;' states size 6"),
        ("1 3 0 2\nq[1] = two", "in 'q[1] = two'"),
        (",0\n1,2\n2,4\n3,1\n4,3", "line 1: the list has an empty field"),
        ("NaN,0\n1,2\n2,4\n3,1\n4,3", "line 1: 'NaN' is not a column"),
        ("1 3 0 2\n7", "line 2: the lone 7 is not the size"),
        ("3\n1 3 0 2\n2 0 3 1", "line 1: the lone 3 is not the size"),
        ("blocks = [[1,1]]", "this short list may be"),
        ("[3x]\n[0]\n[2x]", "line 1: '[3x]' has marks for squares"),
        ("No luck\n[]", "line 2: this short list may be"),
        ("2 0 3 1\n[1, nan, nan, 2]", "line 2: 'nan' is not a column"),
        ("2,0,3,1,#N/A", "'#N/A' is not a column"),
        ("2,0,,3,1", "has an empty field"),
        ("[[2, 0, 3, 1], null]", "'null' is not a column"),
        ("[(0,1), (1,3), (2,0), (3,2), 4, 4]", "is out of place"),
        ("(0,1) (1,3) (2,0) (3,2) (4,?)", "'?' is not a column"),
        ("1\n3\n0\n2\nNone", "line 5: 'None' may stand for lost queens of the column"),
        ("best (2, 1)\n1 3 0 2", "line 2: this placement has size 4"),
        ("2 0 3 1\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n0 1 2 3", "line 6: these numbers may be"),
        ("n = 1\nSolutions found:\n0", "found no placement"),
        ("No solution\n0", "found no placement"),
        ("[, 1, 3, 0, 2]", "has an empty field"),
        ("[1, 3, 0, 2, , ]", "has an empty field"),
        (",2,4,1,3\n0,2,4,1,3", "line 2: this placement has size 5"),
        ("1 3 0 2\nQs = [_A, _B, _C, _D]", "'_A' is not a column"),
        ("1 3 0 2\n[missing, missing, missing, missing]", "'missing' is not a column"),
        (
            "Columns 1 through 4\n2 4 1 3\nColumn 5\n1",
            "line 3: the 5 in 'Column 5' is not the size",
        ),
        ("[1, 3, 0, 2]\n[2, 0,\n3, 1", "line 2: a bracket opens in '[2, 0,' and never closes"),
        (
            r#"{"n": 4, "solution": null}"#,
            "line 1: the solution is missing in '{\"n\": 4, \"solution\":",
        ),
        (
            r#"{"n": 4, "size": 5, "solution": [1, 3, 0, 2]}"#,
            "line 1: '{\"n\": 4, \"size\": 5, \"solution\": [1, 3, 0...'",
        ),
        (r#"{"n": 3, "solution": [1, 3, 0, 2]}"#, "size 4, but the text says 3"),
        ("n = 3\n1 3 0 2", "line 2: the board has size 4, but the text says 3"),
        ("3-element Vector{Int64}:\n 2\n 4\n 1\n 3", "line 2: 4 is off the board of 3 by 3"),
        (
            "3-element Vector{Vector{Int64}}:\n [2, 4, 1, 3]\n [3, 1, 4, 2]",
            "line 1: '3-element Vector{Vector{Int64}}:' gives the number",
        ),
        ("1,3,0,2,\n0,2,4,1,3", "line 2: this placement has size 5"),
        ("1\t3\t\t0\t2", "has an empty field"),
        ("\"1\"\t\"3\"\t\"\"\t\"0\"\t\"2\"", "has an empty field"),
        ("b1,d2,,a3,c4", "has an empty field"),
        ("1 3 0 2\nq = c(7)", "line 2: the 7 in 'q = c(7)' is not the size"),
        ("| 1 | 3 | | 0 | 2 |", "has an empty field"),
        ("1 3 0 2\nq = [7]", "line 2: 7 is off the board of 4 by 4"),
        ("[1] 2 4 1 3\ninteger(0)", "line 2: the 0 in 'integer(0)' is not the size"),
        ("[1] 2 4 1 3\nnumeric(0)", "line 2: the 0 in 'numeric(0)' is not the size"),
        ("1 3 0 2\nsol 1 -> 13522", "line 2: the 13522 in 'sol 1 -> 13522' is not the size"),
        ("1 3 0 2\nbest: 34425", "line 2: the 34425 in 'best: 34425' is not the size"),
        ("1 3 0 2\nGeneration 1, fitness 28, best: 1-0-3-1", "'1-0-3-1' is not a column"),
        ("1 3 0 2\nbest: 2 -> 0 -> 1 -> 1", "line 2: '->' is not a column"),
        (", 1, 3, 0, 2", "has an empty field"),
        (
            "[(0, ), (0, 1), (1, 3), (2, 0), (3, 2)]",
            "line 1: '(0, )' is shorter than the lists beside it",
        ),
        ("1 3 0 2\n{\"queens\": \"1234\"}", "line 2: 4 is off the board"),
        ("1 3 0 2\nq = 12345678", "line 2: the 12345678 in 'q = 12345678' is not the size"),
        (
            "1 3 0 2\nrow 0 at 0\nrow 1 at 1\nrow 2 at 2",
            "line 2: the numbers from 'row 0 at 0' on could be a",
        ),
        ("1 3 0 2\n0-1-2-3", "line 2: '0-1-2-3' is not a column"),
        ("1 3 0 2\nO X O O", "line 2: 'O' is not a square"),
        ("  1 2 3 4\n1 | |*| | |\n2 | | | |*|", "line 2: '*' is not a square"),
        ("1 2 3\n.Q..\n...Q\nQ...\n..Q.", "4 columns, but 3 labels"),
        ("1Q2/3Q/Q3/2Q1 w - - 0 1", "FEN"),
        ("<svg ><g class=\"board\" data-n=\"0\"></svg>\n0 0", "line 2: the board has size 2"),
    ] {
        let found = verdicts(text, None);
        let error = found.split_once("error: ").map(|(_, error)| error);
        assert!(error.is_some_and(|error| error.contains(cause)), "{text:?}: {found}");
    }
}

#[test]
fn nothing_that_could_be_a_wrong_placement_passes() {
    let after_a_solution = [
        "row0 col0",
        "q0=0 q1=0",
        "r0c0 r1c1 r2c2 r3c3",
        "Queen0 Queen1 Queen2 Queen3",
        "c0 c0 c0 c0",
        "result 1235",
        "found 1234",
        "Solution 2: 0",
        "Solution 2:",
        "Solution 2: [0, 0",
        "Solution 2",
        "#2",
        "2.",
        "2)",
        "2: 1",
        "Solution 3: 2 0 3 1",
        "* . . .\n* . . .\n* . . .\n* . . .",
        "*---\n-*--\n--*-\n---*",
        "+---\n-+--\n--+-\n---+",
        "O O O X\nO O O X\nO O O X\nO O O X",
        "ooox\nooox\nooox\nooox",
        "F F T F\nF F T F",
        "no no yes no",
        "⬜👑⬜⬜",
        "Q\n Q\n  Q\n   Q",
        "*\n *\n  *\n   *",
        "[ ][*][ ][ ]",
        "R . . .",
        "a a a a",
        "b d a c",
        "[a, b, c, d]",
        "1 3 0",
        "-Q-",
        "..",
        "Killed",
        "Segmentation fault (core dumped)",
        "3 solutions",
        "4 solutions",
        "How many queens? 6",
        "n = 6",
        "{\"time_solution\":[0,0,0,0]}",
        "{\"times\":[0,1,2,3]}",
        "{\"elapsed\":\"0 0 0 0\"}",
        "time: 0 0 0 0",
        "nodes 0 1 2 3",
        "steps: 0 2 4 1 3",
        "0 0 0 0 ms",
        "Total: 0 1 2 3",
        "0:0 1:1 2:2 3:3",
        "0.0 1.1 2.2 3.3",
        "0/0 1/1 2/2 3/3",
        "0_1_2_3",
        "0.1.2.3",
        "1x1 2x2",
        "<0,1,2,3>",
        "Seed 5: 0123",
        "０ １ ２ ３",
        "2 4 1 3",
        "0 2 4 1 3",
        "{0: 0, 1: 1}",
        "{}x 0 0 0 0",
        "[None, None, None, None]",
        "[-1, -1, -1, -1]",
        "-1",
        "Result: -1",
        "[]",
        "1 3 0 2 2",
        "% . . .\n% . . .",
        "# . * . . #",
        "WBWQ",
        "| * | * | * | * |",
        "* * * *\n* * * *\n* * * *\n* * * *",
        "- - * -",
        "E E Q E",
        "(0,0)",
        "Queen at (0, 0)",
        "first = 0, second = 1, third = 2, fourth = 3",
        "7",
        "0",
        "o . . .",
        "(*) ( ) ( ) ( )",
        "[*, _, _, _]",
        "  |   | * |  ",
        "best 3 1",
        "Solution 2: a1",
        "00 11 22 33",
        "0-0 1-1 2-2 3-3",
        "0,0;1,1",
        "answer=0123",
        "[1]",
    ];
    let alone = [
        "1\n3\n0\n2\nexit status 1",
        "1\n3\n0\n2\nOut of memory after 3 s",
        "1\n3\n0\n2\n-",
        "6: 1 3 0 2",
        "Run for size 6\n1 3 0 2",
        "Time for 6 queens: 0.1 s\n1 3 0 2",
        "1\n3\n0\n2\noops",
        "0 1\n1 3\n2 0\n3 2\nGetötet",
        "None\n2\n4\n1\n3",
        "?\n2\n4\n1\n3",
        "O 2 4 1 3",
        "2 4 1 3 ?",
        "Enter n: 6\n2 0 3 1",
        "Anzahl Damen: 6\n2 0 3 1",
        "6 queens\n2 0 3 1",
        "Board 6x6\n2 0 3 1",
        "Solutions for 6\n2 0 3 1",
        "Q\n Q\n  Q\n   Q",
        "1\n3\n0\n2\nTimeout after 10 s",
        "1\n3\n0\n2\n\nOut of memory",
        "2 4 1 3\n2 0 3 1",
        "1234",
        "0 1 0 0",
        "q[1] = 2\nq[2] = 4\nq[3] = 1\nq[4] = 3\nq[5] =",
    ];
    let texts = after_a_solution.map(|text| format!("1 3 0 2\n{text}"));
    for text in texts.iter().map(String::as_str).chain(alone) {
        let found = verdicts(text, None);
        assert!(found.contains("invalid") || found.contains("error: "), "{text:?}: {found}");
    }
}

#[test]
fn ignored_lines_and_keys_are_passed_over() {
    let text = "DEBUG 1 2 3\n{\"DEBUG\": [0, 0, 0], \"solution\": [1, 3, 0, 2]}\n\
                {\"solution\": [2, 0, 3, 3],\n\"DEBUG\": [\n7, 7]}\n1 3 0 Z";
    let reader = PlacementReader::new(Numbering::ZeroBased, None);
    let mut reader = reader.ignoring(|text| text.starts_with("DEBUG"));
    reader.push(text);
    reader.finish();
    assert!(reader.pop().unwrap().unwrap().is_solution());
    assert!(!reader.pop().unwrap().unwrap().is_solution());
    assert!(reader.pop().unwrap().unwrap_err().to_string().starts_with("line 6: 'Z'"));
}

/// A mutation fuzzer found these. In each, the damaged placement was taken for a title.
#[test]
fn a_damaged_placement_is_not_passed_over() {
    for (text, expected) in [
        ("1 3 0 2\nCount : 0 (\n[2, 2, 2, 2]", "valid 4, error: line 2: a bracket opens"),
        ("246135\n246136.", "valid 6, invalid 6"),
        ("Solution #1: 1 3 0 2\nSolution:#2: 1 3 0 1", "valid 4, invalid 4"),
        ("1,0ms3,1\n1,3,0,2", "error: line 1: '0ms3' is not a column"),
        ("[1. 3. 0. 2.]\n[1.time 3. 0. 0.]", "valid 4, error: line 2: '1.time' is not a column"),
        (
            "[1, 3, 0, 2]\n{\"row::4,\"col\":3}",
            "valid 4, error: line 2: the 3 in '{\"row::4,\"col\":3}' is not the size",
        ),
        ("at(1,2).\nat(2,4).\nat(3,1).\nat(4,3).\nat-5,2).", "error: line 5: a bracket closes"),
        ("1 3 0 2\n.,.,.,Q,checked", "valid 4, error: line 2: 'checked' is not a square"),
        (
            "[np.int64(?), np.int64(1), np.int64(3), np.int64(0), np.int64(2)]",
            "error: line 1: the numbers from '[np.int64(?)",
        ),
    ] {
        let found = verdicts(text, None);
        assert!(found.starts_with(expected), "{text:?}: {found}");
    }
}

#[test]
fn a_named_form_settles_a_text_with_two_meanings() {
    let grid = ".Q..\n...Q\nQ...\n..Q.";
    for (text, meanings, form, expected) in [
        ("1  2 4 1 3\n2  3 1 4 2", "a queen, or a serial", Form::Numbered, "valid 4, valid 4"),
        ("0 1 3 0 2\n1 2 0 3 1", "a queen, or a serial", Form::Vector, "invalid 5, invalid 5"),
        ("4\n2\n4\n1\n3", "a serial number or size", Form::Numbered, "valid 4"),
        ("q = [0]", "a tiny board, or a number", Form::Vector, "valid 1"),
        (
            &format!("0 1 2 3\n\n{grid}"),
            "labels of the grid's columns, or a",
            Form::Grid,
            "valid 4",
        ),
    ] {
        let refusal = verdicts(text, None);
        assert!(
            refusal.starts_with("error: ") && refusal.contains(meanings),
            "{text:?}: {refusal}"
        );
        assert_eq!(verdicts(text, Some(form)), expected, "{text:?}");
        assert_eq!(form.to_string().parse(), Ok(form));
    }
}
