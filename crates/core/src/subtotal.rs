//! What a unit, a block or a whole plan adds up to.

use std::ops::AddAssign;

/// A number of solutions. No sum can wrap: Q(n) is at most n!, and 32! is below 2^118. On larger
/// boards each solution is visited, so no count lives to reach 2^128.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subtotal {
    /// The number of solutions.
    pub total: u128,
    /// The total, divided up by column. It is empty unless the plan counts by column.
    pub by_column: Box<[u128]>,
}

impl Subtotal {
    /// Zero, with counts for this many columns.
    pub fn zero(columns: usize) -> Self {
        Self { total: 0, by_column: vec![0; columns].into() }
    }

    /// The first two counts that differ, with their column unless they are the totals.
    pub fn difference_from(&self, other: &Self) -> Option<(Option<u32>, [u128; 2])> {
        let columns = (0..).map(Some).zip(self.by_column.iter().zip(&other.by_column));
        let mut pairs = [(None, (&self.total, &other.total))].into_iter().chain(columns);
        pairs.find(|(_, (a, b))| a != b).map(|(column, (&a, &b))| (column, [a, b]))
    }

    /// Adds `count` to the total, and to `column` if there is one.
    pub fn add_in(&mut self, column: Option<usize>, count: u128) {
        self.total += count;
        if let Some(column) = column {
            self.by_column[column] += count;
        }
    }
}

impl From<u128> for Subtotal {
    fn from(total: u128) -> Self {
        Self { total, by_column: Box::default() }
    }
}

impl AddAssign<&Self> for Subtotal {
    fn add_assign(&mut self, other: &Self) {
        assert!(other.by_column.len() <= self.by_column.len(), "a column would be lost");
        self.total += other.total;
        self.by_column.iter_mut().zip(&other.by_column).for_each(|(sum, count)| *sum += count);
    }
}
