//! The ways in which a count can fail, and the limits that they speak of.

use crate::kernel::Kernel;

/// The largest board that can be counted.
pub const MAX_N: u32 = 32;

/// Well past any machine's cores; a larger number is a slip that would exhaust the memory.
pub(crate) const MAX_THREADS: usize = 4096;

/// Why there is no count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than [`MAX_N`].
    #[error("size {0} is too large: the largest is {MAX_N}")]
    SizeTooLarge(u32),
    /// The number of threads is zero, or above 4096.
    #[error("cannot use {0} threads: the number must be from 1 to {MAX_THREADS}")]
    BadThreadCount(usize),
    /// This CPU lacks the kernel's instructions.
    #[error("this CPU cannot run the {0} kernel, which needs {needs}", needs = .0.needs())]
    KernelUnavailable(Kernel),
    /// The system refused to start the threads, for the reason given.
    #[error("cannot start the threads: {0}")]
    ThreadsRefused(String),
    /// The observer asked to stop.
    #[error("the count was stopped")]
    Stopped,
}
