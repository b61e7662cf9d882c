//! `bench`, `verify` and the manuals, as users see them.

mod common;

use std::fs;

use common::{Folder, assert_refused, command, printed, run};
use queencount::Kernel;
use serde_json::{Value, json};

#[test]
fn every_kernel_does_the_same_fixed_work() {
    for kernel in Kernel::available() {
        let report =
            Folder::new().json(0, &format!("bench --preset quick --threads 2 --kernel {kernel}"));
        // Scores that users have saved rest on this. It changes only with the version of the work.
        assert_eq!(report["signature"], "v1-n12-428033", "{kernel}");
        let rows = report["scores"].as_array().unwrap();
        let names: Value = rows.iter().map(|row| json!([row["load"], row["threads"]])).collect();
        assert_eq!(names, json!([["scalar", 1], ["scalar", 2], ["vector", 1], ["vector", 2]]));
        assert!(
            rows.iter()
                .all(|row| row["score"].as_f64() > Some(0.0) && row["runs"].as_u64() >= Some(5))
        );
    }
}

#[test]
fn a_saved_result_is_compared_only_with_the_same_work() {
    let folder = Folder::new();
    let mut saved = folder.json(0, "bench --preset quick --threads 3");
    saved["scores"].as_array_mut().unwrap().iter_mut().for_each(|row| row["score"] = json!(4.0));
    fs::write(folder.path("saved"), format!("\u{feff}{saved:#}\r\n")).unwrap();
    let report = folder.json(0, "bench --preset quick --threads 2 --compare saved");
    for row in report["scores"].as_array().unwrap() {
        let ratio = row["to_saved"].as_f64().unwrap() / row["score"].as_f64().unwrap();
        assert!((ratio - 0.25).abs() < 1e-9, "{row}");
    }
    folder.assert_fails(2, "bench --compare saved", "other work, v1-n12-");
    fs::write(folder.path("other"), "{}").unwrap();
    folder.assert_fails(2, "bench --compare other", "other is no result of bench --json");
}

#[test]
fn scaling_gives_a_table_and_a_plot() {
    let folder = Folder::new();
    let (table, _) = folder.expect(0, "bench --preset quick --threads 5 --scaling --plot p.svg");
    let rows = table.lines().filter_map(|line| line.strip_prefix("vector"));
    let threads: Vec<&str> = rows.map(|row| row.split_whitespace().next().unwrap()).collect();
    assert_eq!(threads, ["1", "2", "4", "5"]);
    assert_eq!(fs::read_to_string(folder.path("p.svg")).unwrap().matches("<circle").count(), 16);
    folder.assert_fails(1, "bench --scaling --plot no/folder", "cannot write no/folder");
}

#[test]
fn a_stress_test_checks_both_loads_on_each_thread() {
    let report = Folder::new().json(0, "bench --stress 1ms --preset quick --threads 3");
    assert!(report["counts"].as_str().unwrap().parse::<u64>().unwrap() >= 6, "{report}");
    assert_refused("bench --stress 0", b"", "above zero");
}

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
