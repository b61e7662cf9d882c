//! Plan 2 of backtracking, for any board: a unit is a way to place the first few queens.
//!
//! The units start as the ways to fill one row. Then the first unit of the queue is replaced by
//! its children, at the back, until there are enough.

use std::collections::VecDeque;

use crate::{Remainder, Symmetry, Units, bits};
use queencount_board::Board;
use queencount_board::search::position::{Move, Position};

/// A unit with no more empty rows than this is not divided further.
const SMALLEST_DIVIDED: usize = 10;

/// Enough units to keep any machine's threads busy, and on large boards to keep a unit short.
fn units_wanted(empty_rows: usize) -> usize {
    if empty_rows <= 20 { 1 << 13 } else { 1 << 16 }
}

#[derive(Clone)]
struct Unit {
    moves: Vec<Move>,
    /// 2 if the unit stands for its mirror image too, and otherwise 1.
    weight: u8,
}

pub struct Plan2 {
    root: Position,
    units: Vec<Unit>,
    is_by_column: bool,
}

impl Plan2 {
    /// If `row` is given, it must be empty, and the plan counts by the column of its queen.
    pub fn new(board: &Board, row: Option<usize>) -> Self {
        let root = Position::of(board).0;
        let mut plan = Self { root, units: Vec::new(), is_by_column: row.is_some() };
        let mut queue = plan.first_units(board, row);
        let (empty_rows, wanted) = (plan.root.rows().len(), units_wanted(plan.root.rows().len()));
        let is_large = |unit: &Unit| empty_rows - unit.moves.len() > SMALLEST_DIVIDED;
        while queue.len() < wanted && queue.front().is_some_and(is_large) {
            let unit = queue.pop_front().expect("there is a first unit");
            let position = plan.after(&unit.moves);
            let squares = |&index: &usize| position.open()[index].count_ones();
            let tightest = (0..position.rows().len()).min_by_key(squares).expect("a row is empty");
            queue.extend(moves_in(&position, tightest).map(|next| Unit {
                moves: [&unit.moves[..], &[next]].concat(),
                weight: unit.weight,
            }));
        }
        plan.units = queue.into();
        plan
    }

    /// The ways to fill `row`, or else the top empty row. If the board is its own mirror image,
    /// only those in the left half and the middle are kept.
    fn first_units(&self, board: &Board, row: Option<usize>) -> VecDeque<Unit> {
        if self.root.rows().is_empty() {
            return [Unit { moves: Vec::new(), weight: 1 }].into();
        }
        let index = self.root.rows().partition_point(|&it| usize::from(it) < row.unwrap_or(0));
        let is_mirrored = Remainder::of(board).has(Symmetry::LEFT_TO_RIGHT);
        let unit = |first: Move| {
            let opposite = board.size() as u8 - 1 - first.column;
            let weight = match is_mirrored {
                true => u8::from(first.column < opposite) + u8::from(first.column <= opposite),
                false => 1,
            };
            (weight > 0).then(|| Unit { moves: vec![first], weight })
        };
        moves_in(&self.root, index).filter_map(unit).collect()
    }

    fn after(&self, moves: &[Move]) -> Position {
        moves.iter().fold(self.root.clone(), |position, &next| position.after(next))
    }

    /// The position after the unit's queens, and the weight of each solution that it leads to.
    pub(in crate::backtrack) fn unit(&self, unit: u64) -> (Position, u128) {
        let Unit { moves, weight } = &self.units[unit as usize];
        (self.after(moves), (*weight).into())
    }
}

fn moves_in(position: &Position, index: usize) -> impl Iterator<Item = Move> + use<> {
    bits(position.open()[index]).map(move |column| Move { index, column: column as u8 })
}

impl Units for Plan2 {
    fn units(&self) -> u64 {
        self.units.len() as u64
    }

    fn column_of(&self, block: u64) -> Option<usize> {
        self.is_by_column.then(|| self.units[block as usize].moves[0].column.into())
    }
}
