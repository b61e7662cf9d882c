//! The command on GPUs, which crates/cuda/shim plays: good ones, small ones, and ones that fail.

use std::collections::HashSet;
use std::fs;
use std::process::Child;
use std::time::Duration;

use crate::common::{Folder, assert_refused, command, ended, run};
use queencount::{Kernel, Ledger};
use serde_json::{Value, json};

/// A folder, on a machine with the GPUs that `SHIM_GPUS` would describe.
struct Machine(Folder, &'static str);

impl Machine {
    fn with(gpus: &'static str) -> Self {
        Self(Folder::new(), gpus)
    }

    fn start(&self, arguments: &str) -> Child {
        let mut command = command(arguments);
        command.env("LD_LIBRARY_PATH", &*crate::shim::FOLDER).env("SHIM_GPUS", self.1);
        command.env("SHIM_LOG", "log").current_dir(&self.0.0).spawn().unwrap()
    }

    fn expect(&self, status: i32, arguments: &str) -> (String, String) {
        ended(status, self.start(arguments))
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.expect(0, &format!("{arguments} --json")).0).unwrap()
    }

    fn assert_fails(&self, status: i32, arguments: &str, cause: &str) {
        let (out, errors) = self.expect(status, arguments);
        assert!(out.is_empty() && errors.lines().count() == 1, "{arguments}: {out}{errors}");
        assert!(errors.contains(cause), "{arguments}: {errors}");
    }

    /// The GPUs that were started since the last call, and any faults.
    fn log(&self) -> String {
        let log = fs::read_to_string(self.0.path("log")).unwrap_or_default();
        fs::write(self.0.path("log"), "").unwrap();
        let mut gpus: Vec<&str> = log.lines().collect();
        gpus.sort_unstable();
        gpus.join(" ")
    }

    /// The kernel of each record in the checkpoint `q`.
    fn kernels(&self) -> Vec<String> {
        let records = self.0.records("q");
        records.iter().filter_map(|line| line.split([' ', '/']).nth(2)).map(String::from).collect()
    }

    fn wait_for_record(&self, beyond: usize, child: &mut Child) {
        while self.kernels().len() <= beyond && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

#[test]
fn without_a_gpu_there_is_one_line_and_everything_else_works() {
    for arguments in
        ["8 --device gpu", "8 --gpus 0", "info --device gpu", "estimate 20 --device gpu"]
    {
        let (status, out, errors) = run(arguments, b"");
        assert_eq!((status, out.as_str(), errors.lines().count()), (1, "", 1), "{errors}");
        assert!(errors.starts_with("error: found no GPU: "), "{errors}");
    }
    let (status, out, errors) = run("7..8 --device all", b"");
    assert_eq!((status, out.as_str(), errors.lines().count()), (0, "7 40\n8 92\n", 1));
    assert!(errors.starts_with("warning: found no GPU: "), "{errors}");
    assert!(run("info", b"").1.contains("gpus:    none: "));

    Machine::with("").assert_fails(1, "8 --device gpu --checkpoint q", "found no GPU: no device");
    let mut old = command("8 --device gpu");
    old.env("LD_LIBRARY_PATH", &*crate::shim::FOLDER).env("SHIM_VERSION", "11080");
    assert!(ended(1, old.spawn().unwrap()).1.contains("is for CUDA 11.8; 12.0 is needed"));
}

#[test]
fn what_a_gpu_cannot_do_is_refused() {
    for (arguments, cause) in [
        ("8 --device tpu", "cpu, gpu, all"),
        (
            "8 --device gpu --method backtrack",
            "backtracking is for the CPU alone: drop --device gpu",
        ),
        ("8 --gpus 0 --by-column", "(by-column) by plan 2 is for the CPU alone: drop --gpus"),
        ("8 --device gpu --queen 0,0", "a count of completions is for the CPU"),
        ("8 --device gpu --kernel portable", "the portable kernel is for the CPU"),
        ("8 --device cpu --gpus 0", "--gpus does not go with --device cpu"),
        ("8 --gpus 0,x", "such as 0,2"),
        ("8 --gpus -1", "such as 0,2"),
        ("verify 4..5 --device gpu --method backtrack", "backtracking is for the CPU"),
        ("bench --device gpu", "bench is for the CPU"),
    ] {
        assert_refused(arguments, b"", cause);
    }
    Machine::with("ok ok").assert_fails(2, "8 --gpus 2", "no GPU 2: they are numbered from 0 to 1");
}

#[test]
fn the_options_choose_the_devices() {
    let machine = Machine::with("ok pools=0 shared=8192");
    let cpu = Kernel::available()[0].to_string();
    for (options, started, kernel, gpus) in [
        ("", "", cpu.as_str(), Value::Null),
        (" --device cpu", "", &cpu, Value::Null),
        (" --device auto", "", &cpu, Value::Null),
        (" --device all --method backtrack", "", &cpu, Value::Null),
        (" --device gpu", "0 1 2", "gpu", json!([0, 1, 2])),
        (" --gpus 1", "1", "gpu", json!([1])),
        (" --gpus 2,0,2", "0 2", "gpu", json!([0, 2])),
        (" --device all --gpus 2", "2", &cpu, json!([2])),
    ] {
        let count = machine.json(&format!("12{options}"));
        assert_eq!((&count["count"], &count["kernel"]), (&json!("14200"), &json!(kernel)));
        assert_eq!((machine.log().as_str(), &count["gpus"]), (started, &gpus), "{options}");
    }
    assert_eq!(machine.expect(0, "7..9 --gpus 0 --unique").0, "7 6\n8 12\n9 46\n");
    assert_eq!(machine.log(), "0");
    assert_eq!(machine.expect(0, "verify 0..11 --gpus 1").0.matches(" ok\n").count(), 12);
    assert_eq!(machine.log(), "1");
}

#[test]
fn auto_takes_the_gpus_for_a_long_count_and_says_so() {
    // The shim would need a minute to end a launch of this size, so it gets too little memory.
    let (_, errors) = Machine::with("memory=9").expect(3, "26 --device auto --time-limit 300ms");
    assert!(errors.starts_with("n = 26: using GPU 0 (shim) beside the CPU\n"), "{errors}");
    Machine::with("").assert_fails(3, "26 --device auto --time-limit 300ms", "at the time limit");
}

#[test]
fn info_lists_the_gpus_without_starting_them() {
    let machine = Machine::with("ok memory=512");
    let gpu = |index, memory: u64, used| json!({"index": index, "name": "shim", "memory": memory << 20, "used": used});
    assert_eq!(
        machine.json("info --gpus 1")["gpus"],
        json!([gpu(0, 1024, false), gpu(1, 512, true)])
    );
    assert!(machine.expect(0, "info").0.ends_with("gpu 1:   shim, 0.5 GiB, not used\n"));
    assert_eq!(machine.log(), "");
}

#[test]
fn a_gpu_that_cannot_hold_the_count_says_why() {
    for (gpu, n, cause) in [
        ("memory=400", 32, "n = 32 needs 503 MiB of memory, and 400 are free"),
        ("shared=4096", 12, "it has 4096 bytes of shared memory; 8192 are needed"),
        ("capability=6", 12, "its compute capability is 6; 7 is needed"),
    ] {
        let cause = format!("error: GPU 0 (shim) cannot count: {cause}");
        Machine::with(gpu).assert_fails(1, &format!("{n} --device gpu"), &cause);
    }
    Machine::with("memory=400").assert_fails(1, "estimate 32 --device gpu", "needs 503 MiB");
}

#[test]
fn a_failed_launch_stops_the_count_with_its_cause_and_loses_no_finished_work() {
    for (gpu, cause) in
        [("watchdog=70", "a launch timed out (CUDA error 702)"), ("refuses=70", "was refused")]
    {
        let machine = Machine::with(gpu);
        machine.assert_fails(1, "13 --device gpu --checkpoint q", cause);
        let ledger = Ledger::read([machine.0.path("q")]).unwrap();
        assert!((1..ledger.blocks()).contains(&ledger.missing()), "{ledger:?}");
        assert_eq!(machine.expect(0, "13 --checkpoint q").0, "73712\n");
    }
}

#[test]
fn no_launch_can_fail_unnoticed() {
    for fault in ["watchdog", "refuses"] {
        let mut outcomes = (1..).map(|launch| {
            let machine = Machine::with(format!("{fault}={launch}").leak());
            let output = machine.start("12 --device gpu").wait_with_output().unwrap();
            let has_failed = machine.log().contains("fault");
            let expected = if has_failed { (Some(1), "") } else { (Some(0), "14200\n") };
            assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stdout)), expected);
            has_failed
        });
        assert!(outcomes.position(|has_failed| !has_failed) > Some(20));
    }
}

