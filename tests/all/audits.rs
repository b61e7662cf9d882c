//! Audits, from a sample to a long audit in shards, and the repair of what they find.

use std::fs;

use crate::common::Folder;
use crate::common::checkpoints::fixture;
use queencount::Kernel;
use serde_json::{Value, json};

fn blocks_in(list: &Value) -> Vec<u64> {
    list.as_array().unwrap().iter().map(|it| it.as_str().unwrap().parse().unwrap()).collect()
}

#[test]
fn an_audit_of_all_catches_altered_subtotals_that_cancel_out() {
    for method in ["split", "backtrack"] {
        let folder = Folder::new();
        folder.expect(0, &format!("12 --method {method} --checkpoint good"));
        let passed = folder.expect(0, "audit good --all").0;
        assert!(passed.starts_with("passed: ") && passed.contains(" 100% "), "{passed}");
        folder.alter("good", "bad", &[(5, 2), (9, -2)]);
        assert_eq!(folder.expect(0, "merge bad").0, "14200\n");
        let failed = folder.expect(1, "audit bad --all").0;
        let starts: Vec<&str> =
            failed.lines().map(|line| line.split_once(':').unwrap().0).collect();
        assert_eq!(starts, ["block 5 differs", "block 9 differs", "FAILED"]);
    }
}

#[test]
fn an_audit_samples_by_its_seed_with_another_kernel() {
    let folder = Folder::new();
    let kernels = Kernel::available();
    folder.expect(0, "12 --method backtrack --checkpoint good");
    let audit = folder.json(0, "audit good --sample 11");
    let (other, same) = kernels.get(1).map_or((kernels[0], "11"), |&other| (other, "0"));
    assert_eq!(audit["kernels"], json!([other.to_string()]));
    assert_eq!((&audit["by_same_kernel"], &audit["share"]), (&json!(same), &json!(0.2)));

    folder.alter("good", "bad", &(0..55).map(|block| (block, 2)).collect::<Vec<_>>());
    let sample =
        |seed| folder.json(1, &format!("audit bad --sample 5 --seed {seed}"))["mismatches"].take();
    assert_eq!(sample(1).as_array().unwrap().len(), 5);
    assert!(sample(1) == sample(1) && sample(1) != sample(2));
}

#[test]
fn a_number_as_seed_picks_what_it_always_has_and_any_text_will_do() {
    let folder = Folder::new();
    folder.copy(fixture("v1-split-15.ckpt"), "q");
    let sample = |seed: &str| {
        let audit = folder.json(0, &format!("audit q --sample 5 --seed {seed}"));
        assert_eq!(audit["seed"], seed);
        blocks_in(&audit["checked_blocks"])
    };
    // Published audits rest on this choice.
    assert_eq!(sample("71"), [36, 69, 74, 103, 105]);
    // This is the number that the first 16 digits of the SHA-256 of "abc" spell.
    assert_eq!(sample("abc"), sample(&0xba78_16bf_8f01_cfea_u64.to_string()));
    assert!(sample("abc") != sample("abd") && sample("-5") != sample("18446744073709551616"));
}

#[test]
fn the_shards_of_an_audit_recompute_the_count_once_and_confirm_it() {
    let folder = Folder::new();
    folder.expect(0, "12 --method backtrack --checkpoint q");
    let mut checked = Vec::new();
    for (shard, file) in [("0-1/3", "again-0"), ("2/3", "again-1")] {
        let audit = folder.json(0, &format!("audit q --all --shard {shard} --checkpoint {file}"));
        assert_eq!((&audit["outcome"], &audit["shard"]), (&json!("passed"), &json!(shard)));
        assert_eq!(blocks_in(&audit["checked_blocks"]), Vec::from_iter(folder.blocks(file)));
        checked.extend(blocks_in(&audit["checked_blocks"]));
    }
    checked.sort_unstable();
    assert_eq!(checked, Vec::from_iter(0..55));
    assert_eq!(folder.expect(0, "merge again-*").0, "14200\n");
    assert_eq!(folder.json(0, "merge q again-*")["confirmations"], "55");
}

