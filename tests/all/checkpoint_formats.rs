//! Files of every format and of every kind of count. The fixtures stand for users' files, so they
//! must never be made again: each must open whole, and its records must keep their meaning.

use std::fs;

use crate::common::Folder;
use crate::common::checkpoints::fixture;
use serde_json::json;

/// Each fixture of format 2 is shard 0/2 of a count: its name, what it counts, and by which plan.
const HALVES: [(&str, &str, &str); 13] = [
    ("v2-plain.ckpt", "12", "--method split --plan 1"),
    ("v2-plan-3.ckpt", "12", "--method split --plan 3"),
    ("v2-constrained.ckpt", "10 --queen 3,5 --block 0,0", "--method split --plan 2"),
    ("v2-constrained-backtrack.ckpt", "10 --block 9,2", "--method backtrack --plan 2"),
    ("v2-by-column.ckpt", "8 --by-column", "--method split --plan 2"),
    ("v2-by-column-backtrack.ckpt", "8 --by-column", "--method backtrack --plan 1"),
    ("v2-by-square.ckpt", "7 --by-square --block 1,2", "--method split --plan 2"),
    ("v2-half-turn.ckpt", "10 --symmetry half-turn", "--method backtrack --plan 2"),
    ("v2-plan-4-half-turn.ckpt", "18 --symmetry half-turn", "--method split --plan 4"),
    ("v2-plan-4-quarter-turn.ckpt", "28 --symmetry quarter-turn", "--method split --plan 4"),
    ("v2-plan-5.ckpt", "28 --symmetry quarter-turn", "--method split --plan 5"),
    ("v2-plan-6.ckpt", "18 --symmetry half-turn", "--method split --plan 6"),
    ("v2-by-class.ckpt", "9 --by-class", "--method split --plan 1"),
];

/// What a count prints without any checkpoint, by a plan that few fixtures have.
fn answer(folder: &Folder, problem: &str) -> String {
    folder.expect(0, &format!("{problem} --method backtrack --plan 2")).0
}

