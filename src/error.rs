//! The ways in which a count can fail, and the limits that they speak of.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::simd::{Instructions, Kernel};

/// The largest board that can be counted.
pub const MAX_N: u32 = 32;

/// More than any machine has cores. A larger number is a mistake, and would exhaust the memory.
pub(crate) const MAX_THREADS: usize = 4096;

/// More than any cluster's job arrays hold, and still few enough to list.
pub(crate) const MAX_SHARDS: u32 = 1_000_000;

/// Why there is no count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than [`MAX_N`].
    #[error("size {0} is too large: the largest is {MAX_N}")]
    SizeTooLarge(u32),
    /// No plan counts this problem in the way that was asked for, for the reason given.
    #[error("{0}")]
    Unsupported(String),
    /// The sums of a finished count contradict each other, so some subtotal is wrong.
    #[error("{0}")]
    Inconsistent(String),
    /// The number of threads is zero, or above 4096.
    #[error("cannot use {0} threads: the number must be from 1 to {MAX_THREADS}")]
    BadThreadCount(usize),
    /// This CPU lacks the kernel's instructions.
    #[error("this CPU cannot run the {0} kernel, which needs {needs}", needs = .0.needs())]
    KernelUnavailable(Kernel),
    /// The system refused to start the threads, for the reason given.
    #[error("cannot start the threads: {0}")]
    ThreadsRefused(String),
    /// There is no GPU to be had, for the reason given.
    #[error("found no GPU: {0}")]
    NoGpu(String),
    /// A GPU cannot start, cannot hold the board, or failed in mid-count. Nothing that it left
    /// unfinished is counted.
    #[error("GPU {index} ({name}) cannot count: {cause}")]
    #[non_exhaustive]
    GpuFailed {
        /// As [`Gpu::index`](crate::Gpu::index).
        index: usize,
        /// As [`Gpu::name`](crate::Gpu::name).
        name: String,
        /// What went wrong, in words.
        cause: String,
    },
    /// The observer asked to stop.
    #[error("the count was stopped")]
    Stopped,
    /// This text is no possible shard.
    #[error(
        "'{0}' is no shard: write I/K, with I from 0 to K - 1 and K up to {MAX_SHARDS}; a range \
         of shards is written like 3-5/12"
    )]
    BadShard(String),
    /// The file is unreadable, damaged, too new, of another count, or no checkpoint at all.
    #[error("cannot use {}: {cause}", path.display())]
    #[non_exhaustive]
    BadCheckpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, in words.
        cause: String,
    },
    /// No file was given that is not empty.
    #[error("the files are empty, so there is no count to read")]
    NoCheckpoint,
    /// Another run has this checkpoint open.
    #[error("{} is in use by another run", .0.display())]
    Locked(PathBuf),
    /// The checkpoint cannot be written. What it held is still good.
    #[error("cannot save to {}: {cause}", path.display())]
    #[non_exhaustive]
    CannotSave {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: String,
    },
    /// Two records of one block disagree, so one of them is wrong.
    #[error(
        "conflict in block {block}: {} has {}, but {} has {}",
        files[0].display(), subtotals[0], files[1].display(), subtotals[1]
    )]
    #[non_exhaustive]
    Conflict {
        /// The number of the block.
        block: u64,
        /// The two subtotals.
        subtotals: [u128; 2],
        /// The file of each.
        files: [PathBuf; 2],
    },
}

impl Kernel {
    pub(crate) fn checked(self) -> Result<Instructions, Error> {
        self.instructions().ok_or(Error::KernelUnavailable(self))
    }
}

impl Error {
    pub(crate) fn bad_file<C: Display>(path: &Path) -> impl Fn(C) -> Self {
        move |cause| Self::BadCheckpoint { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn cannot_save<C: Display>(path: &Path) -> impl Fn(C) -> Self {
        move |cause| Self::CannotSave { path: path.into(), cause: cause.to_string() }
    }
}
