//! `list`, `first` and the conditions of `count`, as users see them.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

const FORMATS: [&str; 7] = [
    "--format vector",
    "--format board",
    "--ascii",
    "--format matrix",
    "--format coords",
    "--format svg",
    "--json",
];

fn command(arguments: &str) -> Command {
    let mut command = crate::common::command(arguments);
    command.current_dir(folder());
    command
}

fn folder() -> PathBuf {
    env!("CARGO_TARGET_TMPDIR").into()
}

struct Run {
    status: i32,
    out: String,
    remarks: String,
}

fn run(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let mut child = command(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, remarks] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Run { status: output.status.code().unwrap(), out, remarks }
}

fn printed(arguments: &str) -> String {
    let Run { status, out, remarks } = run(arguments, "");
    assert_eq!(status, 0, "{arguments}: {remarks}");
    out
}

fn assert_fails(arguments: &str, input: &str, status: i32, cause: &str) {
    let run = run(arguments, input);
    let seen = (run.status, run.out.as_str(), run.remarks.lines().count());
    assert_eq!(seen, (status, "", 1), "{arguments}: {}", run.remarks);
    assert!(run.remarks.contains(cause), "{arguments}: {}", run.remarks);
}

#[test]
fn list_writes_vectors_in_order_and_then_the_total() {
    let Run { out, remarks, .. } = run("list 8", "");
    let lines: Vec<&str> = out.lines().collect();
    assert_eq!((lines.len(), lines[0], lines[91]), (92, "0 4 7 5 2 6 1 3", "7 3 0 2 5 1 6 4"));
    assert_eq!(remarks, "92 solutions\n");
    assert_eq!(run("list 8 --limit 1", "").remarks, "1 solution (stopped at --limit)\n");
    assert_eq!(run("list 8 --quiet", "").remarks, "");
    assert_eq!([printed("list 3"), printed("list 8 --limit 0"), printed("list 0")], ["", "", "\n"]);
}

#[test]
fn each_format_is_as_documented() {
    for (options, expected) in [
        ("--one-based", "2 4 1 3\n"),
        ("--format coords", "[(0,1), (1,3), (2,0), (3,2)]\n"),
        ("--format coords --one-based", "[(1,2), (2,4), (3,1), (4,3)]\n"),
        ("--format matrix", "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n"),
        ("--format board", "Solution 1\n  0 1 2 3\n0 · ♛ · ·\n1 · · · ♛\n2 ♛ · · ·\n3 · · ♛ ·\n"),
        (
            "--ascii --one-based",
            "Solution 1\n  1 2 3 4\n1 . Q . .\n2 . . . Q\n3 Q . . .\n4 . . Q .\n",
        ),
        ("--json", "{\"n\":4,\"solution\":[1,3,0,2]}\n"),
    ] {
        assert_eq!(printed(&format!("list 4 --limit 1 {options}")), expected);
        assert_eq!(printed(&format!("first 4 {options}")), expected);
    }
}

#[test]
fn unique_counts_and_lists_classes() {
    assert_eq!(printed("6..8 --unique"), "6 1\n7 6\n8 12\n");
    let object: Value = serde_json::from_str(&printed("8 --unique --json")).unwrap();
    assert_eq!((&object["count"], &object["all"]), (&json!("12"), &json!("92")));
    let classes = printed("list 8 --unique");
    let of_size = |size| classes.matches(&format!(" # class of {size}\n")).count();
    assert_eq!((classes.lines().count(), of_size(8), of_size(4)), (12, 11, 1));
    let first_of_two = "{\"n\":5,\"solution\":[1,4,2,0,3],\"class_size\":2}\n";
    assert!(printed("list 5 --unique --json").ends_with(first_of_two));
}

