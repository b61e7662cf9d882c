//! `bench`, as users see it: running it, and opening what it saved.

use std::fs;
use std::io::{BufRead, BufReader};

use crate::common::{Folder, assert_refused, ended, printed};
use queencount::Kernel;
use serde_json::{Value, json};

/// Saved by release 0.1.0, with the AVX2 kernel on two threads.
const OLD: &str = include_str!("../fixtures/bench-0.1.0.json");
const OLD_STRESS: &str = include_str!("../fixtures/bench-0.1.0-stress.json");
/// With the compiler, the system, the date and every run; by the AVX-512 kernel on three threads.
const NEW: &str = include_str!("../fixtures/bench-with-runs.json");
/// A comparison without a ranking, and a stress test with its throughput.
const COMPARED: &str = include_str!("../fixtures/bench-compared.json");
const STRESS: &str = include_str!("../fixtures/bench-stress.json");

/// Whether `whole` has every field of `part`, with the same value.
fn holds(whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(fields) => fields.iter().all(|(name, value)| holds(&whole[name], value)),
        Value::Array(items) => items.iter().enumerate().all(|(at, item)| holds(&whole[at], item)),
        _ => whole == part,
    }
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| fs::write(folder.path(name), text).unwrap());
    folder
}

/// The newer result, with the field at `pointer` replaced.
fn edited(pointer: &str, value: Value) -> String {
    let mut result = parsed(NEW);
    *result.pointer_mut(pointer).unwrap() = value;
    result.to_string()
}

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
fn a_result_records_its_setup_and_every_run() {
    let result = Folder::new().json(0, "bench --preset quick --threads 1 --device cpu");
    let text = |field: &str| result[field].as_str().unwrap();
    assert_eq!(text("version"), env!("CARGO_PKG_VERSION"));
    assert!(text("compiler").starts_with("rustc 1."), "{result}");
    assert!(text("system").ends_with(std::env::consts::ARCH), "{result}");
    assert!(humantime::parse_rfc3339(text("date")).is_ok(), "{result}");
    assert!(result["cores"].as_u64() >= Some(1) && result["memory"].as_u64() > Some(1 << 20));
    let has_caches =
        std::path::Path::new("/sys/devices/system/cpu/cpu0/cache/index0/size").exists();
    assert_eq!(result["caches"]["L1d"].as_u64() >= Some(4096), has_caches, "{result}");
    for row in result["scores"].as_array().unwrap() {
        let mut runs: Vec<f64> = serde_json::from_value(row["run_scores"].clone()).unwrap();
        runs.sort_by(f64::total_cmp);
        assert_eq!(row["runs"], runs.len());
        let middle = runs[(runs.len() - 1) / 2]..=runs[runs.len() / 2];
        assert!(middle.contains(&row["score"].as_f64().unwrap()), "{row}");
    }
}

#[test]
fn saved_results_of_every_release_open_whole() {
    for saved in [OLD, OLD_STRESS, NEW, COMPARED, STRESS] {
        let opened = printed("bench --result - --json", saved.as_bytes());
        assert!(holds(&parsed(&opened), &parsed(saved)), "{opened}");
        assert_eq!(printed("bench --result - --json", opened.as_bytes()), opened);
    }
    let table = printed("bench --result -", OLD.as_bytes());
    assert!(table.contains("kernel     avx2\n") && table.contains("compiler   not recorded\n"));
    assert!(table.contains("\nscalar        1      110.9    0.6%     5      1.00        100%\n"));
    // These are the geometric means of 110.9 and 162.1, and of 122.8 and 154.0.
    assert!(table.ends_with("Score: 134.1 on one thread, 137.5 on all threads\n"), "{table}");
}

