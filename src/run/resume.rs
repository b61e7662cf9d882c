//! Counts into a checkpoint.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::time::Instant;

use super::counter::{Count, Counter};
use super::scheduler::{self, Assignment, Progress};
use crate::checkpoint::Checkpoint;
use crate::error::Error;
use crate::plan::{Plan, Problem, Shard};

impl Counter {
    /// Opens the checkpoint of `problem`, or starts it if the file is absent or empty. Unless this
    /// counter was given a method or a plan, a file that exists keeps its own.
    ///
    /// # Errors
    /// As [`Checkpoint::open`], and [`Error::Unsupported`].
    pub fn open_checkpoint(
        &self,
        path: impl AsRef<Path>,
        problem: &Problem,
    ) -> Result<Checkpoint, Error> {
        Checkpoint::open_for(path.as_ref(), self.request(problem))
    }

    /// Computes the blocks of `shard` that `checkpoint` lacks, by the checkpoint's plan, and saves
    /// each as it is finished. Returns the count if the file then holds all of it. `observe` is as
    /// in [`Counter::count_observed`].
    ///
    /// ```
    /// use std::ops::ControlFlow::Continue;
    /// use queencount::{Checkpoint, Counter, Method, Shard};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("q12.ckpt");
    /// let mut checkpoint = Checkpoint::open(path, 12, Method::Split)?;
    /// let half = Counter::new().resume(&mut checkpoint, Shard::new(0, 2)?, |_| Continue(()))?;
    /// assert!(half.is_none());
    /// let whole = Counter::new().resume(&mut checkpoint, Shard::WHOLE, |_| Continue(()))?;
    /// assert_eq!(whole.unwrap().total, 14_200);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Stopped`], with the finished blocks saved; [`Error::CannotSave`];
    /// [`Error::ThreadsRefused`]; [`Error::GpuFailed`], also with the finished blocks saved.
    pub fn resume(
        &self,
        checkpoint: &mut Checkpoint,
        shard: Shard,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<Count>, Error> {
        let (started, counter) = (Instant::now(), self.following(checkpoint.ledger.plan()));
        let devices = counter.devices()?;
        checkpoint.begin(shard)?;
        let Checkpoint { ledger, journal } = &mut *checkpoint;
        let (plan, mut saved) = (&ledger.computation, Ok(()));
        let recorded = ledger.records.iter().map(|record| record.block);
        let own = recorded.filter(|&block| Shard::holding(block, shard.of()) == shard);
        let assignment = Assignment {
            plan,
            slots: shard.len(plan.blocks()),
            block_in: &|slot| Some(shard.block(slot)).filter(|&it| ledger.record_of(it).is_none()),
            work: shard.work(plan),
            work_done: own.map(|block| plan.work_of(block)).sum(),
        };
        let computed = scheduler::run(&assignment, devices, &mut |finished, progress| {
            if saved.is_ok() {
                saved = journal.save(finished);
            }
            if saved.is_ok() { progress.map_or(Continue(()), &mut observe) } else { Break(()) }
        });
        saved.and(checkpoint.settle()).and(computed)?;

        let ledger = checkpoint.ledger();
        ledger.sums().map(|sums| counter.finished(ledger.plan(), &sums, started)).transpose()
    }
}
