//! When a count or an audit is to end early: on a signal, or at its time limit.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::cli::failure::Failure;

pub(crate) struct Stop {
    signalled: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Stop {
    pub(crate) fn after(time_limit: Option<Duration>) -> Self {
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { signalled: Arc::default(), deadline }
    }

    /// From now on, SIGINT and SIGTERM ask for a stop instead of ending the process.
    pub(crate) fn catch_signals(&self) -> Result<(), Failure> {
        [SIGINT, SIGTERM].into_iter().try_for_each(|signal| catch(signal, &self.signalled))
    }

    pub(crate) fn check(&self) -> ControlFlow<()> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.is_signalled() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn is_signalled(&self) -> bool {
        self.signalled.load(Ordering::Relaxed)
    }

    /// The failure of a run that has stopped. `outcome` says what became of its work.
    pub(crate) fn failure(&self, outcome: &str) -> Failure {
        let cause = if self.is_signalled() { "by a signal" } else { "at the time limit" };
        Failure::Unfinished(format!("stopped {cause}; {outcome}"))
    }
}

/// Makes a write past `ulimit -f` an error that can be reported, not the end of the process.
pub(crate) fn survive_file_size_limit() -> Result<(), Failure> {
    #[cfg(unix)]
    catch(signal_hook::consts::SIGXFSZ, &Arc::default())?;
    Ok(())
}

fn catch(signal: i32, flag: &Arc<AtomicBool>) -> Result<(), Failure> {
    let registered = signal_hook::flag::register(signal, Arc::clone(flag));
    registered.map(drop).map_err(|cause| Failure::Work(format!("cannot catch signals: {cause}")))
}

/// A bare number is seconds.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    duration
        .filter(|it| !it.is_zero())
        .ok_or("expected a time above zero, such as 45s, 90m or 2h30m")
}
