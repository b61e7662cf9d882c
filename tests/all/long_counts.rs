//! Checkpoints, shards and merges, as users see them.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::time::Duration;

use crate::common::{Folder, command, ended};
use queencount::{
    Answer, Board, Checkpoint, Counter, Header, Kernel, Ledger, Plan, Problem, Question, Square,
    check_answer,
};
use serde_json::json;

fn open(folder: &Folder, n: u32) -> Checkpoint {
    let problem = Problem::plain(n, Question::Total).unwrap();
    Counter::new().open_checkpoint(folder.path("q"), &problem).unwrap()
}

#[test]
fn a_count_killed_again_and_again_ends_with_the_exact_total() {
    let mut random = fastrand::Rng::with_seed(7);
    for (count, total) in [("18", "666090624\n"), ("16 --method backtrack", "14772512\n")] {
        let (folder, count) = (Folder::new(), format!("{count} --checkpoint q"));
        let (mut kernel, mut threads, mut partial) = (Kernel::Portable, 1, 0);
        for _ in 0..5 {
            let records = folder.records("q").len();
            let mut child = folder.start(&format!("{count} --kernel {kernel} --threads {threads}"));
            folder.wait_for_records("q", records, &mut child);
            std::thread::sleep(Duration::from_millis(random.u64(..120)));
            child.kill().unwrap();
            child.wait().unwrap();
            partial += usize::from(Ledger::read([folder.path("q")]).unwrap().missing() > 0);
            (kernel, threads) = (random.choice(Kernel::available()).unwrap(), random.usize(1..=3));
        }
        assert!(partial > 0, "{count} was never killed in mid-count");
        assert_eq!(folder.expect(0, &count).0, total);
        assert_eq!(folder.records("q").len(), folder.blocks("q").len(), "a block was done twice");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_saves_and_exits_with_3() {
    let folder = Folder::new();
    for signal in ["-INT", "-TERM"] {
        let records = folder.records("q").len();
        let mut child = folder.start("23 --checkpoint q --threads 1");
        folder.wait_for_records("q", records, &mut child);
        let kill = format!("kill {signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let (out, errors) = ended(3, child);
        let held = format!("stopped by a signal; q holds {} of", folder.records("q").len());
        assert!(out.is_empty() && errors.contains(&held), "{errors}");
    }
}

#[test]
fn a_time_limit_stops_a_very_long_count() {
    let folder = Folder::new();
    folder.assert_fails(3, "29 --checkpoint a --time-limit 200ms", "stopped at the time limit");
    folder.assert_fails(3, "32 --checkpoint b --time-limit 0.2 --method backtrack", "b holds");
    folder.assert_fails(3, "26 --time-limit 200ms", "nothing is saved");
    assert_eq!(folder.expect(0, "8 --time-limit 90m").0, "92\n");
}

#[test]
fn a_time_limit_holds_whether_standard_input_is_endless_or_silent() {
    for line in ["8\n", "# no size\n", ""] {
        let mut child = command("- --time-limit 300ms").spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        // The thread hands the pipe back, so that it stays open until the command has ended.
        let writer = std::thread::spawn(move || {
            while !line.is_empty() && input.write_all(line.as_bytes()).is_ok() {}
            input
        });
        let (out, errors) = ended(3, child);
        assert!(errors.contains("stopped at the time limit"), "{errors}");
        assert!(out.lines().all(|count| count == "92"), "{out}");
        writer.join().unwrap();
    }
}

#[test]
fn a_second_run_waits_for_the_lock() {
    let folder = Folder::new();
    let first = open(&folder, 8);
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
        (2, "8 --checkpoint q --shard 5-3/12", "'5-3/12' is no shard"),
        (2, "8 --skip eight", "--checkpoint"),
        (2, "8 --checkpoint q --skip absent", "cannot use absent"),
        (2, "8 --checkpoint q --skip nine", "cannot use nine: it is a count of n = 9"),
        (2, "8 --checkpoint q --skip eight --plan 2", "--plan 1"),
        (2, "8 --checkpoint q --skip eight --unique", "give it to merge"),
        (2, "merge eight --format svg", "only for a count --by-square"),
        (2, "merge absent-*", "no file has this name or matches it"),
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
        (2, "8 --checkpoint -", "cannot be standard output"),
        (2, "merge eight --output -", "cannot be standard output"),
        (2, "audit eight --checkpoint -", "cannot be standard output"),
        (2, "audit eight --repair -", "cannot be standard output"),
        (2, "audit eight --repair ./eight", "exists already"),
        (2, "audit eight --repair nine", "exists already"),
        (1, "28 --checkpoint no/such/folder", "cannot save to no/such/folder"),
        (1, "28 --checkpoint .", "not a regular file"),
    ] {
        folder.assert_fails(status, arguments, cause);
    }
    assert!(!folder.path("q").exists() && !folder.path("-").exists());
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

#[cfg(unix)]
#[test]
fn a_checkpoint_that_is_deleted_during_a_count_comes_back_or_is_an_error() {
    let folder = Folder::new();
    fs::create_dir(folder.path("v")).unwrap();
    let mut child = folder.start("23 --checkpoint v/q --threads 1");
    folder.wait_for_records("v/q", 0, &mut child);
    let saved = folder.blocks("v/q");
    fs::remove_file(folder.path("v/q")).unwrap();
    folder.wait_for_records("v/q", saved.len(), &mut child);
    let restored = folder.blocks("v/q");
    fs::rename(folder.path("v"), folder.path("gone")).unwrap();
    let errors = ended(1, child).1;
    assert!(errors.contains("cannot save to v/q: it was deleted or replaced"), "{errors}");
    assert!(restored.is_superset(&saved));
}

/// It runs without any emulator, which would need more memory than the limit allows.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn a_lack_of_memory_is_a_message_and_status_1() {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -d 20000 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_queencount")]);
    let output = shell.args(["30", "--threads", "2", "--time-limit", "20s"]).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), errors.lines().count()), (Some(1), 1), "{errors}");
    assert!(errors.starts_with("error: out of memory"), "{errors}");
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
        let overlap = folder.records("c").len().to_string();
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
fn merge_holds_columns_to_the_published_ones() {
    let folder = Folder::new();
    folder.expect(0, "8 --by-column --method backtrack --checkpoint good");
    folder.alter("good", "bad", &[(0, 2), (20, -2)]);
    folder.assert_fails(1, "merge bad", "is published (OEIS A059963)");
}

