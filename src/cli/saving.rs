//! Opening a checkpoint, and counting into it.

use std::path::Path;
use std::time::{Duration, Instant};

use queencount::{Checkpoint, Count, Counter, Error, Ledger, Problem, Shard};

use crate::cli::failure::Failure;
use crate::cli::output::progress::Reporter;
use crate::cli::output::{Output, remark};
use crate::cli::stop::{Stop, survive_file_size_limit};

/// A requeued job can start while its old copy is still saving.
const LOCK_PATIENCE: Duration = Duration::from_secs(60);
const LOCK_RETRY: Duration = Duration::from_millis(100);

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

/// Counts `shard` into the checkpoint at `path`; returns the count if the file then has all of it.
pub(crate) fn count(
    counter: &Counter,
    checkpoint: &mut Checkpoint,
    (path, shard): (&Path, Shard),
    stop: &Stop,
    output: Output,
) -> Result<Option<Count>, Failure> {
    let held = |ledger: &Ledger| format!("{} holds {}", path.display(), coverage(ledger));
    let missing_before = checkpoint.ledger().missing();
    if missing_before < checkpoint.ledger().blocks() {
        output.aside(&format!("resuming: {}", held(checkpoint.ledger())));
    }
    let mut reporter = Reporter::new(checkpoint.ledger().n(), output);
    let outcome = counter.resume(checkpoint, shard, |progress| {
        reporter.show(progress);
        stop.check()
    });
    reporter.finish(outcome.as_ref().ok().and_then(Option::as_ref));
    let ledger = checkpoint.ledger();
    match outcome {
        Err(Error::Stopped) if ledger.missing() == missing_before => {
            Err(stop.failure(&format!("no block was finished in that time, and {}", held(ledger))))
        }
        Err(Error::Stopped) => {
            Err(stop.failure(&format!("{}; the same command resumes", held(ledger))))
        }
        Ok(None) => {
            output.aside(&format!("shard {shard} is finished: {}", held(ledger)));
            Ok(None)
        }
        outcome => Ok(outcome?),
    }
}

pub(crate) fn coverage(ledger: &Ledger) -> String {
    format!("{} of {} blocks", ledger.blocks() - ledger.missing(), ledger.blocks())
}