#[test]
fn a_resumed_audit_computes_only_the_rest_and_remembers_what_differed() {
    let folder = Folder::new();
    folder.expect(0, "12 --method backtrack --checkpoint good");
    folder.expect(0, "audit good --all --checkpoint whole");
    folder.shorten("whole", "again", 20);
    folder.assert_fails(3, "merge again", "--skip again");
    let saved = *folder.blocks("again").first().unwrap();
    folder.alter("good", "a-bad", &[(saved, 2)]);
    // The pattern takes in the audit's own checkpoint.
    let audit = folder.json(1, "audit a* --all --checkpoint again");
    assert_eq!((&audit["checked"], &audit["resumed"]), (&json!("55"), &json!("20")));
    assert_eq!(audit["mismatches"][0]["block"], saved.to_string());
    assert_eq!((folder.records("again").len(), audit["files"].as_array().unwrap().len()), (55, 1));
}

#[test]
fn copied_records_never_pass_for_recomputed_ones() {
    let folder = Folder::new();
    folder.expect(0, "12 --method backtrack --checkpoint good");
    folder.alter("good", "bad", &[(5, 2), (9, -2)]);
    folder.copy("bad", "copy");
    folder.expect(0, "merge bad --output gathered");
    folder.expect(0, "audit good --all --checkpoint audited");
    folder.alter("audited", "bad-audit", &[(5, 2), (9, -2)]);
    folder.copy("bad-audit", "copy-of-audit");
    folder.copy(fixture("v1-split-15.ckpt"), "old");
    folder.copy("old", "old-copy");
    for (files, cause) in [
        ("bad --checkpoint copy", "records that no audit has recomputed"),
        ("bad --checkpoint gathered", "records that no audit has recomputed"),
        ("bad --checkpoint ./bad", "is the file to be audited"),
        ("bad-audit --checkpoint copy-of-audit", "copies of the records"),
        ("old --checkpoint old-copy", "records that no audit has recomputed"),
        ("bad --checkpoint old", "it is a count of n = 15"),
    ] {
        folder.assert_fails(2, &format!("audit --all {files}"), cause);
    }
    assert_eq!(folder.text("copy"), folder.text("bad"));
    assert_eq!(folder.text("old-copy"), folder.text("old"));
}

/// A count of 32 in which each block has a record. No audit gets far with it.
fn forge_endless(folder: &Folder) {
    folder.expect(3, "32 --method backtrack --checkpoint q --time-limit 1ms");
    let header = folder.without_checksums("q").0;
    folder.forge("q", &header, (0..2000).map(|block| format!("{} 0 gpu", block * 1_000_003_u64)));
}

#[test]
fn a_stopped_audit_says_what_it_checked_and_exits_with_3() {
    let folder = Folder::new();
    forge_endless(&folder);
    let audit = folder.json(3, "audit q --all --checkpoint again --time-limit 300ms");
    assert_eq!((&audit["outcome"], &audit["passed"]), (&json!("stopped"), &json!(false)));
    let checked = blocks_in(&audit["checked_blocks"]);
    assert_eq!(checked, Vec::from_iter(folder.blocks("again")));
    assert_eq!(audit["unchecked"], (2000 - checked.len()).to_string());

    let (out, errors) = folder.expect(3, "audit q --all --time-limit 200ms");
    assert!(out.contains(": recomputed ") && !out.contains("passed"), "{out}");
    assert!(errors.contains("nothing is saved"), "{errors}");
}

