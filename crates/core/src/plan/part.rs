//! The parts of a plan.
//!
//! Most problems need a single list of units. A count by square needs one for each row, and a count
//! by class needs three. The parts and their order are frozen, like the units themselves.

use queencount_board::Turn;
use queencount_simd::Instructions;

use super::name::PlanName;
use super::version::Version::{V1, V2, V3, V4, V5, V6};
use crate::backtrack::{self, SymmetricPlan};
use crate::pairings::{self, PairingPlan};
use crate::split::{self, SplitPlan};
use crate::{Method, Problem, Question, Remainder, Symmetry, UnitWorker, Units, bits};

pub(super) struct Part {
    kind: Kind,
    /// The row whose queen this part counts by column, if it does.
    pub(super) row: Option<usize>,
    /// Its time, roughly, as a multiple of the first part's.
    pub(super) share: f64,
}

enum Kind {
    Split(Box<dyn SplitPlan>),
    Plain(backtrack::Plan1),
    Completions(Box<backtrack::Plan2>),
    Symmetric(SymmetricPlan),
    Pairings(PairingPlan),
}

impl Part {
    pub(super) fn all_of(name: &PlanName) -> Vec<Self> {
        let (problem, n) = (name.problem(), name.problem().size() as usize);
        let solutions = |row| {
            let kind = match (name.method(), name.version()) {
                (Method::Split, V1) => Kind::Split(Box::new(split::Plan1::new(n))),
                (Method::Split, V2) => {
                    Kind::Split(Box::new(split::Plan2::new(problem.board(), row)))
                }
                (Method::Split, V3) => Kind::Split(Box::new(split::Plan3::new(n))),
                (Method::Backtrack, V1) => Kind::Plain(backtrack::Plan1::new(n)),
                (Method::Backtrack, V2) => {
                    Kind::Completions(Box::new(backtrack::Plan2::new(problem.board(), row)))
                }
                (Method::Backtrack, V3) | (_, V4 | V5 | V6) => {
                    unreachable!("no such plan counts them all")
                }
            };
            Self { kind, row, share: 1.0 }
        };
        let symmetric = |turn, share| Self {
            kind: Kind::Symmetric(SymmetricPlan::new(n, turn)),
            row: None,
            share,
        };
        match problem.question() {
            Question::HalfTurn if name.method() == Method::Split => {
                let kind = Kind::Split(match name.version() {
                    V4 => Box::new(split::Plan4::new(n)),
                    _ => Box::new(split::Plan6::new(n)),
                });
                vec![Self { kind, row: None, share: 1.0 }]
            }
            Question::HalfTurn => vec![symmetric(Turn::Half, 1.0)],
            Question::QuarterTurn if name.method() == Method::Split => {
                let plan =
                    if name.version() == V4 { PairingPlan::plan_4 } else { PairingPlan::plan_5 };
                let kind = Kind::Pairings(plan(problem.size()));
                vec![Self { kind, row: None, share: 1.0 }]
            }
            Question::QuarterTurn => vec![symmetric(Turn::Quarter, 1.0)],
            Question::ByClass => {
                vec![solutions(None), symmetric(Turn::Half, 1e-4), symmetric(Turn::Quarter, 1e-7)]
            }
            _ => match rows_to_count(problem) {
                rows if rows.is_empty() => vec![solutions(None)],
                rows => rows.into_iter().map(Some).map(solutions).collect(),
            },
        }
    }

    pub(super) fn units(&self) -> &dyn Units {
        match &self.kind {
            Kind::Split(plan) => &**plan,
            Kind::Plain(plan) => plan,
            Kind::Completions(plan) => &**plan,
            Kind::Symmetric(plan) => plan,
            Kind::Pairings(plan) => plan,
        }
    }

    pub(super) fn worker(&self, instructions: Instructions) -> Box<dyn UnitWorker + '_> {
        match &self.kind {
            Kind::Split(plan) => split::cpu::worker(&**plan, instructions),
            Kind::Plain(plan) => backtrack::plain::worker(plan, instructions),
            Kind::Completions(plan) => backtrack::completions::worker(plan, instructions),
            Kind::Symmetric(plan) => backtrack::symmetric::worker(plan),
            Kind::Pairings(plan) => pairings::worker(plan, instructions),
        }
    }

    pub(super) fn as_split(&self) -> Option<&dyn SplitPlan> {
        match &self.kind {
            Kind::Split(plan) => Some(&**plan),
            _ => None,
        }
    }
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
