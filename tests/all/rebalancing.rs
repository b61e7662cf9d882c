//! Dealing out a count anew: ranges of shards, `--skip`, and the commands that `merge` suggests.

#[cfg(unix)]
use std::collections::BTreeSet;
use std::fs;

use crate::common::Folder;
use serde_json::json;

/// It has 55 blocks, and the total 14200.
const COUNT: &str = "12 --method backtrack";

#[test]
fn a_range_of_shards_holds_what_its_shards_hold() {
    let folder = Folder::new();
    assert_eq!(folder.expect(0, &format!("{COUNT} --shard 3-5/12 --checkpoint range")).0, "");
    for index in 3..=5 {
        folder.expect(0, &format!("{COUNT} --shard {index}/12 --checkpoint singles"));
    }
    assert_eq!(folder.blocks("range"), folder.blocks("singles"));
    let missing = folder.json(3, "merge range")["missing_shards"].take();
    assert_eq!(missing, json!([0, 1, 2, 6, 7, 8, 9, 10, 11].map(|index| format!("{index}/12"))));
}

#[test]
fn the_remainder_of_a_lost_machine_is_dealt_out_with_another_k_and_nothing_is_done_twice() {
    let folder = Folder::new();
    folder.expect(0, &format!("{COUNT} --shard 0/2 --checkpoint old-0"));
    folder.expect(0, &format!("{COUNT} --shard 1/2 --checkpoint lost"));
    folder.shorten("lost", "old-1", 9);
    fs::write(folder.path("old-empty"), "").unwrap();
    // The skipped files decide the method.
    for (shards, file) in [("0-3/5", "new-0"), ("4/5", "new-1")] {
        let count = format!("12 --shard {shards} --skip old-0 --skip old-* --checkpoint {file}");
        assert_eq!(folder.expect(0, &count).0, "");
    }
    assert_eq!(folder.expect(0, "merge old-* new-?").0, "14200\n");
    let files = ["old-0", "old-1", "new-0", "new-1"];
    assert_eq!(files.map(|file| folder.records(file).len()).iter().sum::<usize>(), 55);
}

#[test]
fn a_count_that_skips_never_prints_a_total() {
    let folder = Folder::new();
    folder.expect(0, &format!("{COUNT} --shard 0/2 --checkpoint half"));
    fs::write(folder.path("empty"), "").unwrap();
    for options in ["--skip half", "--skip half --json", "--skip half --by-column"] {
        assert_eq!(folder.expect(0, &format!("{COUNT} {options} --checkpoint rest")).0, "");
    }
    assert!(folder.blocks("rest").is_disjoint(&folder.blocks("half")));
    folder.assert_fails(3, "merge rest", "blocks are missing");
    assert_eq!(folder.expect(0, &format!("{COUNT} --skip empty --checkpoint all")).0, "");
    assert_eq!(folder.expect(0, &format!("{COUNT} --checkpoint rest")).0, "14200\n");
}

#[test]
fn merge_measures_what_is_done_by_work() {
    let folder = Folder::new();
    let shares = [0, 1, 2].map(|index| {
        folder.expect(0, &format!("15 --shard {index}/3 --checkpoint q{index}"));
        folder.json(3, &format!("merge q{index}"))["work_done"].as_f64().unwrap()
    });
    assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{shares:?}");
    let by_blocks = folder.records("q0").len() as f64 / 110.0;
    assert!((shares[0] - by_blocks).abs() > 1e-4, "{shares:?}");
    let shown = format!("{}% of the work is done", (shares[0] * 1000.0).floor() / 10.0);
    folder.assert_fails(3, "merge q0", &shown);
}

