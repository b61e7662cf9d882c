//! Audits, from a sample to a long audit in shards, and the mending of what they find.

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
