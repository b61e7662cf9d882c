//! The choice of instruction set, made at run time.

use std::fmt;
use std::str::FromStr;

use crate::names::{self, UnknownName};
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use crate::neon::Neon;
use crate::portable::Portable;
#[cfg(target_arch = "x86_64")]
use crate::{avx2::Avx2, avx512::Avx512};

/// The instructions that a count uses. All kernels give the same counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// For any CPU.
    Portable,
    /// For x86-64 from Haswell and Zen on.
    Avx2,
    /// For x86-64 with the AVX-512 of Ice Lake, Zen 4 or later.
    Avx512,
    /// For 64-bit Arm.
    Neon,
}

impl Kernel {
    /// Fastest first.
    const ALL: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// The kernels that this CPU can run, fastest first. [`Kernel::Portable`] is always among them.
    pub fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|kernel| kernel.instructions().is_ok()).collect()
    }

    /// The fastest kernel that this CPU can run.
    pub fn best() -> Self {
        Self::available()[0]
    }

    /// The proof that this CPU can run it.
    #[doc(hidden)]
    pub fn instructions(self) -> Result<Instructions, KernelUnavailable> {
        let instructions = match self {
            Self::Portable => Some(Instructions::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Avx2::detect().map(Instructions::Avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Avx512::detect().map(Instructions::Avx512),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon => Neon::detect().map(Instructions::Neon),
            _ => None,
        };
        instructions.ok_or(KernelUnavailable(self))
    }

    fn needs(self) -> &'static str {
        match self {
            Self::Portable => "nothing",
            Self::Avx2 => "x86-64 with AVX2 and BMI2",
            Self::Avx512 => "x86-64 with AVX-512 VBMI2, BITALG and GFNI",
            Self::Neon => "64-bit Arm",
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        })
    }
}

impl FromStr for Kernel {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        names::parse("kernel", text, &Self::ALL)
    }
}

/// This CPU lacks the instructions of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this CPU cannot run the {0} kernel, which needs {needs}", needs = .0.needs())]
pub struct KernelUnavailable(pub Kernel);

/// A kernel, with the proof that this CPU can run it.
#[derive(Clone, Copy)]
pub enum Instructions {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(Neon),
}

impl Instructions {
    pub fn fastest() -> Self {
        Kernel::best().instructions().expect("the best kernel is one that this CPU runs")
    }
}

/// Evaluates `body` with `v` bound to the vector type of `instructions`.
#[macro_export]
macro_rules! with_vectors {
    ($v:ident = $instructions:expr => $body:expr) => {
        match $instructions {
            $crate::Instructions::Portable($v) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::Instructions::Avx2($v) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::Instructions::Avx512($v) => $body,
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            $crate::Instructions::Neon($v) => $body,
        }
    };
}

/// Says once which kernels the tests cannot try. It writes past the test harness, which would hide
/// the output of a test that passes.
pub fn name_missing_kernels() {
    use std::io::Write;
    static SAID: std::sync::Once = std::sync::Once::new();
    SAID.call_once(|| {
        let is_missing = |kernel: &Kernel| kernel.instructions().is_err();
        for kernel in Kernel::ALL.into_iter().filter(is_missing) {
            let note = format!(
                "note: the {kernel} kernel is not tested here, since it needs {}\n",
                kernel.needs()
            );
            std::io::stderr().write_all(note.as_bytes()).unwrap();
        }
    });
}

/// Evaluates `body` for each kind of vector that this CPU has.
#[macro_export]
macro_rules! for_each_kernel {
    ($kernel:ident, $v:ident => $body:expr) => {{
        $crate::name_missing_kernels();
        for $kernel in $crate::Kernel::available() {
            $crate::with_vectors!($v = $kernel.instructions().unwrap() => $body);
            #[cfg(target_arch = "x86_64")]
            if let Ok($crate::Instructions::Avx512(wide)) = $kernel.instructions() {
                let $v = $crate::avx512_narrow::Avx512Narrow::from(wide);
                $body;
            }
        }
    }};
}