#[test]
fn every_part_of_an_answer_is_held_to_its_published_value() {
    let folder = Folder::new();
    folder.expect(0, "12 --by-class --checkpoint good");
    let last = *folder.blocks("good").last().unwrap();
    folder.expect(0, "12 --checkpoint plain");
    // The symmetric solutions come after the blocks of the plain count. Both changes leave whole
    // classes, and the right total.
    for (block, part) in [(folder.blocks("plain").len() as u64, "half"), (last, "quarter")] {
        folder.alter("good", "bad", &[(block, 8)]);
        for command in ["merge bad", "12 --by-class --checkpoint bad"] {
            folder.assert_fails(1, command, &format!("the {part}-turn count for n = 12 is"));
        }
    }

    let problem = Problem::plain(5, Question::BySquare).unwrap();
    let mut rows = vec![vec![2; 5]; 5];
    assert_eq!(check_answer(&problem, 10, &Answer::BySquare(rows.clone())), Ok(None));
    (rows[3][0], rows[3][1], rows[2][0], rows[2][1]) = (3, 1, 1, 3);
    let error = check_answer(&problem, 10, &Answer::BySquare(rows)).unwrap_err();
    assert!(error.to_string().starts_with("square (2,0) for n = 5 is 1, but 2"), "{error}");
}

#[test]
fn totals_pass_64_bits_and_an_unconfirmed_value_only_warns() {
    let folder = Folder::new();
    folder.expect(0, "8 --block 0,0 --checkpoint small");
    let (blocks, each) = (folder.blocks("small"), 1_u128 << 70);
    let records = blocks.iter().map(|block| format!("{block} {each} gpu"));
    folder.forge("q", &folder.without_checksums("small").0, records);
    assert_eq!(folder.expect(0, "merge q").0.trim().parse(), Ok(each * blocks.len() as u128));

    let problem = Problem::plain(29, Question::Total).unwrap();
    let warning = check_answer(&problem, each, &Answer::Total(each)).unwrap().unwrap();
    assert!(warning.contains("unconfirmed"), "{warning}");
}

