//! Writes solutions as a search finds them. The output is buffered, because solutions may come by
//! the million. A timer flushes it, because the next solution may take an hour.

use std::io::{self, BufWriter, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::cli::failure::Failure;
use crate::cli::output::format::{Entry, Printer};
use crate::cli::output::remark;

const FLUSH_EVERY: Duration = Duration::from_millis(50);
const ADVISE_AFTER: Duration = Duration::from_secs(10);

/// Prints `entries`, and returns their number. If the first is slow to come, it gives `advice`.
pub(crate) fn print(
    mut entries: impl Iterator<Item = Entry>,
    mut printer: Printer,
    advice: Option<&str>,
) -> Result<u64, Failure> {
    let first = advising(advice, || entries.next())?;
    // The output, and how its last flush in the background went.
    let sink = Mutex::new((BufWriter::with_capacity(1 << 16, io::stdout()), Ok(())));
    let lock = || sink.lock().unwrap_or_else(PoisonError::into_inner);
    let flush = || {
        let (out, flushed) = &mut *lock();
        *flushed = out.flush();
    };
    with_timer(FLUSH_EVERY, flush, || {
        for entry in first.into_iter().chain(entries) {
            let (out, flushed) = &mut *lock();
            std::mem::replace(flushed, Ok(()))?;
            printer.write(&entry, out)?;
        }
        Ok(printer.finish(&mut lock().0)?)
    })?
}

/// Runs `search`, and gives `advice` once if it is slow.
pub(crate) fn advising<T>(
    mut advice: Option<&str>,
    search: impl FnOnce() -> T,
) -> Result<T, Failure> {
    with_timer(ADVISE_AFTER, move || advice.take().into_iter().for_each(remark), search)
}

/// Calls `tick` on another thread after each `period`, while `work` runs on this one.
fn with_timer<T>(
    period: Duration,
    mut tick: impl FnMut() + Send,
    work: impl FnOnce() -> T,
) -> Result<T, Failure> {
    std::thread::scope(|scope| {
        // Nothing is sent: the channel closes when this closure ends.
        let (_running, ended) = mpsc::channel::<()>();
        let timer = std::thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        timer.map_err(|cause| Failure::Work(format!("cannot start a thread: {cause}")))?;
        Ok(work())
    })
}
