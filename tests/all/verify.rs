//! `verify`, as users see it.

use std::fs;
use std::io::Write;

use crate::common::{Folder, assert_refused, command, printed, run};
use serde_json::{Value, json};

#[test]
fn verify_computes_by_both_methods_and_the_unique_count() {
    let row: Value = serde_json::from_str(&printed("verify 10 --json", b"")).unwrap();
    let expected = json!({
        "n": 10, "split": "724", "backtrack": "724", "published": "724",
        "unique": "92", "published_unique": "92", "source": "OEIS A000170", "passed": true,
    });
    assert_eq!(row, expected);
    let table = printed("verify 0..12", b"");
    assert_eq!(table.lines().filter(|line| line.ends_with("  ok")).count(), 13, "{table}");
}

#[test]
fn a_b_file_is_read_as_downloaded_or_saved() {
    for file in [
        "# A000170, cf. A002562\n0 1\n4 2\n8 92\n",
        "\u{feff}# b-file\r\n\r\n0\t1\r\n 4  2 \r\n8 92 # the classic",
        "0,1\n\"4\";\"2\"\n8.0\t92.0\n",
        "# A002562 (b-file synthesized from sequence entry)\r1 1\r4 1\r8 12\r",
    ] {
        let (status, _, errors) = run("verify --against -", file.as_bytes());
        assert!(status == 0 && errors.contains("3 terms against counts"), "{file:?}: {errors}");
    }
    assert_eq!(run("verify --against - --unique", b"8 12").0, 0);
}

#[test]
fn each_line_of_a_b_file_that_differs_is_named() {
    let file = b"4 2\n5 11\n\n20 39029188885\n29 1\n40 1\n";
    let (status, out, errors) = run("verify 0..6 --against -", file);
    let named: Vec<&str> =
        out.lines().filter_map(|it| it.strip_prefix("standard input, ")).collect();
    let expected = [
        "line 2: n = 5 has 11, not 10 (computed)",
        "line 4: n = 20 has 39029188885, not 39029188884 (OEIS A000170)",
        "line 5: n = 29 has 1, not 28898919943828158328 (pnqueens, 2026; unconfirmed)",
    ];
    assert_eq!((status, named), (1, expected.to_vec()));
    assert!(errors.contains("1 unchecked") && errors.contains("that differ: 2"), "{errors}");
    assert_refused(
        "verify --against -",
        b"4 2\n12 14,200\n",
        "line 2: expected a size and a count",
    );
    assert_refused(
        "verify --against -",
        b"20 3.90E+10\n",
        "line 1: the count is not a whole number",
    );
    assert_refused("verify --against -", b"# nothing\n", "holds no term");
}

/// The first ten terms of A059963, which are the rows n = 1 to 4.
const TRIANGLE: &str = "1 1\n2 0\n3 0\n4 0\n5 0\n6 0\n7 0\n8 1\n9 1\n10 0\n";

#[test]
fn each_sequence_is_computed_and_falls_back_to_its_published_values() {
    for (sequence, terms, summary) in [
        ("A032522", "1 1\n7 8\n32 181254386312\n33 5\n", "2 terms against counts, 1 against"),
        ("A033148", "0 1\n5 2\n53 652044443648\n64 5\n", "2 terms against counts, 1 against"),
        ("A260318", "1 1\n5 1\n61 145913049251840\n64 5\n", "2 terms against counts, 1 against"),
        ("A260319", "1 0\n7 2\n26 28929567\n27 5\n", "2 terms against counts, 1 against"),
        ("A260320", "1 0\n7 4\n25 275986675209470\n27 5\n", "2 terms against counts, 1 against"),
        ("A059963", "8 1\n23 7\n78 500\n79 5\n", "2 terms against counts, 1 against"),
    ] {
        let file = format!("# {sequence}\n{terms}");
        let (status, _, errors) = run("verify 0..7 --against -", file.as_bytes());
        let summary = format!("as {sequence}: {summary} published values, 1 unchecked");
        assert!(status == 0 && errors.contains(&summary), "{errors}");
        let table = printed(&format!("verify 1..12 --sequence {sequence}"), b"");
        assert_eq!(table.lines().filter(|line| line.ends_with("  ok")).count(), 12, "{table}");
    }
    assert!(printed("verify 13 --sequence a059963", b"").ends_with("ok, by its sum alone\n"));
}

