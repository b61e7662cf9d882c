//! Recomputes an audit's blocks on this machine, with another back end than made them.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::state::Audit;
use crate::run::counter::Counter;
use crate::run::scheduler::{Assignment, Progress};
use queencount_board::Error;
use queencount_core::Units;

impl Counter {
    /// Recomputes the [unchecked](Audit::unchecked) blocks, each with the fastest of this counter's
    /// back ends that did not make it. If `observe` stops it, the rest stay unchecked.
    ///
    /// # Errors
    /// [`Error::CannotSave`], [`Error::ThreadsRefused`], [`Error::GpuFailed`].
    pub fn audit(
        &self,
        audit: &mut Audit,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (plan, started) = (Arc::clone(&audit.ledger().plan), Instant::now());
        let counter = self.following(plan.name());
        let (backends, run) = (counter.backends(), counter.new_run());
        let mut blocks_by_backend = vec![Vec::new(); backends.len()];
        for block in audit.unchecked() {
            let other = backends.iter().position(|&backend| !audit.is_made_by(block, backend));
            blocks_by_backend[other.unwrap_or(0)].push(block);
        }
        let work_left = |audit: &Audit| audit.unchecked().map(|it| plan.work_of(it)).sum::<f64>();
        let work = work_left(audit);

        let mut shares = backends.into_iter().zip(blocks_by_backend).filter(|it| !it.1.is_empty());
        let outcome = shares.try_for_each(|(backend, blocks)| {
            let assignment = Assignment {
                plan: &*plan,
                slots: blocks.len() as u64,
                block_in: &|slot| Some(blocks[slot as usize]),
                work,
                work_done: work - work_left(audit),
            };
            let observe = &mut |progress: Progress| observe(progress.since(started));
            counter.only_with(backend).run_saving(
                &assignment,
                &run,
                &mut |it| audit.add(it),
                observe,
            )
        });
        audit.sync()?;
        if outcome == Err(Error::Stopped) { Ok(()) } else { outcome }
    }
}
