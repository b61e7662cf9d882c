//! `queencount info`

use queencount::Kernel;
use serde_json::json;

use super::failure::Failure;
use super::machine::Machine;
use super::output::{Output, result};

pub(super) fn run(machine: &Machine, output: Output) -> Result<(), Failure> {
    let counter = machine.counter()?;
    let (version, threads) = (env!("CARGO_PKG_VERSION"), counter.threads());
    let kernel = counter.kernel().to_string();
    let kernels: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
    if output.json {
        result(
            json!({"version": version, "threads": threads, "kernel": kernel, "kernels": kernels}),
        )?;
    } else {
        result(format_args!("version: {version}\nthreads: {threads}\nkernel:  {kernel}"))?;
        result(format_args!("kernels: {}", kernels.join(" ")))?;
    }
    Ok(())
}