#[cfg(unix)]
fn names_in(folder: &Folder) -> BTreeSet<String> {
    let entries = fs::read_dir(&folder.0).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[cfg(unix)]
#[test]
fn the_suggested_commands_compute_just_what_is_missing_whatever_the_files_are_called() {
    let names = ["-$(touch${IFS}pwned)';", "two words [1]*", "~!\"\\é"];
    for (shards, output) in [
        (["0/3", "1/3", "0/2"], ""),
        (["0/3", "1/3", "0/2"], "--output all"),
        (["0-2/7", "2-4/7", "1/5"], ""),
        (["0/1", "0/1", "0/1"], ""),
        (["0/1", "0/1", "0/1"], "--output all"),
    ] {
        let folder = Folder::new();
        for ((name, shard), records) in names.into_iter().zip(shards).zip([4, 11, 17]) {
            folder.expect(0, &format!("{COUNT} --shard {shard} --checkpoint whole"));
            folder.shorten("whole", name, records);
            fs::remove_file(folder.path("whole")).unwrap();
        }
        let missing =
            55 - names.iter().flat_map(|it| folder.blocks(it)).collect::<BTreeSet<_>>().len();
        let advice =
            crate::common::ended(3, folder.start_shell(&format!("queencount merge {output} -- *")))
                .1;
        let records = || names_in(&folder).iter().map(|it| folder.records(it).len()).sum::<usize>();
        let before = records();
        assert!(folder.follow_advice(&advice) > 0, "{advice}");
        assert_eq!(records() - before, missing, "{advice}");
        assert_eq!(
            crate::common::ended(0, folder.start_shell("queencount merge -- *")).0,
            "14200\n"
        );
        assert!(!folder.path("pwned").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_command_that_would_not_work_is_not_printed() {
    let folder = Folder::new();
    folder.expect(0, &format!("{COUNT} --shard 0/2 --checkpoint whole"));
    folder.shorten("whole", "part", 5);
    // The new file for shard 1 must get another name than this one.
    folder.expect(0, "8 --checkpoint q12-backtrack-1-of-2.ckpt");
    for merge in [
        "cp part 'a\nb' && queencount merge a?b",
        "cp part \"$(printf 'a\\377')\" && queencount merge a?",
        "cat part | queencount merge /dev/stdin",
    ] {
        // Some file systems, such as those of macOS, have only names in UTF-8.
        let merge = if cfg!(target_os = "linux") { merge } else { &merge.replace("\\377", "\\t") };
        let advice = crate::common::ended(3, folder.start_shell(merge)).1;
        assert!(advice.contains("--output") && !advice.contains("queencount"), "{advice}");
        let advice =
            crate::common::ended(3, folder.start_shell(&format!("{merge} --output all"))).1;
        assert_eq!(folder.follow_advice(&advice), 2);
        assert_eq!(folder.expect(0, "merge all q12-*-0-of-2.ckpt q12-*.2.ckpt").0, "14200\n");
        crate::common::ended(0, folder.start_shell("rm all q12-*-0-of-2.ckpt q12-*.2.ckpt"));
    }
}

#[test]
fn only_another_run_confirms_a_block() {
    let folder = Folder::new();
    folder.expect(0, &format!("{COUNT} --checkpoint first"));
    folder.expect(0, &format!("{COUNT} --checkpoint second --shard 0/2"));
    folder.expect(0, &format!("{COUNT} --checkpoint third --shard 0/2"));
    folder.copy("first", "copy");
    fs::write(folder.path("joined"), folder.text("first") + &folder.text("second")).unwrap();
    let twice = folder.records("second").len().to_string();
    let confirmations = |files| folder.json(0, &format!("merge {files}"))["confirmations"].take();
    assert_eq!(confirmations("first copy --output gathered"), "0");
    assert_eq!(confirmations("first gathered"), "0");
    assert_eq!(confirmations("joined"), twice);
    assert_eq!(confirmations("first second third"), twice);
    assert_eq!(confirmations("joined second --output gathered"), twice);
    assert_eq!(confirmations("gathered"), twice);
    let before = folder.text("gathered");
    assert_eq!(confirmations("joined copy --output gathered"), twice);
    assert_eq!(folder.text("gathered"), before);
}

#[test]
fn a_checkpoint_describes_each_run_and_names_nobody() {
    let folder = Folder::new();
    for shard in ["0/2", "1/2", "1/2"] {
        folder.expect(0, &format!("{COUNT} --checkpoint q --shard {shard}"));
    }
    folder.expect(0, "merge q --output gathered");
    let runs = folder.json(0, "merge gathered")["runs"].take();
    assert!(runs.as_array().unwrap().len() == 2 && runs[0]["id"] != runs[1]["id"], "{runs}");
    let fields: Vec<&String> = runs[0].as_object().unwrap().keys().collect();
    assert_eq!(fields, ["id", "version", "date", "cpu"]);
    assert_eq!(runs[0]["version"], env!("CARGO_PKG_VERSION"));
    assert!(humantime::parse_rfc3339(runs[0]["date"].as_str().unwrap()).is_ok(), "{runs}");
    assert_ne!(runs[0]["cpu"], "");
}
