//! Refuses a checkpoint for a count that would not save within minutes.
//!
//! Only whole blocks are saved. Most plans keep their blocks short at every size, but those of
//! plan 2 grow with the board, and the kernel matters too. The prediction uses no clock, so a busy
//! machine is never refused.

use super::counter::Counter;
use crate::backend::Backend;
use queencount_board::{Board, Error};
use queencount_core::{Method, PlanName, Question, Remainder, Units, Version, backtrack, split};
use queencount_simd::Kernel;

const LONGEST_BLOCK_SECONDS: f64 = 15.0 * 60.0;

/// With fewer queens to place, no block of the method comes near the limit.
const FEWEST_SLOW_BY_BACKTRACKING: usize = 21;
const FEWEST_SLOW_BY_SPLIT: usize = 29;

/// From n = 30 on, plans 1 and 3 of the split have blocks of about this much work for AVX-512. So has
/// the half turn of the largest even boards.
const LARGE_BLOCK_SECONDS: f64 = 100.0;

impl Counter {
    /// Fails if a block of `plan` would take this counter too long.
    pub(super) fn must_save_soon(&self, plan: &PlanName) -> Result<(), Error> {
        let seconds_by = |plan: &PlanName| {
            block_seconds(plan) * slowdown(plan.method(), self.following(plan).backend())
        };
        let seconds = seconds_by(plan);
        if seconds <= LONGEST_BLOCK_SECONDS {
            return Ok(());
        }
        let by_split = Self::new().with_method(Method::Split).plan_for(plan.problem());
        let advice = match by_split {
            Ok(other) if other != *plan && seconds_by(&other) <= LONGEST_BLOCK_SECONDS => {
                format!("count it by split with plan {}", other.version())
            }
            _ if self.kernel() != Kernel::best() => "use a faster kernel".into(),
            _ => "count it without a checkpoint, or as several boards with more queens".into(),
        };
        Err(Error::Unsupported(format!(
            "a checkpoint cannot save the count of {plan}: it saves only whole blocks, and each \
             would take {} with the {} kernel; {advice}",
            roughly(seconds),
            self.kernel()
        )))
    }
}

/// The time of an average block on one core with AVX-512, or zero if it is surely short.
fn block_seconds(plan: &PlanName) -> f64 {
    let problem = plan.problem();
    if problem.question().is_of_a_turn() {
        let is_large =
            problem.question() == Question::HalfTurn && matches!(problem.size(), 40 | 42 | 44);
        return if is_large { LARGE_BLOCK_SECONDS } else { 0.0 };
    }
    if plan.version() != Version::V2 {
        let is_large = plan.method() == Method::Split && problem.size() >= 30;
        return if is_large { LARGE_BLOCK_SECONDS } else { 0.0 };
    }
    let plain = || Board::new(problem.size()).expect("only turns are counted on larger boards");
    let board = problem.constraints().cloned().unwrap_or_else(plain);
    let free_rows = Remainder::of(&board).free_rows;
    let is_by_column = matches!(problem.question(), Question::ByColumn | Question::BySquare);
    let row = is_by_column.then(|| free_rows.trailing_zeros() as usize);
    let (nanoseconds, blocks) = match (plan.method(), free_rows.count_ones() as usize) {
        (Method::Backtrack, FEWEST_SLOW_BY_BACKTRACKING..) => {
            (backtrack::cost(&board), backtrack::Plan2::new(&board, row).block_count())
        }
        (Method::Split, FEWEST_SLOW_BY_SPLIT..) => {
            let units = split::Plan2::new(&board, row);
            (split::cost(&units), units.block_count())
        }
        _ => return 0.0,
    };
    nanoseconds / 1e9 / blocks.max(1) as f64
}

/// About how many times the predicted time the back end takes. This is fitted to estimates with the
/// AVX2 and portable kernels, on the boards that come near the limit.
fn slowdown(method: Method, backend: Backend) -> f64 {
    match (backend, method) {
        (Backend::Gpu | Backend::Cpu(Kernel::Avx512), _) => 1.0,
        (Backend::Cpu(Kernel::Portable), Method::Split) => 25.0,
        (Backend::Cpu(Kernel::Portable), _) => 4.0,
        (_, Method::Split) => 3.0,
        _ => 1.5,
    }
}

fn roughly(seconds: f64) -> String {
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0)];
    let fitting = units.into_iter().find(|&(_, length)| seconds >= 2.0 * length);
    match fitting.unwrap_or(("minutes", 60.0)) {
        (_, length) if seconds >= 1000.0 * length => "over a thousand years".into(),
        (name, length) => format!("about {:.0} {name}", seconds / length),
    }
}
