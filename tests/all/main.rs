//! The tests of the library and of the command. They are one program, so that they link once.

mod audits;
mod bench;
mod boards;
mod boards_cli;
mod check;
mod checkpoint_formats;
mod cli;
mod common;
mod counts;
mod drawing;
mod elsewhere;
mod estimates;
mod examples;
#[cfg(target_os = "linux")]
mod gpu;
mod long_counts;
mod manuals;
mod problems;
mod rebalancing;
#[cfg(target_os = "linux")]
#[path = "../../crates/cuda/shim/mod.rs"]
mod shim;
mod symmetry;
mod verify;

#[cfg(target_os = "linux")]
const SHIM_SOURCES: &str = "crates/cuda/shim";

#[cfg(not(target_os = "linux"))]
#[test]
#[ignore = "the stand-in for NVIDIA's driver runs only on Linux"]
fn the_command_on_gpus() {
    panic!("run these tests on Linux");
}
