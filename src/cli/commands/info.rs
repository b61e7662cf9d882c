//! `queencount info`

use queencount::{Error, Gpu, Kernel, MAX_N};
use serde_json::{Value, json};

use crate::cli::args::machine::Machine;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, result, visible};

pub(crate) fn run(machine: &Machine, output: Output) -> Result<(), Failure> {
    let counter =
        machine.devices.equip(&machine.counter()?, MAX_N, Output { quiet: true, ..output })?;
    let (version, threads) = (env!("CARGO_PKG_VERSION"), counter.threads());
    let kernel = counter.kernel().to_string();
    let kernels: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
    let gpus = Gpu::all();
    let is_used = |gpu: &Gpu| counter.gpus().iter().any(|used| used.index() == gpu.index());
    if output.json {
        let describe = |gpu: &Gpu| json!({"index": gpu.index(), "name": gpu.name(), "memory": gpu.memory(), "used": is_used(gpu)});
        let gpus: Value = gpus.iter().flatten().map(describe).collect();
        return Ok(result(json!({
            "version": version, "threads": threads, "kernel": kernel, "kernels": kernels, "gpus": gpus
        }))?);
    }
    result(format_args!("version: {version}\nthreads: {threads}\nkernel:  {kernel}"))?;
    result(format_args!("kernels: {}", kernels.join(" ")))?;
    match gpus {
        Err(Error::NoGpu(cause)) => result(format_args!("gpus:    none: {cause}"))?,
        gpus => {
            for gpu in gpus? {
                let (name, gib) = (visible(gpu.name()), gpu.memory() as f64 / f64::from(1 << 30));
                let used = if is_used(&gpu) { "used" } else { "not used" };
                result(format_args!("gpu {}:   {name}, {gib:.1} GiB, {used}", gpu.index()))?;
            }
        }
    }
    Ok(())
}
