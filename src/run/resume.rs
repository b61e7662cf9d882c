//! Counts into a checkpoint.

use std::ops::ControlFlow::{self, Continue};
use std::path::Path;
use std::time::Instant;

use super::counter::{Count, Counter};
use super::scheduler::{self, Assignment, Progress};
use crate::checkpoint::{Checkpoint, Ledger, Run};
use queencount_board::Error;
use queencount_core::PlanName;
use queencount_core::{Problem, Shard, ShardRange, Units};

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
        Checkpoint::open_for(path.as_ref(), self.request(problem)?)
    }

    /// The plan by which to count `problem` so that its blocks add up with those of `ledger`. The
    /// ledger decides the method and the version, unless this counter was given them.
    ///
    /// # Errors
    /// [`Error::BadCheckpoint`] if the ledger is of another count; [`Error::Unsupported`].
    pub fn plan_to_join(&self, problem: &Problem, ledger: &Ledger) -> Result<PlanName, Error> {
        let plan = self.request(problem)?.choose_to_resume(ledger.plan())?;
        ledger.must_serve(&plan).map(|()| plan)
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
        observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<Count>, Error> {
        self.resume_shards(checkpoint, shard.into(), None, observe)
    }

    /// As [`Counter::resume`], for a range of shards, and without the blocks that `skip` holds.
    /// Those are not copied, so they do not help the file to hold all of the count.
    ///
    /// ```
    /// use std::ops::ControlFlow::Continue;
    /// use queencount::{Checkpoint, Counter, Ledger, Method, ShardRange};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let (first, second) = (folder.path().join("a"), folder.path().join("b"));
    /// let (counter, go_on) = (Counter::new(), |_| Continue(()));
    /// let mut most = Checkpoint::open(&first, 12, Method::Split)?;
    /// counter.resume_shards(&mut most, "0-2/4".parse()?, None, go_on)?;
    /// let mut rest = Checkpoint::open(&second, 12, Method::Split)?;
    /// counter.resume_shards(&mut rest, ShardRange::WHOLE, Some(most.ledger()), go_on)?;
    /// assert_eq!(rest.ledger().total(), None);
    /// assert_eq!(Ledger::read([first, second])?.total(), Some(14_200));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Also [`Error::BadCheckpoint`] if `skip` is of another count.
    pub fn resume_shards(
        &self,
        checkpoint: &mut Checkpoint,
        shards: ShardRange,
        skip: Option<&Ledger>,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<Count>, Error> {
        let (started, counter) = (Instant::now(), self.following(checkpoint.ledger().plan()));
        skip.map_or(Ok(()), |skip| skip.must_serve(checkpoint.ledger().plan()))?;
        let devices = counter.devices()?;
        checkpoint.begin(shards)?;
        checkpoint.save_run(counter.new_run(), |own, save| {
            let (plan, blocks) = (own.computation(), own.blocks());
            let is_skipped = |block| skip.is_some_and(|skip| skip.holds(block));
            let work_in = |ledger: &Ledger, is_counted: &dyn Fn(u64) -> bool| -> f64 {
                let held = ledger.by_block().map(|records| records[0].block);
                held.filter(|&it| shards.holds(it) && is_counted(it))
                    .map(|it| plan.work_of(it))
                    .sum()
            };
            let skipped_work = skip.map_or(0.0, |skip| work_in(skip, &|block| !own.holds(block)));
            let assignment = Assignment {
                plan,
                slots: shards.slots(blocks),
                block_in: &|slot| {
                    shards.block_in(slot, blocks).filter(|&it| !own.holds(it) && !is_skipped(it))
                },
                work: (shards.work(plan) - skipped_work).max(0.0),
                work_done: work_in(own, &|_| true),
            };
            scheduler::run(&assignment, devices, &mut |finished, progress| {
                save(finished)?;
                progress.map_or(Continue(()), &mut observe)
            })
        })?;

        let ledger = checkpoint.ledger();
        ledger.sums().map(|sums| counter.finished(ledger.plan(), &sums, started)).transpose()
    }

    /// Describes a run of this counter that starts now.
    pub(super) fn new_run(&self) -> Run {
        Run::starting(self.gpus().iter().map(|gpu| gpu.name().into()).collect())
    }
}
