//! What computed a block.

use std::fmt;
use std::str::FromStr;

use queencount_simd::Kernel;
use queencount_simd::names::UnknownName;

/// What computes a block. It displays and parses as the name of the kernel, or as `gpu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backend {
    /// The CPU, with this kernel.
    Cpu(Kernel),
    /// An NVIDIA GPU.
    Gpu,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu(kernel) => kernel.fmt(f),
            Self::Gpu => f.pad("gpu"),
        }
    }
}

impl FromStr for Backend {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        if text == "gpu" { Ok(Self::Gpu) } else { text.parse().map(Self::Cpu) }
    }
}
