//! Opening a checkpoint, and counting into it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use queencount::{Checkpoint, Count, Counter, Error, Ledger, Problem, ShardRange};

use crate::cli::args::checkpoints;
use crate::cli::failure::Failure;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, remark};
use crate::cli::stop::{Stop, survive_file_size_limit};

/// A requeued job can start while its old copy is still saving.
const LOCK_PATIENCE: Duration = Duration::from_secs(60);
const LOCK_RETRY: Duration = Duration::from_millis(100);

/// Opens the checkpoint of `problem`, and waits for a while if another run has it.
pub(crate) fn open(
    counter: &Counter,
    path: &Path,
    problem: &Problem,
    stop: &Stop,
) -> Result<Checkpoint, Failure> {
    survive_file_size_limit()?;
    let mut waiting_since = None;
    loop {
        match counter.open_checkpoint(path, problem) {
            Err(locked @ Error::Locked(_)) => {
                let since = waiting_since.get_or_insert_with(|| {
                    remark(&format!("{locked}; waiting up to a minute for its lock"));
                    Instant::now()
                });
                if since.elapsed() >= LOCK_PATIENCE {
                    return Err(locked.into());
                }
                if stop.check().is_break() {
                    return Err(stop.failure(&locked.to_string()));
                }
                std::thread::sleep(LOCK_RETRY);
            }
            opened => return Ok(opened?),
        }
    }
}

/// Reads the files of `--skip`. There is no ledger if there are none, or if all are empty.
pub(crate) fn read_skipped(names: &[PathBuf]) -> Result<Option<Ledger>, Failure> {
    match Ledger::read(checkpoints::expand(names)?) {
        Err(Error::NoCheckpoint) => Ok(None),
        ledger => Ok(Some(ledger?)),
    }
}

/// The blocks that one run is to count, and the name of its checkpoint.
pub(crate) struct Share<'a> {
    pub(crate) path: &'a Path,
    pub(crate) shards: ShardRange,
    pub(crate) skipped: Option<&'a Ledger>,
}

impl Share<'_> {
    /// Counts into `checkpoint`, and returns the count if the file then holds all of it.
    pub(crate) fn count(
        &self,
        counter: &Counter,
        checkpoint: &mut Checkpoint,
        stop: &Stop,
        output: Output,
    ) -> Result<Option<Count>, Failure> {
        let held = |ledger: &Ledger| format!("{} holds {}", self.path.display(), coverage(ledger));
        let missing_before = checkpoint.ledger().missing();
        if missing_before < checkpoint.ledger().blocks() {
            output.aside(&format!("resuming: {}", held(checkpoint.ledger())));
        }
        if let Some(skipped) = self.skipped {
            output.aside(&format!("skipping: other files hold {}", coverage(skipped)));
        }
        let mut reporter = Reporter::new(checkpoint.ledger().n(), output);
        let outcome = counter.resume_shards(checkpoint, self.shards, self.skipped, |progress| {
            reporter.show(progress);
            stop.check()
        });
        reporter.finish(outcome.as_ref().ok().and_then(Option::as_ref));
        let (held, missing) = (held(checkpoint.ledger()), checkpoint.ledger().missing());
        match outcome {
            Err(Error::Stopped) if missing == missing_before => {
                Err(stop.failure(&format!("no block was finished in that time, and {held}")))
            }
            Err(Error::Stopped) => Err(stop.failure(&format!("{held}; the same command resumes"))),
            Ok(None) => {
                output.aside(&self.finished(&held));
                Ok(None)
            }
            outcome => Ok(outcome?),
        }
    }

    fn finished(&self, held: &str) -> String {
        let what = match self.shards {
            ShardRange::WHOLE => "the rest of the count".into(),
            shards => format!("shard {shards}"),
        };
        let advice = self.skipped.map_or("", |_| "; merge it with the skipped files");
        format!("{what} is finished: {held}{advice}")
    }
}

pub(crate) fn coverage(ledger: &Ledger) -> String {
    format!("{} of {} blocks", ledger.blocks() - ledger.missing(), ledger.blocks())
}
