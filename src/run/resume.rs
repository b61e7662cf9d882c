//! Counts into a checkpoint, or computes some blocks for a checkpoint that is somewhere else.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::counter::{Count, Counter};
use super::remaining::Remaining;
use super::scheduler::{self, Assignment, Progress};
use crate::checkpoint::{Batch, Checkpoint, Ledger, Run, must_serve};
use queencount_board::Error;
use queencount_core::{Plan, PlanName, Problem, Shard, Units};

impl Counter {
    /// Opens the checkpoint of `problem`, or starts it if the file is absent or empty. Unless this
    /// counter was given a method or a plan, a file that exists keeps its own. A file that cannot
    /// be used is left as it was.
    ///
    /// # Errors
    /// [`Error::Locked`] at once if it is in use; [`Error::BadCheckpoint`], [`Error::CannotSave`],
    /// [`Error::Unsupported`], also for a count whose blocks are too long to be saved within minutes.
    pub fn open_checkpoint(
        &self,
        path: impl AsRef<Path>,
        problem: &Problem,
    ) -> Result<Checkpoint, Error> {
        let (path, request) = (path.as_ref(), self.request(problem)?);
        // A request that cannot be served is refused before a file is made.
        let (new_plan, is_new) = (request.choose()?, Checkpoint::must_be_new(path).is_ok());
        if is_new {
            self.must_save_soon(&new_plan)?;
        }
        let checkpoint = Checkpoint::open(path, |saved| {
            let name = saved.map_or(Ok(new_plan), |saved| request.choose_to_resume(saved))?;
            Ok(Arc::new(Plan::new(name)))
        })?;
        // A file with records has shown that its blocks end, and its work must stay usable.
        if !is_new && checkpoint.ledger().recorded() == 0 {
            self.must_save_soon(checkpoint.ledger().plan())?;
        }
        Ok(checkpoint)
    }

    /// The plan by which to count `problem` so that its blocks add up with those of `ledger`. The
    /// ledger decides the method and the version, unless this counter was given them.
    ///
    /// # Errors
    /// [`Error::BadCheckpoint`] if the ledger is of another count; [`Error::Unsupported`].
    pub fn plan_to_join(&self, problem: &Problem, ledger: &Ledger) -> Result<PlanName, Error> {
        let plan = self.request(problem)?.choose_to_resume(ledger.plan())?;
        must_be_of(ledger, &plan).map(|()| plan)
    }

    /// Computes the blocks of `shard` that neither `checkpoint` nor `skip` holds, and saves each as
    /// it is finished. Returns the count if the checkpoint then holds all of it. `observe` is as in
    /// [`Counter::solve_observed`].
    ///
    /// ```
    /// use std::ops::ControlFlow::Continue;
    /// use queencount::{Counter, Problem, Question, Shard};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("q12.ckpt");
    /// let (counter, go_on) = (Counter::new(), |_| Continue(()));
    /// let mut checkpoint = counter.open_checkpoint(path, &Problem::plain(12, Question::Total)?)?;
    /// let half = counter.count_into(&mut checkpoint, Shard::new(0, 2)?, None, go_on)?;
    /// assert!(half.is_none());
    /// let whole = counter.count_into(&mut checkpoint, Shard::WHOLE, None, go_on)?;
    /// assert_eq!(whole.unwrap().total, 14_200);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Conflict`], or [`Error::BadCheckpoint`] if `skip` is of another count, both before
    /// any work; [`Error::CannotSave`]; [`Error::ThreadsRefused`]; and with the finished blocks
    /// saved, [`Error::Stopped`] and [`Error::GpuFailed`].
    pub fn count_into(
        &self,
        checkpoint: &mut Checkpoint,
        shard: Shard,
        skip: Option<&Ledger>,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<Count>, Error> {
        let (started, plan) = (Instant::now(), Arc::clone(&checkpoint.ledger().plan));
        let (counter, resumed) = (self.following(plan.name()), checkpoint.ledger().recorded());
        checkpoint.ledger().must_agree_with(checkpoint.ledger())?;
        if let Some(skip) = skip {
            must_be_of(skip, plan.name())?;
            skip.must_agree_with(skip)?;
        }
        checkpoint.begin(shard)?;
        let remaining = Remaining::of(checkpoint.ledger(), shard, skip);
        let assignment = Assignment {
            plan: &*plan,
            slots: shard.slots(plan.block_count()),
            block_in: &|slot| remaining.block_in(slot),
            work: remaining.work,
            work_done: remaining.work_done,
        };
        let save = &mut |batch| checkpoint.add(batch).map(drop);
        let outcome = counter.run_saving(&assignment, &counter.new_run(), save, &mut observe);
        checkpoint.sync().and(outcome)?;

        let ledger = checkpoint.ledger();
        ledger.must_agree_with(ledger)?;
        let count = ledger.sums().map(|sums| counter.finished(plan.name(), &sums, started));
        Ok(count.transpose()?.map(|count| Count { resumed, ..count }))
    }

    /// Computes these `blocks` of `plan` as part of `run`, for [`Checkpoint::add`] on any machine.
    /// If `observe` stops it, the batch has the blocks that were finished by then.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a block that the plan lacks; [`Error::ThreadsRefused`];
    /// [`Error::GpuFailed`].
    pub fn compute(
        &self,
        plan: &Plan,
        blocks: &[u64],
        run: &Run,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Batch, Error> {
        if let Some(block) = blocks.iter().find(|block| !plan.blocks().contains(block)) {
            return Err(Error::Unsupported(format!("{} has no block {block}", plan.name())));
        }
        let assignment = Assignment {
            plan,
            slots: blocks.len() as u64,
            block_in: &|slot| Some(blocks[slot as usize]),
            work: blocks.iter().map(|&block| plan.work_of(block)).sum(),
            work_done: 0.0,
        };
        let mut records = Vec::new();
        let keep = &mut |batch: Batch| {
            records.extend(batch.records);
            Ok(())
        };
        match self.following(plan.name()).run_saving(&assignment, run, keep, &mut observe) {
            Ok(()) | Err(Error::Stopped) => Ok(Batch { run: run.clone(), records }),
            Err(error) => Err(error),
        }
    }

    /// Describes a run of this counter that starts now.
    pub fn new_run(&self) -> Run {
        Run::starting(self.gpus().iter().map(|gpu| gpu.name().into()).collect())
    }

    /// Computes `assignment`, and calls `save` about ten times a second with what was finished. A
    /// failure to save ends the work.
    pub(super) fn run_saving(
        &self,
        assignment: &Assignment,
        run: &Run,
        save: &mut dyn FnMut(Batch) -> Result<(), Error>,
        observe: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut saved = Ok(());
        let outcome = scheduler::run(assignment, self.devices()?, &mut |records, progress| {
            if saved.is_ok() {
                saved = save(Batch { run: run.clone(), records });
            }
            if saved.is_ok() { progress.map_or(Continue(()), &mut *observe) } else { Break(()) }
        });
        saved.and(outcome)
    }
}

fn must_be_of(ledger: &Ledger, plan: &PlanName) -> Result<(), Error> {
    let file = ledger.by_block().next().map_or(0, |records| records[0].file);
    must_serve(&ledger.files()[file].path, ledger.plan(), plan)
}
