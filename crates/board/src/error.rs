//! The ways in which a count can fail, and the limits that they speak of.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use queencount_simd::KernelUnavailable;

use crate::form::Form;
use crate::square::{Conflict, Numbering, Square};

/// The largest board that can be counted.
pub const MAX_N: u32 = 32;

/// More than any machine has cores. A larger number is a mistake, and would exhaust the memory.
pub const MAX_THREADS: usize = 4096;

/// More than any cluster's job arrays hold, and still few enough to list.
pub const MAX_SHARDS: u32 = 1_000_000;

/// Why a board cannot be set up, read, searched or counted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is too large for what was asked.
    #[error("size {n} is too large: the largest is {largest}")]
    TooLarge {
        /// Its size.
        n: u32,
        /// The limit.
        largest: u32,
    },
    /// A square is outside the board.
    #[error("{}", self.describe(Numbering::ZeroBased))]
    OffBoard {
        /// The square.
        square: Square,
        /// The board's size.
        n: u32,
    },
    /// A square is given as a queen's and as blocked.
    #[error("{}", self.describe(Numbering::ZeroBased))]
    QueenOnBlock(Square),
    /// Two given queens attack each other.
    #[error("{}", self.describe(Numbering::ZeroBased))]
    Attack(Conflict),
    /// A text can be read in two ways.
    #[error("line {line}: {meanings}")]
    Ambiguous {
        /// The line at fault, from 1.
        line: usize,
        /// Both readings, in words.
        meanings: String,
        /// The forms that would settle it if one were named.
        forms: Vec<Form>,
    },
    /// A text is malformed.
    #[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
    Unreadable {
        /// The line at fault, from 1, if it is a single one.
        line: Option<usize>,
        /// What is wrong.
        cause: String,
    },
    /// A table does not have one count for each square of the board.
    #[error("the table must have {n} rows of {n} counts")]
    WrongShape {
        /// The board's size.
        n: u32,
    },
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
    #[error(transparent)]
    KernelUnavailable(#[from] KernelUnavailable),
    /// The system refused to start the threads, for the reason given.
    #[error("cannot start the threads: {0}")]
    ThreadsRefused(String),
    /// There is no GPU to be had, for the reason given.
    #[error("found no GPU: {0}")]
    NoGpu(String),
    /// A GPU cannot start, cannot hold the board, or failed in mid-count. Nothing that it left
    /// unfinished is counted.
    #[error("GPU {index} ({name}) cannot count: {cause}")]
    GpuFailed {
        /// Its place among the GPUs.
        index: usize,
        /// The name of its model.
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
    BadCheckpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, in words.
        cause: String,
    },
    /// Some of the files to be read are as in [`Error::BadCheckpoint`]. Each comes with its cause.
    #[error("{}", name_files_by_cause(.0))]
    BadCheckpoints(Vec<(PathBuf, String)>),
    /// The files have no record yet.
    #[error("there is no record to audit yet")]
    NothingToAudit,
    /// No file was given that is not empty.
    #[error("the files are empty, so there is no count to read")]
    NoCheckpoint,
    /// Another run has this checkpoint open.
    #[error("{} is in use by another run", .0.display())]
    Locked(PathBuf),
    /// The checkpoint cannot be written. What it held is still good.
    #[error("cannot save to {}: {cause}", path.display())]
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
    Conflict {
        /// The number of the block.
        block: u64,
        /// The two subtotals.
        subtotals: [u128; 2],
        /// The file of each.
        files: [PathBuf; 2],
    },
}

fn name_files_by_cause(files: &[(PathBuf, String)]) -> String {
    let mut by_cause: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (path, cause) in files {
        by_cause.entry(cause).or_default().push(path.display().to_string());
    }
    let sentences = by_cause.iter().map(|(cause, paths)| match &paths[..] {
        [path] => format!("cannot use {path}: {cause}"),
        _ => format!("cannot use {}; for each, {cause}", paths.join(", ")),
    });
    sentences.collect::<Vec<_>>().join("; ")
}

impl Error {
    /// The message, with squares named by `numbering`. `Display` counts from 0.
    pub fn describe(&self, numbering: Numbering) -> String {
        match self {
            Self::OffBoard { square, n } => format!(
                "{} is off the board of {n} by {n}, whose first square is {}",
                numbering.name(*square),
                numbering.name(Square::new(0, 0))
            ),
            Self::QueenOnBlock(square) => {
                format!("the queen at {} stands on a blocked square", numbering.name(*square))
            }
            Self::Attack(conflict) => conflict.describe(numbering),
            _ => self.to_string(),
        }
    }

    /// Whether the request or its files are at fault, rather than the work or the machine.
    pub fn is_bad_input(&self) -> bool {
        !matches!(
            self,
            Self::Inconsistent(_)
                | Self::ThreadsRefused(_)
                | Self::NoGpu(_)
                | Self::GpuFailed { .. }
                | Self::Stopped
                | Self::NothingToAudit
                | Self::Locked(_)
                | Self::CannotSave { .. }
                | Self::Conflict { .. }
        )
    }

    /// Turns a request to stop into [`Error::Stopped`].
    #[doc(hidden)]
    pub fn unless(going_on: ControlFlow<()>) -> Result<(), Self> {
        going_on.continue_value().ok_or(Self::Stopped)
    }

    #[doc(hidden)]
    pub fn bad_file<C: Display>(path: &Path) -> impl Fn(C) -> Self {
        move |cause| Self::BadCheckpoint { path: path.into(), cause: cause.to_string() }
    }

    #[doc(hidden)]
    pub fn cannot_save<C: Display>(path: &Path) -> impl Fn(C) -> Self {
        move |cause| Self::CannotSave { path: path.into(), cause: cause.to_string() }
    }
}