#[cfg(unix)]
#[test]
fn a_signal_stops_an_audit_in_the_same_way() {
    let folder = Folder::new();
    forge_endless(&folder);
    let mut child = folder.start("audit q --all --checkpoint again --json");
    while folder.text("again").is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    crate::common::ended(0, folder.start_shell(&format!("kill -TERM {}", child.id())));
    let (out, errors) = crate::common::ended(3, child);
    assert!(
        out.starts_with(r#"{"outcome":"stopped""#) && errors.contains("by a signal"),
        "{errors}"
    );
}

#[test]
fn merge_names_every_conflict_and_audit_says_which_file_is_wrong() {
    let folder = Folder::new();
    folder.expect(0, "12 --method backtrack --checkpoint good");
    folder.alter("good", "a", &[(3, 8), (40, 2)]);
    folder.alter("good", "-b;'", &[(17, 4), (40, 6)]);
    let errors = folder.expect(1, "merge a ./-b;'").1;
    for block in [3, 17, 40] {
        assert!(errors.contains(&format!("conflict in block {block}: a has ")), "{errors}");
    }
    let merged = folder.json(1, "merge a ./-b;'");
    assert_eq!((&merged["outcome"], merged.get("count")), (&json!("conflict"), None));
    assert_eq!(merged["conflicts"][2]["records"][1]["file"], "./-b;'");

    let audit = folder.json(1, "audit a ./-b;'");
    assert_eq!(blocks_in(&audit["checked_blocks"]), [3, 17, 40]);
    let wrong = audit["mismatches"].as_array().unwrap().iter().map(|it| it["file"].clone());
    assert_eq!(wrong.collect::<Vec<_>>(), ["a", "./-b;'", "a", "./-b;'"]);
    // No part of an audit passes while the files disagree.
    folder.expect(1, "audit a ./-b;' --all --shard 1/55");

    #[cfg(unix)]
    {
        assert_eq!(folder.follow_advice_to(1, &folder.expect(1, "audit a ./-b;'").1), 1);
        assert_eq!(folder.expect(0, "12 --checkpoint repaired-12.ckpt").0, "14200\n");
    }
}

/// Copies a checkpoint of the count with 55 blocks, with every other block wrong.
fn spoil(folder: &Folder, from: &str, to: &str) {
    folder.alter(from, to, &(0..55).step_by(2).map(|block| (block, 2)).collect::<Vec<_>>());
}

#[test]
fn a_repair_drops_the_whole_run_of_a_wrong_record_but_for_what_is_confirmed() {
    // No value is published for this board, so only the audit stands between it and a wrong total.
    let (folder, count) = (Folder::new(), "12 --block 1,2 --method split");
    let total = folder.expect(0, count).0;
    folder.expect(0, &format!("{count} --shard 0/2 --checkpoint sound"));
    folder.expect(0, &format!("{count} --shard 1/2 --checkpoint other"));
    let suspects = Vec::from_iter(folder.blocks("other"));
    let changes: Vec<_> = suspects[1..].iter().map(|&block| (block, 2)).collect();
    folder.alter("other", "faulty", &changes);
    // One file holds both runs, and a second has some of the faulty run's records.
    folder.expect(0, "merge sound faulty --output both");
    folder.shorten("faulty", "copy", 3);
    let before = folder.text("both");

    let audit = folder.json(1, "audit both copy --sample 8 --seed 1 --repair mended");
    assert!(audit["mismatches"].as_array().unwrap().len() < changes.len());
    let mut kept = folder.blocks("sound");
    kept.extend(blocks_in(&audit["checked_blocks"]).into_iter().filter(|&it| it == suspects[0]));
    assert_eq!((folder.blocks("mended"), folder.text("both")), (kept, before));
    assert_eq!(folder.expect(0, &format!("{count} --checkpoint mended")).0, total);

    folder.expect(1, "audit both --all --repair by-all");
    assert!(folder.blocks("by-all").contains(&suspects[0]));
    assert_eq!(folder.blocks("by-all").len(), folder.blocks("sound").len() + 1);
    folder.expect(0, "audit sound --repair same");
    assert_eq!(folder.blocks("same"), folder.blocks("sound"));
}

#[test]
fn records_that_name_no_run_stand_or_fall_with_their_file() {
    let folder = Folder::new();
    for (shard, file) in [("0/2", "a"), ("1/2", "b")] {
        folder.expect(0, &format!("12 --method backtrack --shard {shard} --checkpoint {file}"));
        let bare = folder.records(file).into_iter().map(|it| it.split('/').next().unwrap().into());
        folder.forge(file, &folder.without_checksums(file).0, bare.collect::<Vec<String>>());
    }
    spoil(&folder, "b", "bad");
    folder.shorten("bad", "copy", 5);
    let audit = folder.json(1, "audit a bad copy --sample 12 --seed 1 --repair mended");
    let checked = blocks_in(&audit["checked_blocks"]).into_iter();
    let mut kept = folder.blocks("a");
    kept.extend(checked.filter(|block| block % 2 == 1));
    assert_eq!(folder.blocks("mended"), kept);
    assert_eq!(folder.expect(0, "12 --checkpoint mended").0, "14200\n");
}

#[test]
fn a_repair_does_not_overlook_a_short_run() {
    let folder = Folder::new();
    for shard in ["0/55", "1/55", "0/1"] {
        folder.expect(0, &format!("12 --method backtrack --shard {shard} --checkpoint good"));
    }
    folder.alter("good", "bad", &(0..55).map(|block| (block, 2)).collect::<Vec<_>>());
    folder.expect(1, "audit bad --sample 2 --seed 1 --repair mended");
    assert_eq!(folder.records("mended").len(), 0);
}

#[test]
fn nothing_is_repaired_while_the_wrong_record_is_not_found() {
    let folder = Folder::new();
    folder.expect(0, "12 --method backtrack --checkpoint good");
    folder.alter("good", "bad", &[(5, 2)]);
    let errors = folder.expect(1, "audit bad --sample 1 --seed 1 --repair mended").1;
    assert!(errors.contains("nothing was repaired") && errors.contains("is published"), "{errors}");
    assert!(!folder.path("mended").exists());
}

#[cfg(unix)]
#[test]
fn the_advice_of_a_sampled_audit_finds_the_same_records_again() {
    let folder = Folder::new();
    folder.expect(0, "12 --method backtrack --checkpoint good");
    spoil(&folder, "good", "bad");
    let (out, advice) = folder.expect(1, "-q audit bad --sample 30");
    let seed = out.split("seed ").nth(1).unwrap().split(';').next().unwrap();
    assert!(advice.contains(&format!("audit --seed {seed} --repair repaired-12.ckpt bad")));
    assert_eq!(folder.follow_advice_to(1, &advice), 1);
    assert_eq!(folder.expect(0, "12 --checkpoint repaired-12.ckpt").0, "14200\n");
}

#[test]
fn each_audit_draws_a_fresh_seed_and_a_resumed_one_keeps_its_own() {
    let folder = Folder::new();
    folder.expect(0, "12 --method backtrack --checkpoint q");
    let audit = |options: &str| {
        let mut report = folder.json(0, &format!("audit q --sample 20{options}"));
        (report["seed"].take(), report["checked_blocks"].take(), report["resumed"].take())
    };
    let (first, second) = (audit(" --checkpoint whole"), audit(""));
    assert!(first.0 != second.0 && first.1 != second.1);
    assert_eq!(audit(&format!(" --seed {}", second.0.as_str().unwrap())), second);
    folder.shorten("whole", "stopped", 7);
    assert_eq!(audit(" --checkpoint stopped"), (first.0, first.1, json!("7")));
}

#[test]
fn an_audit_says_whether_the_shards_of_its_files_are_complete() {
    let folder = Folder::new();
    folder.expect(0, "12 --method backtrack --shard 0-1/5 --checkpoint whole");
    folder.shorten("whole", "cut", 20);
    assert!(folder.expect(0, "audit whole").0.ends_with("; shard 0-1/5 is complete\n"));
    let said = "; shard 0-1/5 is incomplete, with 2 blocks missing\n";
    assert!(folder.expect(0, "audit cut").0.ends_with(said));
    let shards = json!([{"shard": "0-1/5", "missing": "2", "complete": false}]);
    assert_eq!(folder.json(0, "audit cut")["shards"], shards);
}

#[test]
fn records_that_differ_only_in_their_columns_are_in_conflict() {
    let folder = Folder::new();
    folder.expect(0, "8 --by-column --method split --checkpoint good");
    let (header, _) = folder.without_checksums("good");
    let records = folder.records("good");
    let mut words = records.iter().map(|record| record.split([' ', ':']).collect::<Vec<_>>());
    let words = words.find(|words| words[1] != "0" && !words[2].starts_with(words[1])).unwrap();
    let (block, total) = (words[0], words[1]);
    folder.forge("bad", &header, [format!("{block} {total}:{total},0,0,0,0,0,0,0 avx2")]);
    folder.assert_fails(1, "merge good bad", &format!("conflict in block {block}, column 0"));
    let wrong = folder.json(1, "audit good bad")["mismatches"].take();
    assert_eq!((&wrong[0]["file"], &wrong[0]["column"]), (&json!("bad"), &json!(0)));
}

#[test]
fn an_audit_at_full_speed_is_offered_and_says_what_it_proves() {
    let (folder, kernels) = (Folder::new(), Kernel::available());
    folder.expect(0, "10 --checkpoint q");
    let offer = format!("`--kernel {}` audits at full speed", kernels[0]);
    assert_eq!(folder.expect(0, "audit q").1.contains(&offer), kernels.len() > 1);
    let (out, errors) = folder.expect(0, &format!("audit q --all --kernel {}", kernels[0]));
    assert!(out.contains("by the same kernel") && !errors.contains(&offer), "{out}{errors}");
    assert!(errors.contains("but not an error in that kernel's own code"), "{errors}");
}

#[test]
fn both_commands_report_in_every_outcome() {
    let folder = Folder::new();
    folder.expect(0, "10 --checkpoint good");
    folder.alter("good", "bad", &[(3, 8)]);
    folder.shorten("good", "part", 2);
    folder.shorten("good", "none", 0);
    fs::write(folder.path("junk"), "abc").unwrap();
    fs::write(folder.path("empty"), "").unwrap();
    for (arguments, status, outcome) in [
        ("merge good", 0, "complete"),
        ("merge part", 3, "incomplete"),
        ("merge good bad", 1, "conflict"),
        ("merge bad", 1, "wrong"),
        ("audit good", 0, "passed"),
        ("audit bad --all", 1, "failed"),
        ("audit bad --all --shard 0/4", 1, "failed"),
    ] {
        let report = folder.json(status, &format!("{arguments} empty"));
        assert_eq!((&report["outcome"], &report["published"]), (&json!(outcome), &json!("724")));
        assert_eq!(report.get("count").is_some(), outcome == "complete");
        let empty = json!({
            "path": "empty",
            "sha256": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
        });
        assert_eq!(report["files"].as_array().unwrap().last(), Some(&empty));
    }
    assert_eq!(folder.json(1, "merge bad")["wrong_count"], "732");
    for (arguments, status, cause) in [
        ("merge junk", 2, "no checkpoint"),
        ("audit junk", 2, "junk"),
        ("audit none", 1, "no record"),
    ] {
        let report = folder.json(status, arguments);
        assert!(report["outcome"] == "error" && report["error"].to_string().contains(cause));
    }
    // The digest is as sha256sum prints it.
    folder.copy(fixture("v1-split-20.ckpt"), "old");
    assert_eq!(
        folder.json(3, "merge old")["files"][0]["sha256"],
        "dc55504703d745aecf8291bc2abfa2f2517e6d3254b3367c74448ef05a98c9b7"
    );
}