#[test]
fn two_saved_results_are_compared_without_running() {
    let folder = folder_with(&[("old", OLD), ("new", NEW)]);
    let compared = folder.json(0, "bench --compare old --result new");
    let score = |result: &str, row: usize| parsed(result)["scores"][row]["score"].as_f64().unwrap();
    // All three threads of the newer result are compared with both threads of the older one.
    for (new_row, old_row) in [0, 1, 1, 2, 3, 3].into_iter().enumerate() {
        let ratio = score(NEW, new_row) / score(OLD, old_row);
        assert_eq!(compared["scores"][new_row]["to_saved"], ratio);
    }
    assert_eq!(compared["saved"]["kernel"], "avx2");
    assert_eq!(
        parsed(&printed("bench --result - --json -q", compared.to_string().as_bytes())),
        compared
    );

    fs::write(folder.path("other"), edited("/signature", json!("v1-n15-1"))).unwrap();
    folder.assert_fails(2, "bench --compare other --result new", "other work, v1-n15-1");
    folder.assert_fails(2, "bench --result new --threads 2", "cannot be used with");
}

#[test]
fn a_comparison_says_what_differs_besides_the_cpu() {
    let other_compiler = edited("/compiler", json!("rustc 1.89.0"));
    let folder = folder_with(&[("old", OLD), ("new", NEW), ("other", &other_compiler)]);
    for (others, differences) in
        [("new", vec![]), ("old", vec!["kernel", "threads"]), ("new other", vec!["compiler"])]
    {
        let command = format!("bench --compare {others} --result new");
        assert_eq!(folder.json(0, &command)["differences"], json!(differences));
        let (text, _) = folder.expect(0, &command);
        assert_eq!(text.matches(" differ").count(), differences.len(), "{text}");
        assert!(differences.iter().all(|it| text.contains(&format!("in their {it}"))), "{text}");
    }
}

