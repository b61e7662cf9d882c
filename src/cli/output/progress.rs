//! Progress on standard error: a bar on a terminal, a plain line now and then elsewhere, and
//! nothing for a short count.

use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use queencount::{Backend, Count, Counter, Method, Progress};

use crate::cli::output::{Output, remark};

const FIRST_BAR: Duration = Duration::from_secs(1);
const FIRST_LINE: Duration = Duration::from_secs(5);
/// Lines come at doubling times, up to this far apart, so that a log stays short.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
/// A count with this much time left is worth saving.
const LONG: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 1000;

pub(crate) struct Reporter {
    n: u32,
    on_terminal: bool,
    due: Duration,
    has_shown: bool,
    always_gives_time: bool,
    /// Said once, if the count turns out long.
    advice: Option<&'static str>,
    bar: Option<ProgressBar>,
}

impl Reporter {
    pub(crate) fn new(n: u32, output: Output) -> Self {
        let on_terminal = !ProgressDrawTarget::stderr().is_hidden();
        let first = if on_terminal { FIRST_BAR } else { FIRST_LINE };
        let due = if output.quiet { Duration::MAX } else { first };
        Self {
            n,
            on_terminal,
            due,
            has_shown: false,
            always_gives_time: false,
            advice: None,
            bar: None,
        }
    }

    /// Gives the time on a terminal however short the count is, if `is_wanted`.
    pub(crate) fn timing(self, is_wanted: bool) -> Self {
        Self { always_gives_time: is_wanted && self.on_terminal, ..self }
    }

    pub(crate) fn advising(self, advice: &'static str) -> Self {
        Self { advice: Some(advice), ..self }
    }

    pub(crate) fn show(&mut self, progress: Progress) {
        if progress.elapsed < self.due {
            return;
        }
        self.has_shown = true;
        if self.on_terminal {
            let bar = self.bar.get_or_insert_with(|| new_bar(self.n));
            bar.set_message(describe(progress));
            bar.set_position((progress.done * BAR_STEPS as f64) as u64);
        } else {
            remark(&format!("n = {}: {}", self.n, describe(progress)));
            self.due = progress.elapsed + progress.elapsed.min(LONGEST_SILENCE);
        }
        let is_long = progress.remaining().is_some_and(|left| left >= LONG);
        if let Some(advice) = self.advice.take_if(|_| is_long) {
            match &self.bar {
                Some(bar) => bar.suspend(|| remark(advice)),
                None => remark(advice),
            }
        }
    }

    /// Clears the bar, and gives the time of `count`. Where no terminal shows it, that is only for
    /// a count that was long enough to show progress.
    pub(crate) fn finish(self, count: Option<&Count>) {
        drop(self.bar);
        let Some(count) = count.filter(|_| self.has_shown || self.always_gives_time) else {
            return;
        };
        let seconds = count.elapsed.as_secs_f64();
        let decimals = if seconds < 1.0 { 3 } else { 1 };
        let part = match count.resumed {
            0 => String::new(),
            blocks => format!(", without the {blocks} blocks of earlier runs"),
        };
        let machine =
            describe_machine(count.method, count.backend, count.threads, count.gpus.len());
        remark(&format!("n = {}: {seconds:.decimals$} s{part} ({machine})", count.n));
    }
}

/// The method of `counter` and what it counts with, in a few words.
pub(crate) fn machine(counter: &Counter) -> String {
    describe_machine(counter.method(), counter.backend(), counter.threads(), counter.gpus().len())
}

fn describe_machine(method: Method, backend: Backend, threads: usize, gpus: usize) -> String {
    let some = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let cpu =
        (backend != Backend::Gpu).then(|| format!(", {backend}, {}", some(threads, "thread")));
    let gpus = (gpus > 0).then(|| format!(", {}", some(gpus, "GPU")));
    format!("{method}{}{}", cpu.unwrap_or_default(), gpus.unwrap_or_default())
}

fn new_bar(n: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("n = {prefix} {wide_bar} {msg:52}");
    ProgressBar::new(BAR_STEPS)
        .with_style(style.expect("the template is well formed"))
        .with_prefix(n.to_string())
        .with_finish(ProgressFinish::AndClear)
}

fn describe(progress: Progress) -> String {
    let so_far = format!("{:.1}% in {}", 100.0 * progress.done, HumanDuration(progress.elapsed));
    match progress.remaining() {
        Some(left) => format!("{so_far}, about {} left", HumanDuration(left)),
        None => so_far,
    }
}