#[test]
fn the_work_of_a_failed_gpu_goes_to_the_others() {
    let (out, errors) = Machine::with("watchdog=5 ok memory=9").expect(0, "13 --device gpu");
    let warnings: HashSet<&str> = errors.lines().filter_map(|line| line.get(..14)).collect();
    assert_eq!((out.as_str(), warnings), ("73712\n", ["warning: GPU 0", "warning: GPU 2"].into()));

    let (out, errors) = Machine::with("watchdog=2").expect(0, "18 --device all --quiet");
    assert_eq!(out, "666090624\n");
    assert!(errors.ends_with("(CUDA error 702); its work goes to the others\n"), "{errors}");
}

#[test]
fn a_watchdog_that_loses_every_gpu_says_that_the_process_must_start_again() {
    let advice = "may have lost CUDA on all its GPUs until it is started again";
    let machine = Machine::with("watchdog=5,spreads=1 ok");
    let (out, errors) = machine.expect(1, "14 --device gpu --checkpoint q --quiet");
    assert!(out.is_empty() && errors.lines().count() == 2, "{out}{errors}");
    assert!(errors.lines().all(|line| line.contains(advice)), "{errors}");
    assert_eq!(machine.expect(0, "14 --gpus 1 --checkpoint q").0, "365596\n");

    // The CPU finishes the count in which the GPUs are lost, and any that follows.
    let machine = Machine::with("watchdog=2,spreads=1 ok");
    let (out, errors) = machine.expect(0, "17..18 --device all --quiet");
    assert_eq!(out, "17 95815104\n18 666090624\n");
    assert!(errors.contains(advice), "{errors}");
}

