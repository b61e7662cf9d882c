//! Opening a checkpoint, and counting into it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use queencount::{Checkpoint, Count, Counter, Error, Ledger, Shard};

use crate::cli::args::checkpoints;
use crate::cli::failure::Failure;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, remark};
use crate::cli::stop::{Stop, survive_file_size_limit};

/// A requeued job can start while its old copy is still saving.
const LOCK_PATIENCE: Duration = Duration::from_secs(60);
const LOCK_RETRY: Duration = Duration::from_millis(100);

/// Calls `open_checkpoint`, and goes on trying for a while if another run has the file.
pub(crate) fn open(
    stop: &Stop,
    open_checkpoint: impl Fn() -> Result<Checkpoint, Error>,
) -> Result<Checkpoint, Failure> {
    survive_file_size_limit()?;
    let mut waiting_since = None;
    loop {
        match open_checkpoint() {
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

/// Counts the blocks of `shard` that neither `checkpoint` nor `skipped` holds, and returns the count
/// if the checkpoint then holds all of it.
pub(crate) fn count(
    counter: &Counter,
    checkpoint: &mut Checkpoint,
    (shard, skipped): (Shard, Option<&Ledger>),
    stop: &Stop,
    output: Output,
) -> Result<Option<Count>, Failure> {
    let recorded_before = checkpoint.ledger().recorded();
    if recorded_before > 0 {
        output.aside(&format!("resuming: {}", holdings(checkpoint)));
    }
    if let Some(skipped) = skipped {
        output.aside(&format!("skipping: other files hold {}", coverage(skipped)));
    }
    let n = checkpoint.ledger().plan().problem().size();
    let mut reporter = Reporter::new(n, output).timing(!output.quiet);
    let outcome = counter.count_into(checkpoint, shard, skipped, |progress| {
        reporter.show(progress);
        stop.check()
    });
    reporter.finish(outcome.as_ref().ok().and_then(Option::as_ref));
    let held = holdings(checkpoint);
    let count = match outcome {
        Err(Error::Stopped) if checkpoint.ledger().recorded() == recorded_before => {
            return Err(stop.failure(&format!("no block was finished in that time, and {held}")));
        }
        Err(Error::Stopped) => {
            return Err(stop.failure(&format!("{held}; the same command resumes")));
        }
        outcome => outcome?,
    };
    let complete = match (shard, &count) {
        (Shard::WHOLE, Some(_)) => "the count is complete".into(),
        (Shard::WHOLE, None) => "the rest of the count is complete".into(),
        (_, Some(_)) => format!("shard {shard} is complete, and so is the count"),
        (_, None) => format!("shard {shard} is complete"),
    };
    let advice = skipped.map_or("", |_| "; merge it with the skipped files");
    output.aside(&format!("{complete}: {held}{advice}"));
    Ok(count)
}

/// Such as `q.ckpt holds 5 of 9 blocks`.
pub(crate) fn holdings(checkpoint: &Checkpoint) -> String {
    format!("{} holds {}", checkpoint.path().display(), coverage(checkpoint.ledger()))
}

pub(crate) fn coverage(ledger: &Ledger) -> String {
    format!("{} of {} blocks", ledger.recorded(), ledger.blocks())
}
