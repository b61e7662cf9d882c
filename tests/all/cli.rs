//! The command, as its users see it.

use std::io::{BufRead, BufReader, Write};

use crate::common::{assert_refused, command, printed, run};
use queencount::Kernel;
use serde_json::{Value, json};

#[test]
fn a_size_prints_the_number_alone() {
    for arguments in [
        "8",
        "count 8",
        "--quiet count 8",
        "--threads 3 8",
        "8 --method backtrack --kernel portable --device cpu -q",
    ] {
        assert_eq!(printed(arguments, b""), "92\n");
    }
}

#[test]
fn a_range_prints_a_b_file() {
    assert_eq!(printed("0..5", b""), "0 1\n1 1\n2 0\n3 0\n4 2\n5 10\n");
    assert_eq!(printed("7..=8", b""), "7 40\n8 92\n");
    assert_eq!(printed("8..8", b""), "8 92\n");
}

#[test]
fn standard_input_is_read_as_people_write_it() {
    for input in
        ["8\n4\n", "8 4", "\u{feff}8\r\n\r\n\t4 \r\n", "# sizes\n8 # classic\n4", "8 # a\r4\r"]
    {
        assert_eq!(printed("-", input.as_bytes()), "92\n2\n", "{input:?}");
    }
    assert_eq!(printed("count -", b"4..5\n6"), "4 2\n5 10\n4\n");
}

#[test]
fn by_column_prints_a_line_per_column() {
    assert_eq!(printed("4 --by-column", b""), "0 0\n1 1\n2 1\n3 0\n");
    assert_eq!(printed("1..2 --by-column", b""), "1 0 1\n2 0 0\n2 1 0\n");
}

#[test]
fn json_is_an_object_per_line_with_counts_as_strings() {
    let objects = |arguments| -> Vec<Value> {
        let parse = |line| {
            let mut object: Value = serde_json::from_str(line).unwrap();
            assert!(object.as_object_mut().unwrap().remove("seconds").unwrap().is_f64());
            object
        };
        printed(arguments, b"").lines().map(parse).collect()
    };
    assert_eq!(
        objects("--json 7..8 --threads 2 --kernel portable"),
        [(7, "40"), (8, "92")].map(|(n, count)| {
            json!({"n": n, "count": count, "method": "split", "kernel": "portable", "threads": 2, "plan": 1, "question": "total"})
        })
    );
    let by_column = &objects("4 --by-column --json")[0];
    assert_eq!(by_column["by_column"], json!(["0", "1", "1", "0"]));
    assert_eq!((&by_column["method"], &by_column["count"]), (&json!("split"), &json!("2")));
}

#[test]
fn info_says_what_a_count_would_use() {
    let kernels: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
    let info: Value = serde_json::from_str(&printed("--json info --threads 5", b"")).unwrap();
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(
        info,
        json!({"version": version, "threads": 5, "kernel": kernels[0], "kernels": kernels, "gpus": []})
    );
    assert!(printed("info --kernel portable", b"").contains("kernel:  portable\n"));
}

#[test]
fn help_has_examples_and_the_options_of_the_default_command() {
    assert!(printed("--help", b"").contains("Examples:"));
    assert!(printed("8 --help", b"").contains("--kernel"));
    assert!(printed("--version", b"").starts_with("queencount "));
}

#[test]
fn bad_arguments_get_one_line_that_names_the_cause() {
    for (arguments, cause) in [
        ("", "<SIZE>"),
        ("-3", "'-3' is negative"),
        ("abc", "'abc' is not a whole number"),
        ("8.5", "'8.5' is not a whole number"),
        ("33", "'33' is too large"),
        ("1..33", "'33' is too large"),
        ("99999999999999999999999", "is too large"),
        ("9..4", "runs backwards"),
        ("4..", "needs both ends"),
        ("8 9", "'9'"),
        ("8 --threads 0", "0 threads"),
        ("8 --threads -1", "whole number of threads"),
        ("8 --threads 100000", "100000 threads"),
        ("8 --thread 2", "'--threads'"),
        ("8 --method guess", "split, backtrack"),
        ("a\n\x1b[2Jb", "'a\\n\\u{1b}[2Jb'"),
    ] {
        assert_refused(arguments, b"", cause);
    }
}

#[test]
fn a_kernel_that_the_cpu_lacks_is_refused() {
    let mut lacking = vec![Kernel::Avx2, Kernel::Avx512, Kernel::Neon];
    lacking.retain(|kernel| !Kernel::available().contains(kernel));
    assert!(!lacking.is_empty());
    for kernel in lacking {
        assert_refused(
            &format!("8 --kernel {kernel}"),
            b"",
            &format!("cannot run the {kernel} kernel"),
        );
    }
}

#[test]
fn bad_standard_input_is_refused_with_its_line() {
    assert_refused("-", b"", "holds no size");
    assert_refused("-", b"\n\nx8\n", "line 3: size 'x8'");
    assert_refused("-", b"8\0\r\0\n\0", "not text");
    assert_refused("-", &[b'1'; (1 << 20) + 1], "longer than");
    let (status, out, _) = run("-", b"8\n33\n4\n");
    assert_eq!((status, out.as_str()), (2, "92\n"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = command("-").spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"1..32\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    let output = command("8").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
}

#[test]
fn a_long_count_reports_in_plain_lines_and_prints_no_partial_sum() {
    let mut child = command("26 --threads 1").spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines().take(2);
    let lines: Vec<String> = lines.map(Result::unwrap).collect();
    child.kill().unwrap();
    assert!(lines[0].starts_with("n = 26: 0.") && lines[0].ends_with(" left"), "{lines:?}");
    assert!(lines[1].contains("--checkpoint"), "{lines:?}");
    assert_eq!(child.wait_with_output().unwrap().stdout, b"");
}

#[test]
fn the_other_questions_have_text_json_and_a_picture() {
    assert_eq!(printed("3..5 --symmetry quarter-turn", b""), "3 0\n4 2\n5 2\n");
    assert_eq!(printed("4 --by-square --block 0,1", b""), "0 0 1 0\n1 0 0 0\n0 0 0 1\n0 1 0 0\n");
    assert_eq!(printed("4 --by-column --one-based --block 1,2", b""), "1 0\n2 0\n3 1\n4 0\n");
    let object = |arguments| serde_json::from_str::<Value>(&printed(arguments, b"")).unwrap();
    assert_eq!(object("4 --by-square --json")["by_square"][1], json!(["1", "0", "0", "1"]));
    assert_eq!(object("8 --by-class --json")["by_class"][3], json!({"size": 8, "count": "11"}));
    assert!(printed("8 --by-square --format svg", b"").contains("<title>(0,3): 18</title>"));
    for (arguments, cause) in [
        ("8 --by-square --by-column", "a count answers one question"),
        ("8 --by-class --queen 0,0", "break the symmetries"),
        ("8 --format svg", "only for a count --by-square"),
        ("7..8 --by-square --format svg", "a single size"),
        ("8 --block 0,0 --plan 1", "plan 2 can"),
    ] {
        assert_refused(arguments, b"", cause);
    }
}
