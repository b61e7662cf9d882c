//! `queencount bench --stress`: every thread repeats the work alone, and checks each count.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use queencount::load::Scratch;

use super::timing::{Job, thread_pool};
use super::{LOADS, name};
use crate::cli::failure::Failure;

/// Returns how many counts were checked: at least one per load and thread.
pub(super) fn run(job: &Job, threads: usize, duration: Duration) -> Result<u64, Failure> {
    let (started, miscount) = (Instant::now(), OnceLock::new());
    let counts = thread_pool(threads)?.broadcast(|context| {
        let (mut counts, mut scratch) = (0, Scratch::default());
        let goes_on = |counts| counts < LOADS.len() || started.elapsed() < duration;
        while miscount.get().is_none() && goes_on(counts) {
            let load = LOADS[counts % LOADS.len()];
            let task = |task| job.work.run(load, task, &mut scratch).solutions;
            let solutions: u64 = (0..job.work.tasks()).map(task).sum();
            if solutions != job.solutions {
                miscount.get_or_init(|| {
                    format!(
                        "miscount: worker {} got {solutions}, not {}, from the {} load after {:.0} s",
                        context.index(),
                        job.solutions,
                        name(load),
                        started.elapsed().as_secs_f64(),
                    )
                });
            }
            counts += 1;
        }
        counts as u64
    });
    miscount.into_inner().map_or(Ok(counts.iter().sum()), |cause| Err(Failure::Work(cause)))
}

#[cfg(test)]
mod tests {
    use queencount::Kernel;
    use queencount::load::Work;

    use super::*;

    #[test]
    fn a_miscount_ends_the_test_and_names_its_worker() {
        let job = Job { work: Work::new(11, Kernel::Portable).unwrap(), solutions: 2681 };
        let Err(Failure::Work(cause)) = run(&job, 1, Duration::MAX) else { panic!("it passed") };
        assert!(cause.starts_with("miscount: worker 0 got 2680, not 2681"), "{cause}");
    }
}