#[test]
fn constraints_apply_to_count_list_and_first() {
    assert_eq!(printed("8 --queen 3,1 --queen 4,3"), "2\n");
    assert_eq!(printed("count 8 --queen 4,2 --queen 5,4 --one-based"), "2\n");
    assert_eq!(printed("7..8 --block 0,0"), "7 36\n8 88\n");
    assert_eq!(printed("4 --block 1,2 --by-column --one-based"), "1 0\n2 0\n3 1\n4 0\n");
    assert_eq!(printed("1 --block 0,0 --by-column"), "0 0\n");
    let grid = ".x..\n....\n....\n....\n";
    for (command, expected) in
        [("count", "1\n"), ("4", "1\n"), ("list", "2 0 3 1\n"), ("first 4 --any", "2 0 3 1\n")]
    {
        assert_eq!(run(&format!("{command} --board -"), grid).out, expected);
    }
    assert_fails("first --board - --queen 0,0", grid, 1, "no solution");
    assert_fails("list 5 --board -", grid, 2, "--board has size 4");
    assert_eq!(printed("first 64 --any --queen 63,0").split(' ').next_back(), Some("0\n"));

    let arguments = "9 --queen 0,4 --threads 3 --kernel portable --json";
    let mut object: Value = serde_json::from_str(&printed(arguments)).unwrap();
    assert!(object["seconds"].take().is_f64());
    let expected = json!({
        "n": 9, "count": "54", "method": "backtrack", "kernel": "portable", "threads": 3,
        "seconds": null, "plan": 2, "question": "total", "constrained": true,
    });
    assert_eq!(object, expected);
}

#[test]
fn sizes_on_standard_input_are_read_as_the_other_inputs_are() {
    let utf16 = "\u{feff}4\r\n5\r\n6".encode_utf16();
    let little: Vec<u8> = utf16.clone().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = utf16.flat_map(u16::to_be_bytes).collect();
    for input in [&little[..], &big, b"4,5,6", b"4; 5;6;\n", b"[4, 5, 6]", b"\"4\"\n5.0\n6\n\x1a"] {
        assert_eq!(run("-", input).out, "2\n10\n4\n", "{input:?}");
    }
    assert_fails("-", "1,000", 2, "one number or several");
    assert_fails("-", "4,#N/A,6", 2, "missing value");
    assert_fails("-", "\r\n\r\nx", 2, "line 3");
}