#[test]
fn a_toolkits_stub_is_named_as_the_cause() {
    let mut with_stub = command("8 --device gpu");
    with_stub.env("LD_LIBRARY_PATH", &*crate::shim::FOLDER).env("SHIM_STUB", "1");
    let (_, errors) = ended(1, with_stub.spawn().unwrap());
    let advice = format!("remove '{}' from LD_LIBRARY_PATH", crate::shim::FOLDER.display());
    assert!(errors.contains("stub libcuda.so") && errors.contains(&advice), "{errors}");
}

#[test]
fn gpus_with_the_shared_memory_of_real_cards_count_rightly() {
    for gpu in ["multiprocessor=100", "multiprocessor=164", "multiprocessor=228"] {
        assert_eq!(Machine::with(gpu).expect(0, "13 --device gpu").0, "73712\n", "{gpu}");
    }
}

#[test]
fn a_count_moves_between_devices_and_each_audits_the_other() {
    let machine = Machine::with("ok");
    let mut child = machine.start("14 --checkpoint q --device gpu");
    machine.wait_for_record(0, &mut child);
    child.kill().unwrap();
    child.wait().unwrap();
    machine.expect(0, "14 --checkpoint q --shard 1/3");
    machine.expect(0, "14 --checkpoint q --shard 2/3 --device gpu");
    assert_eq!(machine.expect(0, "14 --checkpoint q --device all").0, "365596\n");
    assert_eq!(machine.json("merge q")["confirmations"], "0", "a block was done twice");

    let audit = machine.json("audit q --all --device all");
    let kernels = json!(["gpu", Kernel::available()[0].to_string()]);
    assert_eq!((&audit["passed"], &audit["kernels"]), (&json!(true), &kernels));
    assert_eq!(audit["by_same_kernel"], "0");
    assert_eq!(machine.json("audit q --sample 3 --device gpu")["kernels"], json!(["gpu"]));
}

#[test]
fn a_signal_stops_the_gpus_and_saves() {
    let machine = Machine::with("ok");
    let mut child = machine.start("16 --checkpoint q --device gpu --quiet");
    machine.wait_for_record(0, &mut child);
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let (out, errors) = ended(3, child);
    let held = format!("stopped by a signal; q holds {} of", machine.kernels().len());
    assert!(out.is_empty() && errors.contains(&held), "{errors}");
    assert!(machine.kernels().iter().all(|kernel| kernel == "gpu"));
    assert_eq!(machine.expect(0, "16 --checkpoint q").0, "14772512\n");
}

#[test]
fn an_estimate_samples_the_gpus() {
    let estimate = Machine::with("ok memory=9").json("estimate 15 --device gpu --sample-for 100ms");
    assert_eq!((&estimate["kernel"], &estimate["gpus"]), (&json!("gpu"), &json!([0, 1])));
    assert!(estimate["seconds"].as_f64().unwrap() > 0.0, "{estimate}");
}
