//! The blocks of a shard that are still to be computed.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::backends::Schedulable;
use super::scheduler::Queue;
use crate::checkpoint::Ledger;
use queencount_core::{Plan, Shard, Units};

/// The blocks of a shard that had no record when this value was made.
///
/// It yields each with its [work](Ledger::work_of). They come in scattered runs of neighbours:
/// neighbours are quicker to compute together, and any beginning is still a fair sample.
pub struct Remaining {
    /// The work in the whole shard, less what is skipped.
    pub work: f64,
    /// The part of that work which the ledger held.
    pub work_done: f64,
    plan: Arc<Plan>,
    shard: Shard,
    held: HashSet<u64>,
    queue: Queue,
    slots_in_hand: Range<u64>,
}

impl Remaining {
    /// The blocks of `shard` that neither `ledger` nor `skip`, a ledger of the same count, holds.
    pub fn of(ledger: &Ledger, shard: Shard, skip: Option<&Ledger>) -> Self {
        let (plan, mut held) = (Arc::clone(&ledger.plan), HashSet::new());
        let mut hold = |ledger: &Ledger| -> f64 {
            let blocks = ledger.by_block().map(|records| records[0].block);
            let new = blocks.filter(|&block| shard.holds(block) && held.insert(block));
            new.fold(0.0, |sum, block| sum + plan.work_of(block))
        };
        let (work_done, skipped) = (hold(ledger), skip.map_or(0.0, hold));
        let work = (shard.work(&*plan) - skipped).max(0.0);
        let queue = Queue::new(shard.slots(plan.block_count()), plan.cpu_chunk());
        Self { work, work_done, plan, shard, held, queue, slots_in_hand: 0..0 }
    }

    /// The block in this slot of the shard, if it is still to be computed.
    pub(super) fn block_in(&self, slot: u64) -> Option<u64> {
        let block = self.shard.block_in(slot, self.plan.block_count());
        block.filter(|block| !self.held.contains(block))
    }
}

impl Iterator for Remaining {
    type Item = (u64, f64);

    fn next(&mut self) -> Option<(u64, f64)> {
        loop {
            match self.slots_in_hand.next().map(|slot| self.block_in(slot)) {
                Some(Some(block)) => return Some((block, self.plan.work_of(block))),
                Some(None) => {}
                None => self.slots_in_hand = self.queue.take(self.plan.cpu_chunk())?,
            }
        }
    }
}