#[test]
fn a_half_finished_count_of_any_kind_is_audited_merged_and_resumed() {
    for (name, problem, plan) in HALVES {
        let folder = Folder::new();
        folder.copy(fixture(name), "q");
        let (text, expected) = (folder.text("q"), answer(&folder, problem));
        assert!(text.starts_with("queencount checkpoint 2 "), "{name}");
        let audit = folder.json(0, "audit q --all --checkpoint again");
        assert_eq!(audit["checked"], folder.records("q").len().to_string(), "{name}");
        folder.expect(0, &format!("{problem} --shard 0/2 --checkpoint q"));
        assert_eq!(folder.text("q"), text, "{name}: the shard has changed");

        folder.expect(0, &format!("{problem} {plan} --shard 1/2 --checkpoint other"));
        assert_eq!(folder.expect(0, "merge q other again").0, expected, "{name}");
        let resumed = folder.expect(0, &format!("{problem} --checkpoint q --time-limit 1h"));
        assert_eq!(resumed.0, expected, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn the_suggested_commands_name_the_board_the_question_and_the_plan() {
    for (name, problem, plan) in HALVES {
        for numbering in ["", " --one-based"] {
            let folder = Folder::new();
            folder.copy(fixture(name), "q");
            let advice = folder.expect(3, &format!("merge q{numbering}")).1;
            let (method, version) = plan.split_at(plan.find("--plan").unwrap());
            assert!(advice.contains(method) && advice.contains(version), "{advice}");
            assert_eq!(folder.follow_advice(&advice), 1);
            assert_eq!(folder.expect(0, "merge q*").0, answer(&folder, problem), "{name}");
        }
    }
}

#[test]
fn merge_shows_an_answer_as_count_does() {
    for (problem, options) in [
        ("8 --by-column", "--one-based"),
        ("6 --by-square", "--format svg --one-based"),
        ("12 --symmetry quarter-turn", "--quiet"),
    ] {
        let folder = Folder::new();
        let counted = folder.expect(0, &format!("{problem} {options} --checkpoint q")).0;
        assert_eq!(folder.expect(0, &format!("merge q {options}")).0, counted);
        let [count, merge] = [problem, "merge q"].map(|command| folder.json(0, command));
        for field in ["n", "question", "count", "by_column", "by_square"] {
            assert_eq!(merge.get(field), count.get(field), "{problem}: {field}");
        }
    }
}

#[test]
fn a_time_limit_stops_and_saves_every_kind_of_count() {
    for problem in [
        "24 --queen 3,5",
        "24 --by-column",
        "22 --by-square",
        "32 --symmetry half-turn",
        "24 --by-class",
    ] {
        let folder = Folder::new();
        folder.assert_fails(3, &format!("{problem} --checkpoint q --time-limit 100ms"), "q holds");
        folder.assert_fails(3, "merge q", &format!("queencount {problem} --method"));
    }
}

#[test]
fn files_of_different_boards_questions_or_plans_never_merge() {
    let folder = Folder::new();
    let mut files = 0..;
    for (first, second, cause) in [
        ("8 --queen 0,1", "8 --queen 0,2", "another board"),
        ("8 --block 0,1", "8 --block 1,0", "another board"),
        ("8 --block 0,1 --method split", "8 --plan 2", "not of n = 8 with 1 blocked square"),
        ("8 --by-column --method split", "8 --plan 2", "not of n = 8 (by-column)"),
        ("8 --symmetry half-turn", "8 --symmetry quarter-turn", "(quarter-turn)"),
        ("8 --plan 1", "8 --plan 2", "it follows plan 2, not plan 1"),
        ("8", "8 --method backtrack", "by backtrack, not of n = 8 by split"),
    ] {
        let [a, b] = [first, second].map(|count| {
            let file = format!("q{}", files.next().unwrap());
            folder.expect(0, &format!("{count} --checkpoint {file}"));
            file
        });
        folder.assert_fails(2, &format!("merge {a} {b}"), cause);
        folder.assert_fails(2, &format!("audit {a} {b}"), cause);
        fs::write(folder.path("joined"), folder.text(&a) + &folder.text(&b)).unwrap();
        folder.assert_fails(2, "merge joined", cause);
    }
    folder.assert_fails(2, "merge q0 --unique", "needs a plain board");
    assert_eq!(folder.expect(0, "merge q8 --unique").0, "1\n");
}

#[test]
fn format_2_needs_no_lines_but_its_header_and_records() {
    let folder = Folder::new();
    folder.copy(fixture("v2-by-column.ckpt"), "full");
    let bare = folder.records("full").into_iter().map(|it| it.split('/').next().unwrap().into());
    folder.forge("q", &folder.without_checksums("full").0, bare);
    folder.copy("q", "copy");
    folder.expect(0, "audit q --all");
    let expected = answer(&folder, "8 --by-column");
    assert_eq!(folder.expect(0, "8 --by-column --checkpoint q").0, expected);
    assert_eq!(folder.json(0, "merge q copy")["confirmations"], "0");
}

#[test]
fn files_of_format_1_open_whole() {
    for (name, shard) in [
        ("v1-split-15.ckpt", "15 --shard 1/2"),
        ("v1-split-20.ckpt", "20 --shard 7/150"),
        ("v1-split-22.ckpt", "22 --shard 7/5000"),
        ("v1-split-23.ckpt", "23 --shard 7/9000"),
        ("v1-backtrack-15.ckpt", "15 --method backtrack --shard 7/100"),
    ] {
        let folder = Folder::new();
        folder.copy(fixture(name), "q");
        let (text, records) = (folder.text("q"), folder.records("q").len().to_string());
        assert_eq!(folder.json(0, "audit q --all")["checked"], records, "{name}");
        folder.expect(0, &format!("{shard} --checkpoint q"));
        assert_eq!(folder.text("q"), text, "{name}: the shard has changed");
    }
}

#[test]
fn a_file_of_format_1_is_migrated_whole_when_it_is_resumed() {
    let folder = Folder::new();
    folder.copy(fixture("v1-split-15.ckpt"), "old");
    folder.expect(0, "15 --plan 1 --shard 0/2 --checkpoint new");
    assert_eq!(folder.expect(0, "merge old new").0, "2279184\n");

    folder.copy("old", "resumed");
    let permissions = || fs::metadata(folder.path("resumed")).unwrap().permissions();
    let before = permissions();
    assert_eq!(folder.expect(0, "15 --checkpoint resumed").0, "2279184\n");
    let (header, lines) = folder.without_checksums("resumed");
    assert!(header.starts_with("queencount checkpoint 2 n=15 question=total method=split plan=1 "));
    assert!(folder.without_checksums("old").1.iter().all(|line| lines.contains(line)));
    assert_eq!((folder.records("resumed").len(), permissions()), (110, before));
    // The old records are copies, and confirm nothing.
    assert_eq!(folder.json(0, "merge old resumed new")["confirmations"], "55");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn a_migration_that_fails_leaves_the_file_as_it_was() {
    let folder = Folder::new();
    folder.copy(fixture("v1-split-15.ckpt"), "q");
    let text = folder.text("q");
    let limited = folder.start_shell("ulimit -f 1 && queencount 15 --checkpoint q");
    assert!(crate::common::ended(1, limited).1.contains("cannot save to q"));
    assert_eq!((folder.text("q"), fs::read_dir(&folder.0).unwrap().count()), (text, 1));
}

#[test]
fn a_file_of_format_1_by_backtracking_also_gives_the_columns() {
    let folder = Folder::new();
    folder.copy(fixture("v1-backtrack-15.ckpt"), "old");
    folder.expect(0, "15 --by-column --skip old --checkpoint new");
    let columns = folder.expect(0, "merge old new").0;
    // OEIS A059963
    assert!(columns.starts_with("0 69516\n1 98156\n"), "{columns}");
    assert_eq!(folder.expect(0, "merge new old --output all").0, columns);
    assert_eq!(folder.json(0, "merge all")["question"], json!("by-column"));
    assert_eq!(folder.expect(0, "15 --by-column --checkpoint old").0, columns);
    assert_eq!(folder.expect(0, "merge old").0, "2279184\n");
}
