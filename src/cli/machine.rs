//! The options that say what to count with.

use clap::{Args, ValueEnum};
use queencount::{Counter, Error, Kernel, Method};

#[derive(Args)]
pub(super) struct Machine {
    /// Threads to use [default: one per available CPU]
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = parse_threads)]
    threads: Option<usize>,
    /// Instructions to use; auto is the fastest that this CPU has
    #[arg(long, value_enum, default_value_t = KernelChoice::Auto)]
    kernel: KernelChoice,
    /// Where to count
    #[arg(long, value_enum, default_value_t = Device::Cpu)]
    device: Device,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum MethodChoice {
    Split,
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

#[derive(Clone, Copy, ValueEnum)]
enum Device {
    Cpu,
}

fn parse_threads(text: &str) -> Result<usize, &'static str> {
    text.parse().map_err(|_| "expected a whole number of threads, such as 4")
}

impl Machine {
    pub(super) fn counter(&self) -> Result<Counter, Error> {
        let mut counter = match self.device {
            Device::Cpu => Counter::new(),
        };
        if let Some(threads) = self.threads {
            counter = counter.with_threads(threads)?;
        }
        match self.kernel {
            KernelChoice::Auto => Ok(counter),
            KernelChoice::Portable => counter.with_kernel(Kernel::Portable),
            KernelChoice::Avx2 => counter.with_kernel(Kernel::Avx2),
            KernelChoice::Avx512 => counter.with_kernel(Kernel::Avx512),
            KernelChoice::Neon => counter.with_kernel(Kernel::Neon),
        }
    }
}
