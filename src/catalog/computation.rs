//! All the units of a problem.
//!
//! Most problems need a single plan. A count by square needs one for each row, and a count by class
//! needs three. These are the *parts* of the computation, and their blocks are numbered one part
//! after another. The parts and their order are frozen, like the plans themselves.

use std::ops::ControlFlow;

use super::{Backends, PlanName};
use crate::backtrack::{self, Rotation, SymmetricPlan};
use crate::plan::{
    AfterPiece, BatchWorker, Fault, Guess, Method, Plan, Problem, Question, Remainder, Subtotal,
    Symmetry, Worker, bits,
};
use crate::simd::Instructions;
use crate::split::{self, cuda::Gpu};

pub(super) struct Part {
    pub(super) plan: Box<dyn Backends>,
    /// The row whose queen this part counts by column, if it does.
    pub(super) row: Option<usize>,
    /// The number of its first unit. All but the last block of a part have the same length, so
    /// the next part starts after some empty units if that block is short.
    first_unit: u64,
    /// Plans measure work on scales of their own. This factor brings them to a common one.
    work_scale: f64,
}

pub(crate) struct Computation {
    name: PlanName,
    pub(super) parts: Vec<Part>,
}

/// The rows that need a part of their own. There is none if the total tells all.
pub(super) fn rows_to_count(problem: &Problem) -> Vec<usize> {
    let remainder = Remainder::of(problem.board());
    let mut rows: Vec<usize> = bits(remainder.free_rows).collect();
    match problem.question() {
        Question::ByColumn => rows.retain(|&row| row == 0),
        // The lower half of the table is then an image of the upper half.
        Question::BySquare
            if remainder.has(Symmetry::TOP_TO_BOTTOM) || remainder.has(Symmetry::HALF_TURN) =>
        {
            rows.retain(|&row| 2 * row < remainder.size());
        }
        Question::BySquare => {}
        _ => rows.clear(),
    }
    rows
}

impl Computation {
    pub(crate) fn new(name: PlanName) -> Self {
        let (board, rows) = (name.problem().board(), rows_to_count(name.problem()));
        let n = board.size() as usize;
        let solutions = |row| -> Box<dyn Backends> {
            match (name.method(), name.version()) {
                (Method::Split, 1) => Box::new(split::Plan1::new(n)),
                (Method::Split, 2) => Box::new(split::Plan2::new(board, row)),
                (Method::Split, _) => Box::new(split::Plan3::new(n)),
                (Method::Backtrack, 1) => Box::new(backtrack::Plan1::new(n)),
                (Method::Backtrack, _) => Box::new(backtrack::Plan2::new(board, row)),
            }
        };
        let symmetric =
            |rotation| -> Box<dyn Backends> { Box::new(SymmetricPlan::new(n, rotation)) };
        // Each plan comes with its row, and with its rough share of the time.
        let plans = match name.problem().question() {
            Question::HalfTurn => vec![(symmetric(Rotation::Half), None, 1.0)],
            Question::QuarterTurn => vec![(symmetric(Rotation::Quarter), None, 1.0)],
            Question::ByClass => vec![
                (solutions(None), None, 1.0),
                (symmetric(Rotation::Half), None, 1e-4),
                (symmetric(Rotation::Quarter), None, 1e-7),
            ],
            _ if rows.is_empty() => vec![(solutions(None), None, 1.0)],
            _ => rows.iter().map(|&row| (solutions(Some(row)), Some(row), 1.0)).collect(),
        };

        let (block, first_work) = (plans[0].0.units_per_block(), plans[0].0.total_work());
        let (mut parts, mut first_unit) = (Vec::new(), 0);
        for (plan, row, share) in plans {
            let work_scale = share * first_work.max(1.0) / plan.total_work().max(1.0);
            let next_unit = first_unit + plan.units().next_multiple_of(block);
            parts.push(Part { plan, row, first_unit, work_scale });
            first_unit = next_unit;
        }
        Self { name, parts }
    }

    pub(crate) fn name(&self) -> &PlanName {
        &self.name
    }

    /// The place of the part that holds `unit`, and the unit's number within it. There is no such
    /// number for the empty units between two parts.
    pub(super) fn locate(&self, unit: u64) -> (usize, Option<u64>) {
        let place = self.parts.partition_point(|part| part.first_unit <= unit) - 1;
        let Part { plan, first_unit, .. } = &self.parts[place];
        (place, Some(unit - first_unit).filter(|&unit| unit < plan.units()))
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

impl Plan for Computation {
    fn units(&self) -> u64 {
        self.parts.last().map_or(0, |last| last.first_unit + last.plan.units())
    }

    fn work(&self, unit: u64) -> f64 {
        let (place, unit) = self.locate(unit);
        let part = &self.parts[place];
        unit.map_or(0.0, |unit| part.plan.work(unit) * part.work_scale)
    }

    fn total_work(&self) -> f64 {
        self.parts.iter().map(|part| part.plan.total_work() * part.work_scale).sum()
    }

    fn units_per_block(&self) -> u64 {
        self.parts[0].plan.units_per_block()
    }

    fn columns(&self) -> usize {
        self.parts[0].plan.columns()
    }
}

impl Backends for Computation {
    fn cpu_worker(&self, instructions: Instructions) -> Box<dyn Worker + '_> {
        Box::new(PartWorker { computation: self, instructions, current: None })
    }

    fn gpu_worker(&self, gpu: &Gpu) -> Result<Box<dyn BatchWorker + '_>, Fault> {
        assert!(self.name.runs_on_gpus(), "a GPU was given a plan that it cannot count");
        self.parts[0].plan.gpu_worker(gpu)
    }

    fn cpu_chunk(&self) -> u64 {
        self.parts[0].plan.cpu_chunk()
    }

    fn gpu_chunk(&self) -> u64 {
        self.parts[0].plan.gpu_chunk()
    }
}

/// Passes each unit to a worker of its part. It keeps only the latest, to bound the memory.
struct PartWorker<'a> {
    computation: &'a Computation,
    instructions: Instructions,
    current: Option<(usize, Box<dyn Worker + 'a>)>,
}

impl PartWorker<'_> {
    fn of_part(&mut self, place: usize) -> &mut dyn Worker {
        let plan = &self.computation.parts[place].plan;
        self.current.take_if(|(current, _)| *current != place);
        &mut *self.current.get_or_insert_with(|| (place, plan.cpu_worker(self.instructions))).1
    }
}

impl Worker for PartWorker<'_> {
    fn subtotal(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal> {
        match self.computation.locate(unit) {
            (place, Some(unit)) => self.of_part(place).subtotal(unit, after_piece),
            (_, None) => ControlFlow::Continue(Subtotal::default()),
        }
    }

    fn guess(
        &mut self,
        unit: u64,
        random: &mut fastrand::Rng,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Guess> {
        let (place, Some(unit)) = self.computation.locate(unit) else {
            return ControlFlow::Continue(Guess::default());
        };
        let share = self.computation.share_of_total(place);
        self.of_part(place)
            .guess(unit, random, after_piece)
            .map_continue(|it| it.scaled(share, 1.0))
    }
}
