//! `verify` and the manuals, as users see them.

mod common;

use common::{assert_refused, command, printed, run};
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
    assert_refused("verify --against -", b"4 2\n5,10\n", "line 2: expected a size and a count");
    assert_refused(
        "verify --against -",
        b"20 3.90E+10\n",
        "line 1: the count is not a whole number",
    );
    assert_refused("verify --against -", b"# nothing\n", "holds no term");
}

#[test]
fn the_manuals_cover_the_options_of_each_command() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(printed(&format!("completions {shell}"), b"").contains("time-limit"), "{shell}");
    }
    let page = printed("man", b"");
    assert!(page.contains(".TH queencount 1") && page.contains(r"\-\-against"), "{page}");
}

#[test]
fn colour_follows_no_color() {
    let has_colour = |no_color| {
        let mut help = command("--help");
        help.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        help.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!([has_colour(""), has_colour("1")], [true, false]);
}
