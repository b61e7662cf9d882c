//! The sampler is right on average, and its error bars are neither too narrow nor too wide.

use queencount_core::sampling::{SampledBoard, Sampler, Tally};
use queencount_core::{Board, Kernel, Plan, Problem, Question, Square};
use rayon::prelude::*;

fn board(n: u32, queens: &[(u32, u32)], is_blocked: impl Fn(u32, u32) -> bool) -> Board {
    let squares = (0..n * n).map(|place| Square::new(place / n, place % n));
    let mut blocked = squares.filter(|square| is_blocked(square.row, square.column));
    let board = blocked.try_fold(Board::new(n).unwrap(), Board::with_block).unwrap();
    let mut queens = queens.iter().map(|&(row, column)| Square::new(row, column));
    queens.try_fold(board, Board::with_queen).unwrap()
}

fn known_count(board: &Board) -> f64 {
    let problem = Problem::new(board.clone(), Question::Total).unwrap();
    if let Some(published) = problem.published_total() {
        return published.count as f64;
    }
    let plan = Plan::for_problem(&problem).unwrap();
    let mut worker = plan.worker(Kernel::best()).unwrap();
    let answer = plan.answer(plan.blocks().map(|block| worker.subtotal(block))).unwrap();
    let queencount_core::Answer::Total(total) = answer else { panic!("a total was asked for") };
    total as f64
}

fn tally(sampler: &Sampler, seed: u64, tours: u64) -> Tally {
    let mut tally = Tally::default();
    (0..tours).for_each(|number| tally.add(sampler.tour(seed, number).log_weight));
    tally
}

#[test]
fn about_95_of_100_estimates_lie_within_two_standard_errors() {
    let staircase: Vec<(u32, u32)> = (0..6).map(|row| (3 * row, 2 * row + 1)).collect();
    let boards = [
        (board(13, &[], |_, _| false), 400),
        (board(16, &[], |_, _| false), 400),
        (board(19, &[], |_, _| false), 400),
        (board(22, &[], |_, _| false), 400),
        (board(27, &[], |_, _| false), 400),
        (board(15, &[(7, 7)], |_, _| false), 400),
        (board(20, &staircase, |_, _| false), 400),
        (board(15, &[], |row, column| row < 5 && column < 8), 400),
        (board(17, &[], |row, column| (row * row + 7 * column + row * column) % 5 < 2), 2000),
        (board(16, &[(0, 0)], |row, column| row == 15 && column > 2 || row + column == 15), 400),
    ];
    let misses = boards.par_iter().enumerate().flat_map_iter(|(place, (board, tours))| {
        let (sampler, count) = (Sampler::new(&board.clone().into()), known_count(board));
        (0..20).map(move |run| {
            let tally = tally(&sampler, 20 * place as u64 + run, *tours);
            assert!(tally.is_trusted(), "{board}");
            let estimate = tally.log_mean().exp();
            (estimate - count) / (estimate * tally.relative_error())
        })
    });
    // Each miss is in standard errors. Honest bars pass every bound but for one seed in a hundred.
    let misses: Vec<f64> = misses.collect();
    let within_two = misses.iter().filter(|miss| miss.abs() <= 2.0).count();
    let mean = misses.iter().sum::<f64>() / 200.0;
    let spread = (misses.iter().map(|miss| miss * miss).sum::<f64>() / 200.0).sqrt();
    assert!((182..=198).contains(&within_two), "{within_two} of 200");
    assert!(mean.abs() < 0.25, "the estimates are off by {mean} errors on average");
    assert!((0.85..1.15).contains(&spread), "the misses are {spread} times the errors");
}

#[test]
fn a_tour_counts_a_small_board_exactly() {
    for (n, count) in (0..).zip([1, 1, 0, 0, 2, 10, 4, 40, 92, 352]) {
        let tour = Sampler::new(&SampledBoard::plain(n).unwrap()).tour(1, 0);
        assert_eq!(tour.log_weight.exp().round(), f64::from(count));
        assert_eq!(tour.solution.is_some(), count > 0);
    }
}

/// This measures the guide and the promise without a clock.
#[test]
fn tours_stay_even_on_large_boards() {
    for (n, tours, greatest_variance) in [(30, 2000, 2.0), (100, 1000, 4.0), (250, 300, 8.0)] {
        let tally = tally(&Sampler::new(&SampledBoard::plain(n).unwrap()), 1, tours);
        let variance = tally.relative_error().powi(2) * tours as f64;
        assert!(variance < greatest_variance, "{variance} at n = {n}");
    }
}

#[test]
fn a_board_without_a_solution_gives_nothing_and_no_fault() {
    let no_row = board(20, &[], |row, _| row == 3);
    let no_column = board(20, &[], |_, column| column == 19);
    let crowded = board(64, &[], |row, column| row < 33 && column >= 32);
    for board in [no_row, no_column, crowded, board(20, &[], |_, _| true)] {
        let tally = tally(&Sampler::new(&board.into()), 1, 200);
        assert!(tally.found_nothing() && !tally.is_trusted());
    }
}

#[test]
fn few_or_uneven_samples_are_not_trusted() {
    let of = |weights: &[f64]| {
        let mut tally = Tally::default();
        weights.iter().for_each(|weight| tally.add(weight.ln()));
        tally
    };
    let even = [1.0, 3.0].repeat(50);
    assert!(of(&even).is_trusted() && !of(&even[1..]).is_trusted());
    assert!((of(&even).relative_error() - 0.5 / 99_f64.sqrt()).abs() < 1e-12);
    assert!(!of(&[even.repeat(10), vec![1000.0]].concat()).is_trusted());
}
