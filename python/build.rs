//! Builds the `queencount` command, and leaves it where maturin packs it into the wheel.
//!
//! The wheel holds the program itself and no Python launcher, so signals, pipes and exit statuses
//! cannot differ from those of `cargo install`. Maturin builds either a module or a program, and a
//! crate cannot depend on a program, so this runs Cargo a second time.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Names a target folder whose release build may be reused. Cargo locks the folder of the profile
/// that it is building, so this must not be where the module itself is built for release.
const TARGET_DIR: &str = "QUEENCOUNT_COMMAND_TARGET_DIR";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_COMMAND").is_none() {
        return;
    }
    println!("cargo::rerun-if-env-changed={TARGET_DIR}");
    for source in ["src", "crates", "build.rs", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed=../{source}");
    }

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo names the output folder"));
    let target_dir = env::var_os(TARGET_DIR).map_or_else(|| out.join("cargo"), PathBuf::from);
    install_command(&out, &target_dir);

    let data = out.join(concat!("queencount-", env!("CARGO_PKG_VERSION"), ".data"));
    if data.exists() {
        fs::remove_dir_all(&data).expect("the last build's command can be removed");
    }
    fs::create_dir(&data).expect("the output folder is writable");
    fs::rename(out.join("bin"), data.join("scripts")).expect("Cargo installed the command");
}

/// Leaves a release build in `root/bin`.
fn install_command(root: &Path, target_dir: &Path) {
    let mut cargo = Command::new(env::var_os("CARGO").expect("Cargo names itself"));
    cargo.args(["install", "--path", "..", "--locked", "--no-track", "--force", "--root"]);
    cargo.arg(root).arg("--target-dir").arg(target_dir);
    // A build folder from the user's settings would be locked by the Cargo that runs this script.
    cargo.env("CARGO_BUILD_BUILD_DIR", target_dir);
    let [host, target] = ["HOST", "TARGET"].map(|it| env::var(it).expect("Cargo names both"));
    if target != host {
        cargo.args(["--target", &target]);
    }
    let status = cargo.status().expect("Cargo runs");
    assert!(status.success(), "the queencount command did not build");
}
