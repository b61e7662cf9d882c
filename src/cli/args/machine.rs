//! The options that say what to count with.

use clap::{Args, ValueEnum};
use queencount::{Counter, Kernel, Method};

use crate::cli::args::devices::Devices;
use crate::cli::failure::Failure;

#[derive(Args)]
pub(crate) struct Machine {
    /// How many threads count on the CPU [default: one for each available CPU]
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = parse_threads)]
    threads: Option<usize>,
    /// Which vector instructions to use; auto picks the fastest that this CPU has
    #[arg(long, value_enum, default_value_t = KernelChoice::Auto)]
    kernel: KernelChoice,
    #[command(flatten)]
    pub(crate) devices: Devices,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum MethodChoice {
    /// Count the black and the white squares apart, and multiply
    Split,
    /// Visit every solution
    Backtrack,
}

impl From<MethodChoice> for Method {
    fn from(choice: MethodChoice) -> Self {
        match choice {
            MethodChoice::Split => Self::Split,
            MethodChoice::Backtrack => Self::Backtrack,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum KernelChoice {
    Auto,
    Portable,
    Avx2,
    Avx512,
    Neon,
}

fn parse_threads(text: &str) -> Result<usize, &'static str> {
    text.parse().map_err(|_| "expected a whole number of threads, such as 4")
}

impl Machine {
    /// A counter for the CPU alone. [`Devices::equip`] adds any GPUs.
    pub(crate) fn counter(&self) -> Result<Counter, Failure> {
        self.devices.check()?;
        let counter =
            self.threads.map_or(Ok(Counter::new()), |it| Counter::new().with_threads(it))?;
        let kernel = match self.kernel {
            KernelChoice::Auto => return Ok(counter),
            KernelChoice::Portable => Kernel::Portable,
            KernelChoice::Avx2 => Kernel::Avx2,
            KernelChoice::Avx512 => Kernel::Avx512,
            KernelChoice::Neon => Kernel::Neon,
        };
        self.devices.need_cpu_for(&format!("the {kernel} kernel"))?;
        Ok(counter.with_kernel(kernel)?)
    }
}
