//! `check`, and the options that set up a board, as users see them.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::common::{Folder, assert_refused, command, ended, printed, run};

/// What `arguments` print, whatever they remark.
fn output(arguments: &str) -> String {
    let (status, out, remarks) = run(arguments, b"");
    assert_eq!(status, 0, "{arguments}: {remarks}");
    out
}

fn check(options: &str, text: &str) -> (i32, String, String) {
    run(&format!("check {options}"), text.as_bytes())
}

#[test]
fn whatever_list_and_first_write_is_accepted() {
    let formats = ["vector", "board", "matrix", "coords", "svg"].map(|it| format!("--format {it}"));
    let options = formats.iter().map(String::as_str).chain(["--ascii", "--json"]);
    for options in options.flat_map(|one| [one.to_string(), format!("{one} --one-based")]) {
        for (source, boards) in [
            ("list 1", 1),
            ("list 8 --unique", 12),
            ("list 12 --limit 3 --queen 5,5 --block 1,2", 3),
            ("first 101 --any", 1),
        ] {
            let (status, out, remarks) = check("", &output(&format!("{source} {options}")));
            assert_eq!((status, out.lines().count()), (0, boards), "{source} {options}: {remarks}");
        }
    }
}

#[test]
fn a_verdict_names_the_queens_and_their_line() {
    assert_eq!(printed("check 1,3,0,2", b""), "valid: 4 queens on a board of 4 by 4\n");
    assert_eq!(printed("check 2 4 1 3", b""), "valid: 4 queens on a board of 4 by 4 (one-based)\n");
    let (status, out, _) = check("b1 d2 a3 b4", "");
    assert!(status == 1 && out.starts_with("invalid") && out.contains("b1 and b4 share column b"));

    let (status, out, remarks) = check("-", "1 3 0 2\n0 1\n");
    assert!(status == 1 && remarks.contains("1 of 2"), "{remarks}");
    assert!(out.starts_with("1: valid") && out.contains("\n2: invalid: 2 queens"), "{out}");
    let (_, out, _) = check("0 1 3 5 2 4", "");
    assert!(out.starts_with("invalid") && out.contains("without its first entry"), "{out}");

    let verdict: Value = serde_json::from_str(&check("--json", &"0 ".repeat(200)).1).unwrap();
    assert_eq!(verdict["conflicts"][0], json!({"queens": [[0, 0], [1, 0]], "line": "column"}));
    assert_eq!((&verdict["valid"], &verdict["more_conflicts"]), (&json!(false), &json!(99)));
}

#[test]
fn the_summary_counts_lines_passed_over_and_duplicates() {
    let summary = |input| check("", input).2;
    assert_eq!(summary("1 3 0 2\n\n"), "");
    assert_eq!(summary("Found:\n1 3 0 2"), "the placement is a solution; 1 line was passed over\n");
    assert_eq!(summary("1. 2413\nSolution 2: 3142"), "all 2 placements are solutions\n");
    assert_eq!(
        summary("# two\n2 0 3 1\n1 3 0 2\n------\nc4 b1 d2 a3\n3\n"),
        "all 3 placements are solutions; 3 lines were passed over; \
         1 is a duplicate (placement 3 repeats placement 2)\n"
    );
    assert_eq!(
        summary("Try\n1 3 0 2\n0 1 2 3\n1 3 0 2\n1 3 0 2"),
        "error: invalid: 1 of 4 placements; 1 line was passed over; \
         2 are duplicates (placement 3 repeats placement 1)\n"
    );
}

#[test]
fn complete_wants_every_solution_exactly_once() {
    let all = output("list 8 --one-based");
    let lines: Vec<&str> = all.lines().collect();
    let backwards = Vec::from_iter(lines.iter().rev().copied()).join("\n");
    assert_eq!(check("--complete", &backwards).0, 0);

    let (status, _, remarks) =
        check("--complete", &[&lines[..40], &lines[42..]].concat().join("\n"));
    assert!(status == 1 && remarks.contains(&format!("missing is {}\n", lines[40])), "{remarks}");
    let (status, _, remarks) = check("--complete", &format!("{all}{}", lines[6]));
    assert!(status == 1 && remarks.contains("placement 93 repeats placement 7"), "{remarks}");
    let (status, _, remarks) = check("--complete", "1 3 0 2\n2 0 3 1\nn = 5\n0 2 4 1 3");
    assert!(status == 1 && remarks.contains("missing is 0 3 1 4 2"), "{remarks}");
    let (status, _, remarks) = check("--complete", &output("first 40 --any"));
    assert!(status == 2 && remarks.contains("--complete cannot list"), "{remarks}");
}

