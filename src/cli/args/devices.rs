//! The options that say where to count: on the CPU, on GPUs, or on both.

use std::cell::OnceCell;

use clap::{Args, ValueEnum};
use queencount::{Counter, Gpu, Method, PlanName};

use crate::cli::failure::Failure;
use crate::cli::output::{Output, remark};

/// A GPU takes a few seconds to start, the first time.
const SECONDS_WORTH_A_GPU: f64 = 5.0;

#[derive(Args)]
pub(crate) struct Devices {
    /// Where to count [default: cpu, or gpu if --gpus is given]
    #[arg(long, value_enum)]
    device: Option<Device>,
    /// Which GPUs to use, such as 0,2, by the numbers that info shows [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_index)]
    #[arg(allow_negative_numbers = true)]
    gpus: Vec<usize>,
    /// The GPUs are kept, so that a range of sizes starts them only once.
    #[arg(skip)]
    found: OnceCell<Vec<Gpu>>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Device {
    /// The CPU alone
    Cpu,
    /// NVIDIA GPUs alone
    Gpu,
    /// The CPU together with any GPUs
    All,
    /// The CPU alone for a short count, and together with any GPUs for a long one
    Auto,
}

fn parse_index(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().map_err(|_| "expected the numbers of GPUs, such as 0,2")
}

impl Devices {
    fn device(&self) -> Device {
        self.device.unwrap_or(if self.gpus.is_empty() { Device::Cpu } else { Device::Gpu })
    }

    pub(crate) fn check(&self) -> Result<(), Failure> {
        if self.device() == Device::Cpu && !self.gpus.is_empty() {
            return Err(Failure::Input("--gpus does not go with --device cpu".into()));
        }
        Ok(())
    }

    /// Refuses to do on GPUs alone what only the CPU can.
    pub(crate) fn need_cpu_for(&self, what: &str) -> Result<(), Failure> {
        if self.device() == Device::Gpu {
            let option = if self.device.is_some() { "--device gpu" } else { "--gpus" };
            return Err(Failure::Input(format!("{what} is for the CPU alone: drop {option}")));
        }
        Ok(())
    }

    /// Refuses to count on GPUs alone by a plan that only the CPU has.
    pub(crate) fn check_for(&self, plan: &PlanName) -> Result<(), Failure> {
        match plan.method() {
            _ if plan.runs_on_gpus() => Ok(()),
            _ if !plan.problem().is_plain() => self.need_cpu_for("a count of completions"),
            Method::Backtrack => self.need_cpu_for("backtracking"),
            _ => self.need_cpu_for(&format!(
                "a count of {} by plan {}",
                plan.problem(),
                plan.version()
            )),
        }
    }

    /// `counter`, with the GPUs that are to count by `plan`.
    pub(crate) fn equip_for(
        &self,
        counter: &Counter,
        plan: &PlanName,
        output: Output,
    ) -> Result<Counter, Failure> {
        self.check_for(plan)?;
        match plan.runs_on_gpus() {
            true => self.equip(counter, plan.problem().size(), output),
            false => Ok(counter.clone()),
        }
    }

    /// `counter`, with the GPUs that are to count the plain board of `n`.
    pub(crate) fn equip(
        &self,
        counter: &Counter,
        n: u32,
        output: Output,
    ) -> Result<Counter, Failure> {
        let (device, counter) = (self.device(), counter.clone());
        if counter.method() != Method::Split {
            return self.need_cpu_for("backtracking").map(|()| counter);
        }
        if device == Device::Cpu || device == Device::Auto && !is_long(n, counter.threads()) {
            return Ok(counter);
        }
        let counter = counter.with_gpus(self.find()?.iter().cloned()).with_warnings(|error| {
            remark(&format!("warning: {error}; its work goes to the others"))
        });
        if device == Device::Auto && !counter.gpus().is_empty() {
            let names: Vec<String> = counter.gpus().iter().map(Gpu::to_string).collect();
            output.aside(&format!("n = {n}: using {} beside the CPU", names.join(", ")));
        }
        Ok(if device == Device::Gpu { counter } else { counter.with_cpu_beside_gpus() })
    }

    /// Finding no GPU is an error only if the CPU may not do the work instead.
    fn find(&self) -> Result<&[Gpu], Failure> {
        if let Some(found) = self.found.get() {
            return Ok(found);
        }
        let found = match Gpu::all() {
            Ok(all) if self.gpus.is_empty() => all,
            Ok(all) => {
                self.gpus.iter().map(|&index| pick(&all, index)).collect::<Result<_, _>>()?
            }
            Err(none) if self.device() == Device::Gpu || !self.gpus.is_empty() => Err(none)?,
            Err(none) => {
                if self.device() == Device::All {
                    remark(&format!("warning: {none}; the CPU counts alone"));
                }
                Vec::new()
            }
        };
        Ok(self.found.get_or_init(|| found))
    }
}

fn pick(all: &[Gpu], index: usize) -> Result<Gpu, Failure> {
    all.get(index).cloned().ok_or_else(|| {
        let last = all.len() - 1;
        Failure::Input(format!("there is no GPU {index}: they are numbered from 0 to {last}"))
    })
}

/// Whether the CPU would need long enough to repay starting a GPU. One AVX-512 thread takes about 8
/// seconds at n = 20, and 4.7 times as long for each size above.
fn is_long(n: u32, threads: usize) -> bool {
    8.0 * 4.7_f64.powf(f64::from(n) - 20.0) / threads as f64 > SECONDS_WORTH_A_GPU
}
