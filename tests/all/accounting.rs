//! The reader of placements accounts for every number and every queen, or refuses the text.

use queencount::{Form, Numbering, Placement, Placements};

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
        ("q = [2, 4, 1, 3];\nn = 6;", "invalid 6"),
        ("{'solution': [1, 3, 0, 2], 'n': 8}\n{'solution': [1, 3, 0, 2]}", "invalid 8, valid 4"),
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
        ("0\n1 3 0 2", "valid 1, valid 4"),
        ("[]", "valid 0"),
        ("Solution:\n0", "valid 1"),
        ("n = 1\n0\nn = 4\n1 3 0 2", "valid 1, valid 4"),
        ("[[1]]\n[1] 2 4 1 3\n\n[[2]]\n[1] 2 4 1 1", "valid 4, invalid 4"),
        ("1,3,0,2,,\n0,2,4,1,3,,", "valid 4, valid 5"),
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
        ("Ways to do it:\n0", "line 2: the lone 0 is no placement if it is a count"),
        ("1 3 0 2\n7", "line 2: the lone 7 is no placement"),
        ("3\n1 3 0 2\n2 0 3 1", "line 1: the lone 3 is no placement"),
        ("blocks = [[1,1]]", "this short list may be"),
        ("[3x]\n[0]\n[2x]", "line 1: '3x' is not a column"),
        ("No luck\n[]", "line 2: this short list may be"),
        ("[[1, 3, 0, 2], []]", "this short list may be"),
        ("2 0 3 1\n[1, nan, nan, 2]", "line 2: 'nan' is not a column"),
        ("2,0,3,1,#N/A", "'#N/A' is not a column"),
        ("2,0,,3,1", "has an empty field"),
        ("[[2, 0, 3, 1], null]", "'null' is not a column"),
        ("[(0,1), (1,3), (2,0), (3,2), 4, 4]", "is out of place"),
        ("(0,1) (1,3) (2,0) (3,2) (4,?)", "'?' is not a column"),
        ("1\n3\n0\n2\nNone", "line 5: this is not like the queens beside it"),
        ("best (2, 1)\n1 3 0 2", "line 1: this short list may be"),
        ("1 3 0 2\nSolution at last: [1, 3]", "line 2: this short list may be"),
        ("1 3 0 2\n2 0 3 1\nq = [2, 2]", "line 3: this short list may be"),
        ("(0,1) (1,3) (2,0) (3,2)\nNext\nQueen at (0, 2)", "line 3: this short list may be"),
        ("2 0 3 1\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n0 1 2 3", "line 6: these numbers may be"),
        ("n = 1\nSolutions found:\n0", "line 3: the lone 0 is no placement"),
        ("No solution\n0", "line 2: the lone 0 is no placement"),
        ("[, 1, 3, 0, 2]", "has an empty field"),
        ("[1, 3, 0, 2, , ]", "has an empty field"),
        ("0,2,4,1,3\n,2,4,1,3", "line 2: the list has an empty field"),
        (",2,4,1,3\n0,2,4,1,3", "line 1: the list has an empty field"),
        ("1 3 0 2\nQs = [_A, _B, _C, _D]", "'_A' is not a column"),
        ("1 3 0 2\n[missing, missing, missing, missing]", "'missing' is not a column"),
        ("Columns 1 through 4\n2 4 1 3\nColumn 5\n1", "line 1: MATLAB has cut the rows"),
        ("[1, 3, 0, 2]\n[2, 0,\n3, 1", "line 2: a bracket opens here and never closes"),
        ("{\"n\": 4,\n\"solution\": [1, 3, 0, 2,]}", "line 2: the JSON is malformed"),
        (r#"{"n": 4, "solution": null}"#, "\"solution\" is not a placement"),
        (r#"{"n": 4, "size": 5, "solution": [1, 3, 0, 2]}"#, "two sizes"),
        (r#"{"n": 3, "solution": [1, 3, 0, 2]}"#, "size 4, but the text says 3"),
        (r#"{"solution": [2, 0, 3, 3], "solution": [2, 0, 3, 1]}"#, "the same key twice"),
        ("n = 3\n1 3 0 2", "line 2: the board has size 4, but the text says 3"),
        ("3-element Vector{Int64}:\n 2\n 4\n 1\n 3", "size 4, but the text says 3"),
        ("3-element Vector{Vector{Int64}}:\n [2, 4, 1, 3]\n [3, 1, 4, 2]", "the lone 3 is no"),
        ("1,3,0,2,\n0,2,4,1,3", "line 1: the list has an empty field"),
        ("0\t2\t4\t1\t3\n1\t3\t0\t2\t", "line 2: the list has an empty field"),
        ("1\t3\t\t0\t2", "has an empty field"),
        ("\"1\"\t\"3\"\t\"\"\t\"0\"\t\"2\"", "has an empty field"),
        ("b1,d2,,a3,c4", "has an empty field"),
        ("1 3 0 2\nq = c(7)", "line 2: this short list may be"),
        ("| 1 | 3 | | 0 | 2 |", "has an empty field"),
        ("1 3 0 2\nq = [7]", "line 2: this short list may be"),
        ("1 3 0 2\nq = [1];", "line 2: this short list may be"),
        ("1 3 0 2\nq = []", "line 2: this short list may be"),
        ("[1] 2 4 1 3\ninteger(0)", "line 2: this short list may be"),
        ("[1] 2 4 1 3\nnumeric(0)", "line 2: this short list may be"),
        ("1 3 0 2\n{\"q\":\"0123\"}", "line 2: this may be a count, or a packed vector"),
        ("1 3 0 2\nsol 1 -> 13522", "line 2: this may be a count, or a packed vector"),
        ("1 3 0 2\nbest: 34425", "line 2: this may be a count, or a packed vector"),
        ("1 3 0 2\nGeneration 1, fitness 28, best: 1-0-3-1", "'1-0-3-1' is not a column"),
        ("1 3 0 2\nbest: 2 -> 0 -> 1 -> 1", "line 2: '->' is not a column"),
        ("1 3 0 2\nx[0]=1 x[1]=0 x[2]=0 x[3]=2", "mixes notations"),
        ("1 3 0 2\nrow0: col1\nrow1: col1\nrow2: col0\nrow3: col2", "line 2: the numbers from"),
        (", 1, 3, 0, 2", "has an empty field"),
        ("[(0, ), (0, 1), (1, 3), (2, 0), (3, 2)]", "blank cells"),
        ("1 3 0 2\n{\"queens\": \"1234\"}", "line 2: this may be a count, or a packed vector"),
        ("1 3 0 2\nq = 12345678", "line 2: this may be a count, or a packed vector"),
        (",0,1,2,3\n0,1,3,0,2\n1,2,0,3,1", "line 1: the list has an empty field"),
        ("1 3 0 2\nrow 0 at 0\nrow 1 at 1\nrow 2 at 2", "line 2: the numbers from here on"),
        ("1 3 0 2\n0-1-2-3", "line 2: '0-1-2-3' is not a column"),
        ("1 3 0 2\nO X O O", "line 2: 'O' is not a square"),
        ("  1 2 3 4\n1 | |*| | |\n2 | | | |*|", "line 2: '*' is not a square"),
        ("1 2 3\n.Q..\n...Q\nQ...\n..Q.", "4 columns, but 3 labels"),
        ("1Q2/3Q/Q3/2Q1 w - - 0 1", "FEN"),
        ("<svg ><g class=\"board\" data-n=\"0\"></svg>\n0 0", "not as queencount draws it"),
    ] {
        let found = verdicts(text, None);
        let error = found.split_once("error: ").map(|(_, error)| error);
        assert!(error.is_some_and(|error| error.contains(cause)), "{text:?}: {found}");
    }
}

/// A mutation fuzzer found these. In each, the damaged placement was taken for a title.
#[test]
fn a_damaged_placement_is_not_passed_over() {
    for (text, expected) in [
        ("246135\n246136.", "valid 6, invalid 6"),
        ("Solution #1: 1 3 0 2\nSolution:#2: 1 3 0 1", "valid 4, invalid 4"),
        ("1,0ms3,1\n1,3,0,2", "error: line 1: the numbers from here on"),
        ("[1. 3. 0. 2.]\n[1.time 3. 0. 0.]", "error: line 2: '1.time' is not a column"),
        ("[1, 3, 0, 2]\n{\"row::4,\"col\":3}", "error: line 2: the JSON is malformed"),
        ("at(1,2).\nat(2,4).\nat(3,1).\nat(4,3).\nat-5,2).", "error: line 5: a bracket closes"),
        (",0\n1,2\n2,4\n3,1\n4,3", "error: line 1: the list has an empty field"),
        ("1 3 0 2\n.,.,.,Q,checked", "error: line 2: 'checked' is not a square"),
        ("[np.int64(?), np.int64(1), np.int64(3), np.int64(0), np.int64(2)]", "error: line 1: '?'"),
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
        ("Size one\n0", "a count, but may be a queen", Form::Vector, "valid 1"),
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