#[test]
fn a_wrong_term_of_the_triangle_is_named_by_its_row_and_column() {
    let file = TRIANGLE.replace("9 1", "9 2");
    let (status, out, _) = run("verify 4 --against - --sequence A059963 --json", file.as_bytes());
    let objects: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let row = json!({
        "n": 4, "sequence": "A059963", "count": "2", "published": "2", "source": "OEIS A000170",
        "by_column": ["0", "1", "1", "0"], "published_by_column": ["0", "1", "1", "0"],
        "passed": true,
    });
    let line =
        json!({"line": 9, "n": 4, "k": 3, "value": "2", "expected": "1", "source": "computed"});
    assert_eq!((status, objects), (1, vec![row, line]));
    assert_refused("verify --against - --sequence A059963", b"0 1\n", "start at 1");
}

#[test]
fn the_sequence_comes_from_the_option_or_the_name_or_a_comment() {
    let folder = Folder::new();
    for (name, comment, option, status, expected) in [
        ("b059963.txt", "", "", 0, "as A059963"),
        ("B059963(1).TXT", "# Its rows add up to A000170.", "", 0, "as A059963"),
        ("oeis059963.txt", "", "", 0, "as A059963"),
        ("terms.txt", "# From https://oeis.org/A059963, cf. A007705", "", 0, "as A059963"),
        ("b007705.txt", "# A000170", " --sequence A059963", 0, "as A059963"),
        ("b007705.txt", "", "", 2, "'A007705' is not a known sequence"),
        ("terms.txt", "# A141843, cf. A000170", "", 2, "'A141843' is not a known sequence"),
        ("b000170.txt", "# A059963", "", 2, "its name says A000170, but a comment says A059963"),
        ("terms.txt", "", " --sequence A7", 2, "'A7' is not a known sequence"),
        ("20260301.txt", "", "", 1, "it was taken for A000170, so use --sequence"),
    ] {
        fs::write(folder.path(name), format!("{comment}\n{TRIANGLE}")).unwrap();
        let (_, errors) = folder.expect(status, &format!("verify --against {name}{option}"));
        assert!(errors.contains(expected), "{name}, {comment}: {errors}");
    }
}

#[test]
fn a_b_file_of_which_no_term_was_checked_fails() {
    let (status, _, errors) = run("verify 4 --against - --quiet", b"30 1\n40 1\n");
    assert!(status == 1 && errors.contains("no term of standard input was checked"), "{errors}");
}

#[test]
fn a_closed_pipe_leaves_the_verdict_as_it_is() {
    for (file, status) in [("4 2\n5 10\n6 4\n", 0), ("4 2\n5 10\n6 5\n", 1)] {
        for arguments in ["verify --against -", "verify --against - --json"] {
            let mut child = command(arguments).spawn().unwrap();
            // The command prints nothing until it has read its input.
            drop(child.stdout.take());
            child.stdin.take().unwrap().write_all(file.as_bytes()).unwrap();
            assert_eq!(child.wait().unwrap().code(), Some(status), "{arguments}: {file}");
        }
    }
}

#[test]
fn indices_that_do_not_rise_by_one_are_named() {
    let check = "verify --against - --quiet";
    for (file, warning) in [
        ("4 2\n6 4\n8 92\n", "line 2: the indices skip from 4 to 6"),
        ("4 2\n5 10\n5 10\n", "line 3: index 5 repeats"),
        ("5 10\n4 2\n", "line 2: the indices go back from 5 to 4"),
    ] {
        let (status, _, errors) = run(check, file.as_bytes());
        assert!(status == 0 && errors.contains(warning), "{errors}");
    }
    printed(check, b"4 2\n5 10\n6 4\n");
    assert_refused(check, b"4 2\n40 1\n40 2\n", "line 3: index 40 has another value on line 2");
}

#[test]
fn a_git_lfs_pointer_is_named_as_such() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 402\n";
    assert_refused("verify --against -", pointer, "is a Git LFS pointer");
}

#[test]
fn each_sequence_goes_as_far_as_its_question() {
    assert!(printed("verify 41 --sequence A260318", b"").ends_with(" 50746368  ok\n"));
    assert_refused("verify 33 --sequence A260320", b"", "from 0 to 32");
    assert_refused("verify 30..33 --sequence A033148 --method backtrack", b"", "from 0 to 32");
}