#[test]
fn each_size_is_counted_as_soon_as_its_line_has_come() {
    let mut child = command("-").spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, answer) in [("8\n", "92"), ("4\r", "2"), ("\n5\n", "10")] {
        child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn what_cannot_be_done_gets_one_line_that_names_the_cause() {
    std::fs::File::create(folder().join("huge.txt")).unwrap().set_len(257 << 20).unwrap();
    for (arguments, status, cause) in [
        ("first 2", 1, "no solution"),
        ("first 3 --any", 1, "no solution"),
        ("first 65", 2, "--any"),
        ("first 1..65", 2, "'first 1..65 --any'"),
        ("first 64 --time-limit 50ms", 3, "at the time limit; the search for n = 64 is unfinished"),
        ("first 4..5 --format svg", 2, "not a range"),
        ("first 1000..1001 --any --ascii", 2, "too large to draw"),
        ("first 4 --format b-file --any", 2, "does not go with --any"),
        ("first 4 --format b-file --json", 2, "does not go with --json"),
        ("first 4 --format b-file --block 0,0", 2, "plain boards"),
        ("list 4 --format b-file", 2, "only 'first'"),
        ("list 64 --time-limit 50ms", 3, "unfinished, with 0 solutions"),
        ("list 8 --symmetry half-turn --block 0,0", 2, "symmetries"),
        ("list 8 --symmetry mirror", 2, "half-turn, quarter-turn"),
        ("first 10000001 --any", 2, "too large"),
        ("first 65 --any --block 0,0", 2, "from 0 to 64"),
        ("first 1001 --any --format board", 2, "too large to draw"),
        ("list", 2, "<SIZE>"),
        ("list 65", 2, "too large"),
        ("list -1", 2, "negative"),
        ("list 8 --limit -1", 2, "whole number"),
        ("list 8 --json --format board", 2, "drop --format"),
        ("list 12 --format svg", 2, "--limit"),
        ("list 8 --unique --block 0,0", 2, "symmetries"),
        ("8 --unique --queen 0,0", 2, "symmetries"),
        ("8 --unique --by-column", 2, "--by-column"),
        ("40 --queen 0,0 --method split", 2, "larger ones need backtrack"),
        ("8 --unique --checkpoint q.ckpt --shard 0/2", 2, "give it to merge"),
        ("40 --queen 0,0 --time-limit 50ms", 3, "nothing is saved"),
        ("65 --queen 0,0", 2, "too large"),
        ("8 --queen 0,0 --queen 2,2", 2, "(0,0) and (2,2) share the diagonal"),
        ("8 --queen 1,1 --queen 1,8 --one-based", 2, "(1,1) and (1,8) share row 1"),
        ("8 --queen 8,0", 2, "(8,0) is off the board"),
        ("8 --block -1,0", 2, "off the board"),
        ("8 --queen 0,3 --one-based", 2, "--queen 0,3"),
        ("8 --queen 1,1 --block 1,1", 2, "(1,1) stands on a blocked square"),
        ("8 --queen 3", 2, "such as 3,1"),
        ("8 --board lost.txt", 2, "lost.txt: "),
        ("8 --board huge.txt", 2, "4 MiB"),
    ] {
        assert_fails(arguments, "", status, cause);
    }
    std::fs::remove_file(folder().join("huge.txt")).unwrap();
}

#[test]
fn a_list_without_end_stops_quietly_with_its_reader() {
    let mut child = command("list 24").spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(line.starts_with("0 2 4 1 3 "), "{line}");
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_sheet_that_the_limit_left_empty_does_not_deny_the_solutions() {
    let sheet = printed("list 8 --limit 0 --format svg");
    assert!(sheet.starts_with("<svg") && !sheet.contains("No solution"), "{sheet}");
}

#[test]
fn first_takes_a_range() {
    let Run { status, out, remarks } = run("first 3..5", "");
    assert_eq!((status, out.as_str()), (0, "1 3 0 2\n0 2 4 1 3\n"));
    assert_eq!(remarks, "there is no solution for n = 3\n");
    assert_eq!(printed("first 4..6 --json").lines().count(), 3);
    let boards = [4, 5].map(|n| printed(&format!("first {n} --format matrix")));
    assert_eq!(printed("first 4..5 --format matrix"), boards.join("\n"));
}

#[test]
fn first_writes_the_b_file_of_a141843() {
    let start = "1 1\n2 0\n3 0\n4 0\n5 0\n6 0\n7 2\n8 4\n9 1\n10 3\n";
    assert_eq!(printed("first 0..4 --format b-file"), start);
    assert_eq!(printed("first 5 --format b-file"), "11 1\n12 3\n13 5\n14 2\n15 4\n");
}

#[test]
fn a_list_that_meets_its_time_limit_keeps_what_it_found() {
    let Run { status, out, remarks } = run("list 18 --time-limit 0.3", "");
    let total = format!("with {} solutions\n", out.lines().count());
    assert!(status == 3 && out.ends_with('\n') && remarks.ends_with(&total), "{remarks}");
}

#[test]
fn symmetric_solutions_are_listed_in_every_format() {
    for (source, boards) in [("quarter-turn", 8), ("half-turn", 80), ("half-turn --unique", 22)] {
        for options in FORMATS {
            let listed = printed(&format!("list 12 --symmetry {source} {options}"));
            let Run { status, out, remarks } = run("check", listed);
            assert_eq!((status, out.lines().count()), (0, boards), "{source} {options}: {remarks}");
        }
    }
}
