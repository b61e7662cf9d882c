//! A plan: all the numbered blocks of a problem. This is the only layer that knows both methods.

mod choice;
mod name;
mod part;
#[cfg(test)]
mod pinned;
mod sums;
mod version;

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use queencount_simd::Instructions;

use crate::split::SplitPlan;
use crate::{
    AfterPiece, Answer, Clock, Error, Guess, Kernel, Problem, Question, Subtotal, UnitWorker, Units,
};
pub use name::{PlanName, Request};
use part::Part;
pub use sums::Sums;
pub use version::Version;

/// The numbered blocks of one problem, by one method, in one version. A block has the same
/// subtotal on every machine, and the subtotals of all blocks give the answer.
pub struct Plan {
    name: PlanName,
    parts: Vec<Part>,
    /// The number of each part's first unit. A part starts a new block, so some empty units come
    /// before it if the last block of the part before is short.
    first_units: Vec<u64>,
    /// Parts measure work on scales of their own. These factors bring them to a common one.
    work_scales: Vec<f64>,
}

impl Plan {
    /// The fastest plan for `problem`. It is the same on every machine.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if no plan can count it.
    pub fn for_problem(problem: &Problem) -> Result<Self, Error> {
        Request { problem, method: None, version: None }.choose().map(Self::new)
    }

    /// The plan that has this name.
    pub fn new(name: PlanName) -> Self {
        let parts = Part::all_of(&name);
        let (block, first_work) =
            (parts[0].units().units_per_block(), parts[0].units().total_work().max(1.0));
        let (mut first_units, mut work_scales, mut next_unit) = (Vec::new(), Vec::new(), 0);
        for part in &parts {
            first_units.push(next_unit);
            work_scales.push(part.share * first_work / part.units().total_work().max(1.0));
            next_unit += part.units().units().next_multiple_of(block);
        }
        Self { name, parts, first_units, work_scales }
    }

    /// Its problem, its method and its version.
    pub fn name(&self) -> &PlanName {
        &self.name
    }

    /// The numbers of its blocks.
    pub fn blocks(&self) -> Range<u64> {
        0..self.block_count()
    }

    /// A worker that computes its blocks on the calling thread.
    ///
    /// # Errors
    /// [`Error::KernelUnavailable`] if this CPU cannot run `kernel`.
    pub fn worker(&self, kernel: Kernel) -> Result<Worker<'_>, Error> {
        Ok(self.worker_on(kernel.instructions()?))
    }

    #[doc(hidden)]
    pub fn worker_on(&self, instructions: Instructions) -> Worker<'_> {
        Worker { plan: self, instructions, current: None }
    }

    /// The answer, from the subtotal of each block in order.
    ///
    /// # Errors
    /// [`Error::Inconsistent`] if the subtotals are too few or too many, or contradict each other.
    pub fn answer(&self, subtotals: impl IntoIterator<Item = Subtotal>) -> Result<Answer, Error> {
        let (mut sums, mut subtotals) = (Sums::new(self), subtotals.into_iter());
        let miscounted =
            || Error::Inconsistent(format!("{} needs {} subtotals", self.name, self.block_count()));
        for block in self.blocks() {
            let subtotal = subtotals.next().filter(|it| it.by_column.len() == self.columns());
            sums.add(block, &subtotal.ok_or_else(miscounted)?);
        }
        if subtotals.next().is_some() { Err(miscounted()) } else { sums.answer() }
    }

    /// Its units as a GPU takes them, if it [runs on GPUs](PlanName::runs_on_gpus).
    #[doc(hidden)]
    pub fn for_gpus(&self) -> Option<&dyn SplitPlan> {
        self.parts[0].as_split().filter(|_| self.name.runs_on_gpus())
    }

    /// The most consecutive blocks that a worker gains from taking at once.
    ///
    /// Consecutive units of the split share a job, and this many just repay its preparation. More
    /// would delay an honest estimate of the time left, which needs many jobs.
    pub fn blocks_worth_joining(&self) -> u64 {
        let plain = self.parts[0]
            .as_split()
            .filter(|_| matches!(self.name.version(), Version::V1 | Version::V3));
        match plain.map(|plan| plan.layout().queens()) {
            Some(..=23) => 64,
            Some(24) => 16,
            Some(25 | 26) => 4,
            _ => 1,
        }
    }

    /// The place of the part that holds `unit`, and the unit's number within it. There is no such
    /// number for the empty units between two parts.
    fn locate(&self, unit: u64) -> (usize, Option<u64>) {
        let place = self.first_units.partition_point(|&first| first <= unit) - 1;
        let own = unit - self.first_units[place];
        (place, Some(own).filter(|&own| own < self.parts[place].units().units()))
    }

    /// How much of a part's total goes into the number of solutions. Each row of squares adds up
    /// to that number, while the symmetric parts of a count by class add nothing to it.
    fn share_of_total(&self, part: usize) -> f64 {
        match self.name.problem().question() {
            Question::ByClass => f64::from(part == 0),
            _ => 1.0 / self.parts.len() as f64,
        }
    }
}

impl Units for Plan {
    fn units(&self) -> u64 {
        let last = self.parts.len() - 1;
        self.first_units[last] + self.parts[last].units().units()
    }

    fn work(&self, unit: u64) -> f64 {
        let (place, unit) = self.locate(unit);
        unit.map_or(0.0, |unit| self.parts[place].units().work(unit) * self.work_scales[place])
    }

    fn total_work(&self) -> f64 {
        let scaled = |(part, scale): (&Part, &f64)| part.units().total_work() * scale;
        self.parts.iter().zip(&self.work_scales).map(scaled).sum()
    }

    fn units_per_block(&self) -> u64 {
        self.parts[0].units().units_per_block()
    }

    fn columns(&self) -> usize {
        self.parts[0].units().columns()
    }
}

/// Computes the blocks of a [`Plan`] on the CPU, and keeps its buffers from one to the next.
pub struct Worker<'a> {
    plan: &'a Plan,
    instructions: Instructions,
    /// Only the worker of the latest part is kept, to bound the memory.
    current: Option<(usize, Box<dyn UnitWorker + 'a>)>,
}

impl Worker<'_> {
    /// The subtotal of `block`.
    ///
    /// # Panics
    /// If `block` is not one of [`Plan::blocks`].
    pub fn subtotal(&mut self, block: u64) -> Subtotal {
        assert!(self.plan.blocks().contains(&block), "the plan has no block {block}");
        let mut sum = Subtotal::zero(self.plan.columns());
        self.plan.units_of(block).for_each(|unit| sum += &self.finish(unit));
        sum
    }

    fn of_part(&mut self, place: usize) -> &mut dyn UnitWorker {
        let part = &self.plan.parts[place];
        self.current.take_if(|(current, _)| *current != place);
        &mut *self.current.get_or_insert_with(|| (place, part.worker(self.instructions))).1
    }
}

impl UnitWorker for Worker<'_> {
    fn count(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal> {
        match self.plan.locate(unit) {
            (place, Some(unit)) => self.of_part(place).count(unit, after_piece),
            (_, None) => Continue(Subtotal::default()),
        }
    }

    fn guess(
        &mut self,
        unit: u64,
        random: &mut fastrand::Rng,
        clock: Clock,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Guess> {
        let (place, Some(unit)) = self.plan.locate(unit) else { return Continue(Guess::default()) };
        let share = self.plan.share_of_total(place);
        let guess = self.of_part(place).guess(unit, random, clock, after_piece);
        guess.map_continue(|it| it.scaled(share, 1.0))
    }
}