#[test]
fn a_count_that_could_not_save_within_minutes_is_refused_before_a_file_is_made() {
    let folder = Folder::new();
    for (count, advice) in [
        ("33 --queen 0,0", "without a checkpoint"),
        ("64 --block 0,0 --by-square", "without a checkpoint"),
        ("27 --queen 0,0 --method backtrack", "count it by split with plan 2"),
        ("28 --method backtrack --plan 2", "count it by split with plan 3"),
        ("30 --kernel portable", "with the portable kernel"),
    ] {
        folder.assert_fails(2, &format!("{count} --checkpoint q --time-limit 20s"), advice);
        assert!(!folder.path("q").exists(), "{count}");
    }
    // Such a count may have left a header behind.
    let problem = Board::new(33).unwrap().with_queen(Square::new(0, 0)).unwrap();
    let plan = Plan::for_problem(&Problem::new(problem, Question::Total).unwrap()).unwrap();
    folder.forge("old", &Header::of(&plan).to_string(), []);
    folder.assert_fails(2, "33 --queen 0,0 --checkpoint old --time-limit 20s", "whole blocks");
    // What counts is the work, and not the size.
    let queens = (0..20).map(|row| format!("--queen {row},{}", 2 * row + 1));
    let nearly_full = format!("40 {}", queens.collect::<Vec<_>>().join(" "));
    folder.expect(0, &format!("{nearly_full} --checkpoint q"));
}

#[test]
fn a_count_says_what_it_has_completed_and_whose_time_it_gives() {
    let folder = Folder::new();
    for (shard, said) in [
        ("0/2", "shard 0/2 is complete: q holds"),
        ("1/2", "shard 1/2 is complete, and so is the count: q holds 55 of 55 blocks"),
    ] {
        let count = format!("12 --method backtrack --checkpoint q --shard {shard}");
        let errors = folder.expect(0, &count).1;
        assert!(errors.contains(said), "{errors}");
    }
    folder.shorten("q", "part", 20);
    assert_eq!(folder.json(0, "12 --checkpoint part")["resumed"], "20");
    assert_eq!(folder.json(0, "12 --checkpoint new").get("resumed"), None);
    assert!(folder.expect(0, "12 --checkpoint other").1.contains("the count is complete"));
}

#[test]
fn merge_names_all_files_that_it_cannot_use_and_advises_the_plan_with_the_most_work() {
    let folder = Folder::new();
    folder.expect(0, "12 --plan 1 --shard 0/4 --checkpoint little");
    folder.expect(0, "12 --plan 2 --shard 0/4 --checkpoint more-0");
    folder.expect(0, "12 --plan 2 --shard 1-2/4 --checkpoint more-1");
    fs::write(folder.path("junk"), "abc").unwrap();
    fs::write(folder.path("notes"), "abc").unwrap();
    for files in ["little more-0 more-1", "more-0 little more-1", "more-0 more-1 little"] {
        let errors = folder.expect(2, &format!("merge junk {files} absent notes")).1;
        for said in ["junk, notes", "cannot use absent", "cannot use little", "--plan 2`"] {
            assert!(errors.contains(said), "{errors}");
        }
        assert!(!errors.contains("more-") && !errors.contains("--plan 1"), "{errors}");
    }
}

#[test]
fn a_closed_pipe_is_no_success_for_a_merge_or_an_audit() {
    let folder = Folder::new();
    folder.expect(0, "10 --checkpoint good");
    folder.alter("good", "bad", &[(3, 8)]);
    for (arguments, status) in [
        ("merge good", 3),
        ("merge good --json", 3),
        ("merge bad --json", 1),
        ("audit good", 3),
        ("audit bad --all", 1),
    ] {
        let writer = std::io::pipe().unwrap().1;
        let child = command(arguments).current_dir(&folder.0).stdout(writer).spawn().unwrap();
        ended(status, child);
    }
}
