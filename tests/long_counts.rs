//! Checkpoints, shards, merges, audits and estimates, as users see them.

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Child;
use std::time::Duration;

#[cfg(unix)]
use common::command;
use common::{Folder, ended};
use queencount::{Checkpoint, Kernel, Ledger, Method};
use serde_json::json;

/// For checkpoints.
impl Folder {
    fn lines_in(&self, name: &str) -> usize {
        fs::read_to_string(self.path(name)).map_or(0, |text| text.lines().count())
    }

    /// Returns once the file has more than `lines` lines, or `child` has ended.
    fn wait_for_lines(&self, name: &str, lines: usize, child: &mut Child) {
        while self.lines_in(name) <= lines && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Writes a checkpoint with these lines, and right checksums.
    fn forge(&self, name: &str, header: &str, lines: impl IntoIterator<Item = String>) {
        let seal = |text: &str, before: &str| {
            format!("{text} {:08x}\n", crc32fast::hash([before, text].concat().as_bytes()))
        };
        let lines: String = lines.into_iter().map(|line| seal(&line, header)).collect();
        fs::write(self.path(name), seal(header, "") + &lines).unwrap();
    }

    /// The header and the other lines, without their checksums.
    fn unsealed(&self, name: &str) -> (String, Vec<String>) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        let mut lines = text.lines().map(|line| line.rsplit_once(' ').unwrap().0.to_string());
        (lines.next().unwrap(), lines.collect())
    }

    /// Copies a checkpoint, with `changes` added to the subtotals of some blocks.
    fn alter(&self, from: &str, to: &str, changes: &[(u64, i128)]) {
        let (header, lines) = self.unsealed(from);
        let altered = lines.iter().map(|line| {
            let words: Vec<&str> = line.split(' ').collect();
            let change = changes.iter().find(|(block, _)| block.to_string() == words[0]);
            let subtotal = words[1].parse::<i128>().unwrap() + change.map_or(0, |it| it.1);
            format!("{} {subtotal} {}", words[0], words[2])
        });
        self.forge(to, &header, altered);
    }
}