#[test]
fn a_refusal_names_the_option_that_gets_past_it() {
    let numbered = "1 2 4 1 3\n2 3 1 4 2\n";
    assert_refused("check", numbered.as_bytes(), "--form vector or --form numbered");
    assert_eq!(check("--form numbered", numbered).0, 0);
    assert_eq!(check("--form vector", numbered).0, 1);
    assert_eq!(check("--form pairs 0 1 1 3 2 0 3 2", "").0, 0);
    assert_refused("check --form chess", numbered.as_bytes(), "expected the form chess");
    assert_refused("check --form fen", b"", "vector, numbered, pairs, chess, grid");

    let log = "DEBUG 7 of node 12, 19\n{\"solution\": [1, 3, 0, 2], \"path\": [9, 9, 9]}\n";
    assert_refused("check", log.as_bytes(), "--ignore REGEX");
    assert_eq!(check("--ignore ^DEBUG --ignore path", log).0, 0);
    assert_refused("check --ignore (", b"", "--ignore");
}

#[test]
fn conflicts_are_drawn() {
    let (status, out, _) = check("--ascii 1 3 0 1", "");
    let drawing = "  0 1 2 3\n0 . Q!. .\n1 . . . Q!\n2 Q!. . .\n3 . Q!. .\n";
    assert!(status == 1 && out.starts_with("invalid") && out.ends_with(drawing), "{out}");
    assert!(check("--format board 1 3 0 2", "").1.ends_with("2 ♛ · · ·\n3 · · ♛ ·\n"));

    let (status, sheet, _) = check("--format svg", "1 3 0 2\n1 3 0 1\nn = 5\n0 2 4 1 3");
    assert_eq!((status, sheet.matches("class=\"conflict\"").count()), (1, 3));
    assert!(sheet.starts_with("<svg ") && sheet.contains(">2: invalid<"), "{sheet}");
    let verdicts = check("", &sheet).1;
    assert!(verdicts.contains("2: invalid") && verdicts.contains("3: valid: 5"), "{verdicts}");

    assert!(!output("list 8 --limit 0 --format svg").contains("No solution"));
    assert_refused("check --json --format svg", b"", "drop --format");
}

#[test]
fn verdicts_come_as_their_lines_do() {
    let mut child = command("check").spawn().unwrap();
    let mut verdicts = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, verdict) in [("1 3 0 2\n", "1: valid"), ("2 0 3 1\r", "2: valid")] {
        child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        assert!(verdicts.next().unwrap().unwrap().starts_with(verdict));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_is_no_success() {
    let folder = Folder::new();
    std::fs::write(folder.path("bad.txt"), "1 3 0 2\n".repeat(50_000) + "1 3 0 1\n").unwrap();
    let mut child = folder.start("check bad.txt");
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with("1: valid"), "{first}");
    assert!(ended(3, child).1.contains("closed before the verdict"));
}

#[test]
fn squares_may_be_named_as_in_chess() {
    for options in ["--queen b4 --queen D5", "--queen b4 --queen 5,4 --one-based"] {
        assert_eq!(output(&format!("8 {options}")), "2\n");
    }
    assert_eq!(output("list 4 --block b1"), "2 0 3 1\n");
    assert_refused("8 --queen a1 --queen c3", b"", "a1 and c3 share a diagonal");
    assert_refused("8 --queen i1", b"", "i1 is off the board");
    assert_refused("8 --block a0", b"", "off the board");
}

#[test]
fn files_are_read_as_windows_saves_them() {
    let folder = Folder::new();
    let text = "\u{feff}Titel\r\n.\t♛\t.\t.\r\n.\t.\t.\t♛\r\n♛\t.\t.\t.\r\n.\t.\t♛\t.\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ansi = b"L\xf6sung\r\n0;1;0;0\r\n0;0;0;1\r\n1;0;0;0\r\n0;0;1;0\r\n";
    for bytes in [text.as_bytes(), &utf16, ansi] {
        std::fs::write(folder.path("saved.txt"), bytes).unwrap();
        assert!(folder.expect(0, "check saved.txt").0.starts_with("valid"));
        assert_eq!(folder.expect(0, "list --board saved.txt").0, "1 3 0 2\n");
    }
    folder.assert_fails(2, "check lost.txt saved.txt", "lost.txt: ");
}

#[test]
fn what_cannot_be_checked_gets_one_line_that_names_the_cause() {
    let folder = Folder::new();
    std::fs::write(folder.path("2413"), "").unwrap();
    folder.assert_fails(2, "check 2413", "both a placement and a file");
    assert_refused("check lost.txt", b"", "neither a file nor a placement");
    assert_refused("check run_1_2_3.txt", b"", "neither a file nor a placement");
    assert_refused("check 0 4 1 3", b"", "one-based");
    assert_refused("check", b"", "found no placement");
    assert_refused("check", b"PK\x03\x04\0\0", "not text");
}
