//! Predicts the time of backtracking from the size of its tree, without a clock.

use crate::{Dice, Remainder, Symmetry};
use queencount_board::Board;
use queencount_board::search::position::{Move, Position};
use queencount_board::search::tail::TAIL_ROWS;

/// This many positions stand for each level of the tree.
const SAMPLE: usize = 512;

// These are nanoseconds of one AVX-512 core, fitted to random boards.
const PER_ROW_OF_A_POSITION: f64 = 4.0;
const PER_TAIL: f64 = 200.0;
const PER_NODE_IN_A_TAIL: f64 = 1.7;

/// The nanoseconds that one count of `board` should take.
pub fn cost(board: &Board) -> f64 {
    let (mut level, mut dice) = (vec![Position::of(board).0], Dice::default());
    let (mut nodes, mut cost) = (1.0, 0.0);
    for rows in (1..=level[0].rows().len()).rev() {
        let moves =
            |it: &Position| if rows > TAIL_ROWS { it.tightest_line() } else { it.top_row() };
        let mut children: Vec<(&Position, Move)> = level
            .iter()
            .flat_map(|position| moves(position).map(move |it| (position, it)))
            .collect();
        if children.is_empty() {
            break;
        }
        nodes *= children.len() as f64 / level.len() as f64;
        cost += nodes
            * match rows - 1 {
                ..TAIL_ROWS => PER_NODE_IN_A_TAIL,
                TAIL_ROWS => PER_TAIL,
                rows => PER_ROW_OF_A_POSITION * rows as f64,
            };
        let drawn = SAMPLE.min(children.len());
        let draw = |_| {
            let (position, queen) = children.swap_remove(dice.below(children.len()));
            position.after(queen)
        };
        level = (0..drawn).map(draw).collect();
    }
    if Remainder::of(board).has(Symmetry::LEFT_TO_RIGHT) { cost / 2.0 } else { cost }
}
