//! Tells the program which compiler built it, since a benchmark's scores depend on that.

use std::env;
use std::process::Command;

fn main() {
    let rustc = env::var_os("RUSTC").expect("Cargo names its compiler");
    let answer = Command::new(rustc).arg("--version").output().expect("the compiler runs");
    let mut compiler = String::from_utf8_lossy(&answer.stdout).trim().to_string();
    let level = env::var("OPT_LEVEL").expect("Cargo names its level of optimisation");
    // Level 3 is that of a release. Any other level is far slower, which a result must show.
    if level != "3" {
        compiler += &format!(", opt-level {level}");
    }
    println!("cargo::rustc-env=QUEENCOUNT_COMPILER={compiler}");
    println!("cargo::rerun-if-changed=build.rs");
}
