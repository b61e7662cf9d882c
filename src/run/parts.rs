//! Runs a sum of like parts on the scheduler, for counts that are neither saved nor sharded.

use std::ops::ControlFlow::{self, Continue};

use crate::error::Error;
use crate::plan::{AfterPiece, Plan, Worker};
use crate::run::counter::Counter;
use crate::run::scheduler::{self as schedule, Finished, Progress, Workload};
use crate::simd::Instructions;

pub(crate) type Observer<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// Gives the subtotal of a part.
type CountPart<'a, T> = &'a (dyn Fn(&T, Instructions, AfterPiece) -> ControlFlow<(), u128> + Sync);

pub(crate) fn sum<T: Sync>(
    counter: &Counter,
    parts: &[T],
    count: CountPart<T>,
    observe: Observer,
) -> Result<u128, Error> {
    let plan = &Parts { parts, count };
    let mut total = 0;
    let on_cpu = counter.clone().with_gpus([]);
    schedule::run(&Workload::whole(plan), on_cpu.crew()?, &mut |finished, progress| {
        total += Finished::sum(finished);
        progress.map_or(Continue(()), &mut *observe)
    })?;
    Ok(total)
}

struct Parts<'a, T> {
    parts: &'a [T],
    count: CountPart<'a, T>,
}

impl<T: Sync> Plan for Parts<'_, T> {
    fn units(&self) -> u64 {
        self.parts.len() as u64
    }

    fn work(&self, _unit: u64) -> f64 {
        1.0
    }

    fn total_work(&self) -> f64 {
        self.parts.len() as f64
    }

    fn worker(&self, instructions: Instructions) -> Box<dyn Worker + '_> {
        Box::new((self, instructions))
    }
}

impl<T> Worker for (&Parts<'_, T>, Instructions) {
    fn subtotal(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), u128> {
        let (Parts { parts, count }, instructions) = *self;
        count(&parts[unit as usize], instructions, after_piece)
    }
}
