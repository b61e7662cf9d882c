//! Adds up the subtotals of a plan, and turns the sums into the answer.

use super::{Plan, Version};
use crate::{Answer, Classes, Method, Question, Remainder, Subtotal, Symmetry, Units};
use queencount_board::Error;

/// The sum of the blocks so far, for each part.
pub struct Sums<'a> {
    plan: &'a Plan,
    by_part: Vec<Subtotal>,
}

impl<'a> Sums<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let n = plan.name().problem().size() as usize;
        Self { plan, by_part: vec![Subtotal::zero(n); plan.parts.len()] }
    }

    pub fn add(&mut self, block: u64, subtotal: &Subtotal) {
        let (place, unit) = self.plan.locate(self.plan.units_of(block).start);
        let plan = self.plan.parts[place].units();
        // Only plans whose blocks are single units give a block a column.
        match unit.and_then(|unit| plan.column_of(unit)) {
            Some(column) => self.by_part[place].add_in(Some(column), subtotal.total),
            None => self.by_part[place] += subtotal,
        }
    }

    /// The number of solutions, once every block has been added.
    pub fn total(&self) -> u128 {
        self.by_part[0].total
    }

    /// The counts by the column of the first row's queen, if the plan gives them.
    pub fn by_column(&self) -> Option<Vec<u128>> {
        let name = self.plan.name();
        let is_given = match name.problem().question() {
            Question::ByColumn => true,
            Question::Total => (name.method(), name.version()) == (Method::Backtrack, Version::V1),
            _ => false,
        };
        is_given.then(|| if name.problem().size() == 0 { Vec::new() } else { self.row(0) })
    }

    /// The answer, once every block has been added. Fails if the sums contradict each other.
    pub fn answer(&self) -> Result<Answer, Error> {
        let (problem, total) = (self.plan.name().problem(), self.total());
        let n = problem.size();
        let wrong =
            |cause| Error::Inconsistent(format!("the count of {problem} is wrong: {cause}"));
        let adds_up = |line: &mut dyn Iterator<Item = u128>| line.sum::<u128>() == total;
        match problem.question() {
            Question::ByColumn => {
                let columns = self.by_column().expect("the question is by column");
                if n > 0 && !adds_up(&mut columns.iter().copied()) {
                    return Err(wrong(format!("the columns do not add up to {total}")));
                }
                Ok(Answer::ByColumn(columns))
            }
            Question::BySquare => {
                let rows: Vec<Vec<u128>> = (0..n as usize).map(|row| self.row(row)).collect();
                let is_right = |line: usize| {
                    adds_up(&mut rows[line].iter().copied())
                        && adds_up(&mut rows.iter().map(|row| row[line]))
                };
                if !(0..n as usize).all(is_right) {
                    return Err(wrong(format!("not every row and column adds up to {total}")));
                }
                Ok(Answer::BySquare(rows))
            }
            Question::ByClass => {
                Classes::of(problem, [0, 1, 2].map(|part| self.by_part[part].total))
                    .map(Answer::ByClass)
            }
            _ => Ok(Answer::Total(total)),
        }
    }

    /// How many solutions have a queen on each square of `row`.
    fn row(&self, row: usize) -> Vec<u128> {
        let board = self.plan.name().problem().board();
        let (n, remainder) = (board.size() as usize, Remainder::of(board));
        if let Some(queen) = board.queens().iter().find(|queen| queen.row as usize == row) {
            let on_square = |column| if column == queen.column { self.total() } else { 0 };
            return (0..board.size()).map(on_square).collect();
        }
        // Plan 1 of backtracking names no row, and counts the first.
        let part = self.plan.parts.iter().position(|part| part.row.unwrap_or(0) == row);
        let Some(part) = part else {
            let mut image = self.row(n - 1 - row);
            if !remainder.has(Symmetry::TOP_TO_BOTTOM) {
                image.reverse();
            }
            return image;
        };
        let sums = &self.by_part[part].by_column;
        if !remainder.has(Symmetry::LEFT_TO_RIGHT) {
            return sums.to_vec();
        }
        // A plan counts one of two mirror images twice, so a column shares with its opposite.
        (0..n).map(|column| sums[column].midpoint(sums[n - 1 - column])).collect()
    }
}