#[test]
fn any_number_of_results_are_ranked_in_a_table_and_a_chart() {
    // Four times one score is twice the geometric mean.
    let doubled = edited("/scores/2/score", json!(4.0 * 29.07024693338765));
    let folder = folder_with(&[("a", NEW), ("b", OLD), ("c", &doubled)]);
    let command = "bench --compare a --compare ./b --result c --plot p.svg";
    let ranking = folder.json(0, command)["ranking"].take();
    assert_eq!([0, 1, 2].map(|rank| ranking[rank]["name"].as_str().unwrap()), ["b", "c", "a"]);
    let all_threads = |rank: usize| ranking[rank]["headline"]["all_threads"].as_f64().unwrap();
    assert_eq!(all_threads(1), 2.0 * all_threads(2));

    let (text, _) = folder.expect(0, command);
    let rows: Vec<&str> = text.lines().filter(|line| line.contains('█')).collect();
    assert_eq!(rows.iter().map(|row| row.matches('█').count()).collect::<Vec<_>>(), [20, 3, 2]);
    assert!(rows[0].starts_with("1     b       AMD EPYC  avx2 "), "{text}");
    assert_eq!(folder.text("p.svg").matches(r#"<rect x="30""#).count(), 6);
}

#[test]
fn text_from_a_saved_result_stays_text() {
    let folder = folder_with(&[("odd", &edited("/cpu", json!("<b>|[a](b)&\n\u{1b}")))]);
    let (markdown, _) = folder.expect(0, "bench --result odd --markdown --plot p.svg");
    assert!(markdown.contains(r"| cpu | \<b\>\|\[a\](b)\&\\n\\u{1b} |"), "{markdown}");
    assert!(markdown.contains("\n| scalar | 1 | 17.3 | 0.3% | 5 | 1.00 | 100% |\n"), "{markdown}");
    let plot = fs::read_to_string(folder.path("p.svg")).unwrap();
    assert!(plot.contains(r">&lt;b&gt;|[a](b)&amp;\n\u{1b} (avx512, ") && !plot.contains("NaN"));
    assert!(
        !folder.expect(0, "bench --compare odd --result odd --plot p.svg").0.contains('\u{1b}')
    );
    assert!(folder.text("p.svg").contains("odd: &lt;b&gt;|"));
}

#[test]
fn a_file_that_is_no_result_is_refused_with_the_cause() {
    for (text, cause) in [
        (String::new(), "it holds 0 results"),
        ("cpu:       AMD EPYC".into(), "expected value at line 1"),
        (NEW[..200].into(), "EOF while parsing"),
        (NEW.repeat(2), "it holds 2 results"),
        (edited("/scores", json!([])), "it lacks a score"),
        (edited("/scores/0/score", json!(0)), "impossible figure 0.0"),
        (edited("/scores/0/speed_up", json!(1e308)), "impossible figure 1e308"),
        (edited("/scores/0/threads", json!(2)), "it lacks a score"),
        (edited("/threads", json!(0)), "it lacks a score"),
        (OLD_STRESS.replace("true", "false"), "`passed` is false"),
    ] {
        assert_refused("bench --result -", text.as_bytes(), cause);
    }
    assert_refused("bench --compare -", OLD_STRESS.as_bytes(), "has no scores to compare");
    assert_refused("bench --result - --plot p.svg", OLD_STRESS.as_bytes(), "no throughput to plot");
}

#[test]
fn a_stress_test_shows_and_plots_its_throughput() {
    let folder = Folder::new();
    let mut result = folder.json(0, "bench --stress 1ms --preset quick --threads 1 --plot p.svg");
    let samples = result["throughput"].as_array().unwrap();
    for load in ["scalar", "vector"] {
        assert!(samples.iter().any(|sample| sample[load].as_f64() > Some(0.0)), "{result}");
    }
    assert!(fs::read_to_string(folder.path("p.svg")).unwrap().contains("<circle"));
    let (table, _) = folder.expect(0, "bench --stress 1ms --preset quick --threads 1");
    assert!(table.starts_with("seconds ") && table.ends_with(" counts, all right\n"), "{table}");

    result["throughput"] = json!([
        {"seconds": 20, "scalar": 200, "vector": 500},
        {"seconds": 40, "scalar": 120, "vector": null},
        {"seconds": 60, "scalar": 150, "vector": 400},
    ]);
    fs::write(folder.path("hot"), result.to_string()).unwrap();
    let (text, _) = folder.expect(0, "bench --result hot --plot p.svg");
    assert!(text.contains("scalar: ended at 75% of its first speed; its lowest was 60%"), "{text}");
    assert_eq!(fs::read_to_string(folder.path("p.svg")).unwrap().matches("<circle").count(), 5);
}

#[test]
fn the_help_offers_no_gpu() {
    let help = printed("bench --help", b"").to_lowercase();
    assert!(help.contains("--threads") && !help.contains("gpu") && !help.contains("--device"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_stress_test_reports_what_it_measured() {
    let folder = folder_with(&[("old.svg", "old")]);
    let mut child =
        folder.start("bench --stress 10m --preset quick --threads 1 --json --plot old.svg");
    let mut remarks = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(remarks.next().unwrap().unwrap().starts_with("stressing for 10m"));
    assert_eq!(folder.text("old.svg"), "old");
    let sent = std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status();
    assert!(sent.unwrap().success());
    let result = parsed(&ended(3, child).0);
    assert!(result["stopped"] == true && result["throughput"][0]["seconds"].is_f64(), "{result}");
    assert!(folder.text("old.svg").ends_with("</svg>\n"));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_stress_test_that_loses_its_reader_has_not_passed() {
    let folder = Folder::new();
    let mut child = folder.start("bench --stress 20s --preset quick --threads 1");
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(ended(3, child).1.contains("closed before the verdict"));
}

#[cfg(unix)]
#[test]
fn a_plot_goes_through_a_link_and_a_failed_run_leaves_it_alone() {
    let folder = folder_with(&[("new", NEW), ("old.svg", "old")]);
    std::os::unix::fs::symlink("old.svg", folder.path("link.svg")).unwrap();
    folder.assert_fails(2, "bench --compare new --plot link.svg", "other work");
    assert_eq!(folder.text("old.svg"), "old");
    folder.expect(0, "bench --result new --plot link.svg");
    assert!(folder.path("link.svg").is_symlink() && folder.text("old.svg").starts_with("<svg"));
}
