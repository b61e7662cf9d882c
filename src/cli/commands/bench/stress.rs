//! `queencount bench --stress`. Every thread repeats the whole work by itself, while the calling
//! thread checks their counts and samples their speed.

use std::io;
use std::sync::mpsc::{self, SendError, Sender, TryRecvError};
use std::time::{Duration, Instant};

use queencount::search::workload::{Found, Scratch, Work};
use serde::{Deserialize, Serialize};

use super::scores::{LOADS, Load};
use super::setup::Setup;
use super::timing::{TASKS_IN_CHUNK, thread_pool};
use crate::cli::failure::Failure;
use crate::cli::stop::Stop;

/// A test has about this many samples, as long as they are a second to a minute apart.
const WANTED_SAMPLES: u32 = 30;
/// The calling thread sleeps between reports, so that it takes little time from the workers.
const NAP: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
pub(super) struct StressResult {
    pub(super) passed: bool,
    /// Whether the test ended before its time.
    #[serde(default)]
    pub(super) stopped: bool,
    /// How many counts were checked, as a decimal string.
    pub(super) counts: String,
    #[serde(flatten)]
    pub(super) setup: Setup,
    pub(super) signature: Option<String>,
    #[serde(default)]
    pub(super) throughput: Vec<Throughput>,
}

/// The speed that all threads together would reach with each load, in the interval that ends at
/// `seconds`. A load that did not run in it has none.
#[derive(Serialize, Deserialize)]
pub(super) struct Throughput {
    pub(super) seconds: f64,
    pub(super) scalar: Option<f64>,
    pub(super) vector: Option<f64>,
}

impl StressResult {
    /// The time and the speed of each sample of `load`.
    pub(super) fn speeds(&self, load: Load) -> Vec<(f64, f64)> {
        let point = |it: &Throughput| Some((it.seconds, [it.scalar, it.vector][load as usize]?));
        self.throughput.iter().filter_map(point).collect()
    }
}

/// What a worker tells the calling thread. A count may outlast an interval, so it comes in chunks.
enum Message {
    Chunk { load: Load, nodes: u64, time: Duration },
    Count { load: Load, worker: usize, found: Found },
}

/// Each sample goes to `show` as soon as it is taken, and the test is stopped if that fails.
pub(super) fn run(
    work: &Work,
    setup: Setup,
    duration: Duration,
    stop: &Stop,
    show: impl Fn(&Throughput) -> io::Result<()>,
) -> Result<StressResult, Failure> {
    let interval =
        (duration / WANTED_SAMPLES).clamp(Duration::from_secs(1), Duration::from_secs(60));
    let (started, threads, (sender, messages)) = (Instant::now(), setup.threads, mpsc::channel());
    thread_pool(threads)?.in_place_scope(move |scope| {
        // A worker ends early once its messages have no receiver.
        scope.spawn_broadcast(move |_, worker| {
            let _ = keep_counting(work, worker.index(), || started.elapsed() < duration, &sender);
        });
        let (mut counts, mut signature, mut throughput) = (0_u64, None, Vec::new());
        let (mut sampled, mut meters) = (started, [(0, Duration::ZERO); 2]);
        loop {
            let has_ended = match messages.try_recv() {
                Ok(Message::Chunk { load, nodes, time }) => {
                    meters[load as usize].0 += nodes;
                    meters[load as usize].1 += time;
                    continue;
                }
                Ok(Message::Count { found, .. }) if found.solutions == work.solutions => {
                    (counts, signature) = (counts + 1, Some(work.signature(found.nodes)));
                    continue;
                }
                Ok(Message::Count { load, worker, found: Found { solutions, .. } }) => {
                    return Err(Failure::Work(format!(
                        "miscount: worker {worker} got {solutions}, not {}, \
                         from the {load} load after {} s",
                        work.solutions,
                        started.elapsed().as_secs()
                    )));
                }
                Err(cause) => cause == TryRecvError::Disconnected,
            };
            let mut stopped = !has_ended && stop.check().is_break();
            // At the very end some threads are idle already, so a short remainder would mislead.
            let is_worth_a_sample = throughput.is_empty() || sampled.elapsed() >= interval / 2;
            if sampled.elapsed() >= interval || (has_ended || stopped) && is_worth_a_sample {
                let [scalar, vector] = std::mem::take(&mut meters).map(|(nodes, time)| {
                    (nodes > 0).then(|| threads as f64 * nodes as f64 / time.as_secs_f64() / 1e6)
                });
                let sample =
                    Throughput { seconds: started.elapsed().as_secs_f64(), scalar, vector };
                sampled = Instant::now();
                stopped |= show(&sample).is_err() && !has_ended;
                throughput.push(sample);
            }
            if has_ended || stopped {
                let counts = counts.to_string();
                return Ok(StressResult {
                    passed: true,
                    stopped,
                    counts,
                    setup,
                    signature,
                    throughput,
                });
            }
            std::thread::sleep(NAP);
        }
    })
}

/// Counts with each load in turn, at least once, and then for as long as there `is_time`.
fn keep_counting(
    work: &Work,
    worker: usize,
    is_time: impl Fn() -> bool,
    sender: &Sender<Message>,
) -> Result<(), SendError<Message>> {
    let mut scratch = Scratch::default();
    for load in LOADS.into_iter().chain(LOADS.into_iter().cycle().take_while(|_| is_time())) {
        let mut found = Found::default();
        for first in (0..work.tasks()).step_by(TASKS_IN_CHUNK) {
            let (started, before) = (Instant::now(), found.nodes);
            for task in first..work.tasks().min(first + TASKS_IN_CHUNK) {
                found = found + load.run(work, task, &mut scratch);
            }
            sender.send(Message::Chunk {
                load,
                nodes: found.nodes - before,
                time: started.elapsed(),
            })?;
        }
        sender.send(Message::Count { load, worker, found })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_miscount_ends_the_test_and_names_its_worker() {
        let counter = queencount::Counter::new().with_threads(1).unwrap();
        let (work, stop) = (Work::new(11, 2681, counter.kernel()).unwrap(), Stop::after(None));
        let outcome = run(&work, Setup::of(&counter), Duration::MAX, &stop, |_| Ok(()));
        let Err(Failure::Work(cause)) = outcome else { panic!("it passed") };
        assert!(cause.starts_with("miscount: worker 0 got 2680, not 2681"), "{cause}");
    }
}
