//! Holds plan 2 of both methods to what its first release computed. Users' checkpoints rest on it.
//!
//! Each line of the fixture is a problem, a method, and what its units were.

use super::{Plan, PlanName, Version};
use crate::{Method, Problem, Question, UnitWorker, Units};
use queencount_board::{Board, Square};
use queencount_simd::Instructions;

/// Beyond this many queens to place, the units are too dear, and only their sizes are pinned.
const MOST_QUEENS_COUNTED: usize = 17;

/// A size, and then a word such as `q3,5` for each queen and `b0,0` for each blocked square.
fn board(text: &str) -> Board {
    let mut words = text.split(' ');
    let plain = Board::new(words.next().unwrap().parse().unwrap()).unwrap();
    words.fold(plain, |board, word| {
        let (row, column) = word[1..].split_once(',').unwrap();
        let square = Square::new(row.parse().unwrap(), column.parse().unwrap());
        if word.starts_with('q') { board.with_queen(square) } else { board.with_block(square) }
            .unwrap()
    })
}

fn describe(problem: Problem, method: Method) -> String {
    let queens = problem.board().size() as usize - problem.board().queens().len();
    let is_cheap = queens <= MOST_QUEENS_COUNTED
        || matches!(problem.question(), Question::HalfTurn | Question::QuarterTurn);
    let plan = Plan::new(PlanName::new(problem, method, Version::V2).unwrap());
    let (units, mut worker) = (plan.units(), plan.worker_on(Instructions::fastest()));
    let spread = |parts: u64| (0..parts.min(units)).map(move |i| units * i / parts.min(units));
    let mut found = String::new();
    for unit in spread(200) {
        let (part, own) = plan.locate(unit);
        let column = own.and_then(|unit| plan.parts[part].units().column_of(unit));
        let size = own.map(|unit| plan.parts[part].units().work(unit));
        found += &format!("{part} {column:?} {size:?} ");
    }
    let mut sum = 0;
    for unit in spread(if queens <= 13 { units } else { 17 }).filter(|_| is_cheap) {
        let subtotal = worker.finish(unit);
        found += &format!("{} {:?} ", subtotal.total, subtotal.by_column);
        sum += subtotal.total;
    }
    let (block, checksum) = (plan.units_per_block(), crc32fast::hash(found.as_bytes()));
    format!("units={units} per-block={block} sum={sum} checksum={checksum:08x}")
}

#[test]
fn plan_2_keeps_its_units_and_their_subtotals() {
    let lines = include_str!("../../tests/fixtures/plan-2.txt").lines();
    assert!(lines.clone().count() > 50);
    for line in lines {
        let [text, question, method, recorded] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let problem = Problem::new(board(text), question.parse().unwrap()).unwrap();
        assert_eq!(describe(problem, method.parse().unwrap()), recorded, "{line}");
    }
}