#[test]
fn a_count_killed_again_and_again_ends_with_the_exact_total() {
    let mut random = fastrand::Rng::with_seed(7);
    for (count, total) in [("18", "666090624\n"), ("16 --method backtrack", "14772512\n")] {
        let (folder, count) = (Folder::new(), format!("{count} --checkpoint q"));
        let (mut kernel, mut threads, mut partial) = (Kernel::Portable, 1, 0);
        for _ in 0..5 {
            let lines = folder.lines_in("q").max(1);
            let mut child = folder.start(&format!("{count} --kernel {kernel} --threads {threads}"));
            folder.wait_for_lines("q", lines, &mut child);
            std::thread::sleep(Duration::from_millis(random.u64(..120)));
            child.kill().unwrap();
            child.wait().unwrap();
            partial += usize::from(Ledger::read([folder.path("q")]).unwrap().missing() > 0);
            (kernel, threads) = (random.choice(Kernel::available()).unwrap(), random.usize(1..=3));
        }
        assert!(partial > 0, "{count} was never killed in mid-count");
        assert_eq!(folder.expect(0, &count).0, total);
        assert_eq!(folder.json(0, "merge q")["confirmations"], "0", "a block was done twice");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_saves_and_exits_with_3() {
    let folder = Folder::new();
    for signal in ["-INT", "-TERM"] {
        let lines = folder.lines_in("q").max(1);
        let mut child = folder.start("23 --checkpoint q --threads 1");
        folder.wait_for_lines("q", lines, &mut child);
        let kill = format!("kill {signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let (out, errors) = ended(3, child);
        let held = format!("stopped by a signal; q holds {} of", folder.lines_in("q") - 1);
        assert!(out.is_empty() && errors.contains(&held), "{errors}");
    }
}

#[test]
fn a_time_limit_stops_the_largest_count() {
    let folder = Folder::new();
    folder.assert_fails(3, "32 --checkpoint a --time-limit 200ms", "stopped at the time limit");
    folder.assert_fails(3, "32 --checkpoint b --time-limit 0.2 --method backtrack", "b holds");
    folder.assert_fails(3, "26 --time-limit 200ms", "nothing is saved");
    assert_eq!(folder.expect(0, "8 --time-limit 90m").0, "92\n");
}

#[test]
fn a_second_run_waits_for_the_lock() {
    let folder = Folder::new();
    let first = Checkpoint::open(folder.path("q"), 8, Method::Split).unwrap();
    folder.assert_fails(3, "8 --checkpoint q --time-limit 300ms", "q is in use");
    let mut second = folder.start("8 --checkpoint q");
    let line = BufReader::new(second.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(line.contains("waiting up to a minute"), "{line}");
    drop(first);
    assert_eq!(ended(0, second).0, "92\n");
}

#[test]
fn bad_requests_name_their_cause() {
    let folder = Folder::new();
    folder.expect(0, "8 --checkpoint eight");
    folder.expect(0, "9 --checkpoint nine");
    fs::write(folder.path("empty"), "").unwrap();
    for (status, arguments, cause) in [
        (2, "8 --shard 0/2", "--checkpoint"),
        (2, "8 --checkpoint q --shard 2/2", "I from 0 to K - 1"),
        (2, "8 --checkpoint q --shard -1/2", "'-1/2' is no shard"),
        (2, "8 --checkpoint q --shard 0/0", "is no shard"),
        (2, "8 --time-limit soon", "such as 45s"),
        (2, "8 --time-limit -5", "above zero"),
        (2, "8..9 --checkpoint q", "single size"),
        (2, "33 --checkpoint q", "too large"),
        (2, "9 --checkpoint eight", "n = 8 by split, not of n = 9"),
        (2, "merge eight nine", "cannot use nine"),
        (2, "merge eight --output nine", "cannot use nine"),
        (2, "merge eight absent", "cannot use absent"),
        (2, "merge empty", "empty"),
        (2, "audit eight --sample 0", "--sample"),
        (2, "estimate 33", "too large"),
        (1, "32 --checkpoint no/such/folder", "cannot save to no/such/folder"),
        (1, "32 --checkpoint .", "not a regular file"),
    ] {
        folder.assert_fails(status, arguments, cause);
    }
    assert!(!folder.path("q").exists());
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_grow_ends_the_count_and_stays_usable() {
    let (folder, count) = (Folder::new(), command("15 --method backtrack --checkpoint q"));
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -f 24 && exec \"$@\"", "sh"]).arg(count.get_program());
    let output = limited.args(count.get_args()).current_dir(&folder.0).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && errors.contains("cannot save to q"), "{errors}");
    folder.assert_fails(3, "merge q", "queencount 15 --method backtrack --checkpoint q");
}

#[test]
fn shards_of_any_mix_merge_and_overlaps_confirm() {
    for method in ["split", "backtrack"] {
        let folder = Folder::new();
        for (file, shard) in [("a", "0/3"), ("b", "2/3"), ("c", "0/2"), ("d", "1/3")] {
            let count = format!("12 --method {method} --checkpoint {file} --shard {shard} --json");
            assert_eq!(folder.expect(0, &count).0, "");
        }
        fs::write(folder.path("empty"), "").unwrap();
        assert_eq!(folder.expect(0, "merge a b d empty").0, "14200\n");
        assert_eq!(folder.expect(0, "merge a b d --unique").0, "1787\n");
        let merged = folder.json(0, "merge a b c d ./a");
        let overlap = (folder.lines_in("c") - 2).to_string();
        assert_eq!(
            (&merged["count"], &merged["confirmations"]),
            (&json!("14200"), &json!(overlap))
        );

        folder.assert_fails(3, "merge a c --output all", "blocks are missing");
        folder.assert_fails(3, "merge b all --output all", "blocks are missing");
        let (total, errors) = folder.expect(0, &format!("12 --method {method} --checkpoint all"));
        assert!(total == "14200\n" && errors.contains("resuming"), "{errors}");
    }
}

#[test]
fn by_column_survives_a_checkpoint() {
    let folder = Folder::new();
    folder.expect(0, "7 --method backtrack --checkpoint q --shard 1/2");
    // OEIS A059963
    let expected = json!(["4", "7", "6", "6", "6", "7", "4"]);
    assert_eq!(folder.json(0, "7 --by-column --checkpoint q")["by_column"], expected);
}

#[cfg(unix)]
#[test]
fn the_commands_that_merge_suggests_finish_the_count_whatever_the_files_are_called() {
    let program = command("");
    let words = [program.get_program()].into_iter().chain(program.get_args());
    let program: Vec<String> = words.map(|word| format!("'{}'", word.display())).collect();
    for shards in [true, false] {
        let folder = Folder::new();
        folder.expect(0, "11 --method backtrack --checkpoint whole");
        let (header, lines) = folder.unsealed("whole");
        fs::remove_file(folder.path("whole")).unwrap();
        let shard = |text: &str| shards.then(|| text.to_string());
        folder.forge(
            "-$(touch${IFS}pwned)';",
            &header,
            shard("shard 0/3").into_iter().chain([lines[0].clone()]),
        );
        folder.forge("other", &header, shard("shard 1/3"));
        let report = folder.json(3, "merge ./-$(touch${IFS}pwned)'; other");
        let expected = if shards { json!(["0/3", "1/3", "2/3"]) } else { json!([]) };
        assert_eq!((&report["missing_shards"], report.get("count")), (&expected, None));
        for line in report["commands"].as_array().unwrap() {
            let script = format!(
                "queencount() {{ {} \"$@\"; }}; {}",
                program.join(" "),
                line.as_str().unwrap()
            );
            let mut shell = std::process::Command::new("sh");
            assert!(
                shell
                    .args(["-c", &script])
                    .current_dir(&folder.0)
                    .output()
                    .unwrap()
                    .status
                    .success()
            );
        }
        let files = fs::read_dir(&folder.0).unwrap().map(|entry| entry.unwrap().path());
        assert_eq!(Ledger::read(files).unwrap().total(), Some(2680));
        assert!(!folder.path("pwned").exists());
    }
}

#[test]
fn a_conflict_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    folder.expect(0, "10 --checkpoint good");
    folder.alter("good", "bad", &[(3, 8)]);
    folder.assert_fails(1, "merge good bad --output all", "conflict in block 3: good has");
    assert!(!folder.path("all").exists());
    let before = fs::read(folder.path("good")).unwrap();
    folder.assert_fails(1, "merge bad --output good", "conflict in block 3");
    assert_eq!(fs::read(folder.path("good")).unwrap(), before);
}

#[test]
fn a_total_that_is_not_the_published_one_goes_to_standard_error() {
    let folder = Folder::new();
    folder.expect(0, "10 --checkpoint good");
    folder.alter("good", "bad", &[(3, 1 << 32)]);
    for arguments in ["merge bad", "10 --checkpoint bad"] {
        folder.assert_fails(1, arguments, "is 4294968020, but 724 is published");
    }
}

#[test]
fn totals_pass_64_bits_and_an_unconfirmed_value_only_warns() {
    let folder = Folder::new();
    let blocks = Checkpoint::open(folder.path("q"), 29, Method::Split).unwrap().ledger().blocks();
    let (header, each) = (folder.unsealed("q").0, 1_u128 << 45);
    folder.forge("q", &header, (0..blocks).map(|block| format!("{block} {each} gpu")));
    let (total, errors) = folder.expect(0, "merge q --quiet");
    assert_eq!(total.trim().parse(), Ok(each * u128::from(blocks)));
    assert!(each * u128::from(blocks) > u128::from(u64::MAX));
    assert!(errors.starts_with("warning: ") && errors.contains("unconfirmed"), "{errors}");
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

/// Files that released versions wrote. Each must open whole, and its records must keep their meaning.
#[test]
fn checkpoints_of_every_format_version_open_whole() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for (name, shard) in [
        ("v1-split-15.ckpt", "15 --shard 1/2"),
        ("v1-split-20.ckpt", "20 --shard 7/150"),
        ("v1-split-22.ckpt", "22 --shard 7/5000"),
        ("v1-split-23.ckpt", "23 --shard 7/9000"),
        ("v1-backtrack-15.ckpt", "15 --method backtrack --shard 7/100"),
    ] {
        let (folder, bytes) = (Folder::new(), fs::read(fixtures.join(name)).unwrap());
        fs::write(folder.path("q"), &bytes).unwrap();
        let records = (folder.lines_in("q") - 2).to_string();
        assert_eq!(folder.json(0, "audit q --all")["checked"], records, "{name}");
        folder.expect(0, &format!("{shard} --checkpoint q"));
        assert_eq!(fs::read(folder.path("q")).unwrap(), bytes, "{name}: the shard has changed");
    }
}

#[test]
fn an_estimate_is_near_the_published_count() {
    let folder = Folder::new();
    for (size, published) in [("18", 666_090_624.0), ("19 --method backtrack", 4_968_057_848.0)] {
        let estimate = folder.json(0, &format!("estimate {size} --sample-for 1s"));
        let figure = |name: &str| estimate[name].as_str().unwrap().parse::<f64>().unwrap();
        let (count, error) = (figure("count"), figure("count_error"));
        assert!(error < count && (count - published).abs() < 4.0 * error, "{estimate}");
        assert!(
            estimate["seconds"].as_f64().unwrap() > estimate["seconds_error"].as_f64().unwrap()
        );
    }
    assert!(folder.expect(0, "estimate 8").0.ends_with("count: 92, by counting\n"));
    assert!(folder.expect(0, "estimate 20 --sample-for 1ms").0.starts_with("time:  about "));
}
