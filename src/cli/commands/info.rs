//! `queencount info`

use queencount::{Backend, Error, Gpu, Kernel, MAX_N};
use serde::Serialize;

use crate::cli::args::machine::Machine;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, Text, json_result, result, visible};

#[derive(Serialize)]
struct Info {
    version: &'static str,
    threads: usize,
    /// The kernel that a count would use.
    kernel: Text<Backend>,
    /// All the kernels that this CPU can run.
    kernels: Vec<Text<Kernel>>,
    gpus: Vec<GpuInfo>,
    /// Why `gpus` is empty, if it is.
    #[serde(skip)]
    why_no_gpu: Option<String>,
}

#[derive(Serialize)]
struct GpuInfo {
    index: usize,
    name: String,
    /// In bytes.
    memory: u64,
    used: bool,
}

pub(crate) fn run(machine: &Machine, output: Output) -> Result<(), Failure> {
    // The largest size makes `--device auto` choose as it would for a long count.
    let counter =
        machine.devices.equip(&machine.counter()?, MAX_N, Output { quiet: true, ..output })?;
    let (gpus, why_no_gpu) = match Gpu::all() {
        Err(Error::NoGpu(cause)) => (Vec::new(), Some(cause)),
        gpus => (gpus?, None),
    };
    let describe = |gpu: &Gpu| GpuInfo {
        index: gpu.index(),
        name: gpu.name().into(),
        memory: gpu.memory(),
        used: counter.gpus().iter().any(|used| used.index() == gpu.index()),
    };
    let info = Info {
        version: env!("CARGO_PKG_VERSION"),
        threads: counter.threads(),
        kernel: Text(counter.backend()),
        kernels: Kernel::available().into_iter().map(Text).collect(),
        gpus: gpus.iter().map(describe).collect(),
        why_no_gpu,
    };
    Ok(if output.json { json_result(&info) } else { info.print() }?)
}

impl Info {
    fn print(&self) -> std::io::Result<()> {
        let Self { version, threads, kernel: Text(kernel), .. } = self;
        let kernels: Vec<String> = self.kernels.iter().map(|Text(it)| it.to_string()).collect();
        result(format_args!("version: {version}\nthreads: {threads}\nkernel:  {kernel}"))?;
        result(format_args!("kernels: {}", kernels.join(" ")))?;
        if let Some(cause) = &self.why_no_gpu {
            result(format_args!("gpus:    none: {}", visible(cause)))?;
        }
        for GpuInfo { index, name, memory, used } in &self.gpus {
            let (name, gib) = (visible(name), *memory as f64 / f64::from(1 << 30));
            let used = if *used { "used" } else { "not used" };
            result(format_args!("gpu {index}:   {name}, {gib:.1} GiB, {used}"))?;
        }
        Ok(())
    }
}
