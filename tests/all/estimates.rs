//! Estimates and random solutions, as users see them. The core tests the error bars.

use std::collections::HashMap;
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use queencount::{
    Answer, Board, Counter, EstimatedCount, Method, Placement, Problem, Question, SampledBoard,
    Solution, Square, Survey,
};
use serde_json::{Value, json};

use crate::common::{Folder, assert_refused, printed, run};

fn estimate(arguments: &str) -> Value {
    Folder::new().json(0, &format!("estimate {arguments}"))
}

fn assert_near(estimate: &Value, count: f64) {
    let figure = |name: &str| estimate[name].as_str().unwrap().parse::<f64>().unwrap();
    let (found, error) = (figure("count"), figure("count_error"));
    assert!(error < 0.2 * found && (found - count).abs() < 5.0 * error, "{estimate}");
    assert!((estimate["log10_count"].as_f64().unwrap() - found.log10()).abs() < 1e-3);
    assert!((estimate["relative_error"].as_f64().unwrap() - error / found).abs() < 1e-3);
}

#[test]
fn an_estimate_gives_the_count_and_the_time() {
    for (arguments, count) in [
        ("20", 39_029_188_884.0),
        ("17 --method backtrack --by-column", 95_815_104.0),
        ("16 --queen 0,0", 436_228.0),
        ("22 --symmetry half-turn", 1_250_692.0),
    ] {
        let estimate = estimate(&format!("{arguments} --sample-for 300ms --seed 1"));
        assert_near(&estimate, count);
        let [seconds, error] =
            ["seconds", "seconds_error"].map(|it| estimate[it].as_f64().unwrap());
        assert!(seconds > error && estimate["steady"].is_boolean(), "{estimate}");
    }
    assert!(printed("estimate 8", b"").ends_with("count: 92, by counting\n"));
    let (_, text, _) = run("estimate 20 --sample-for 1ms", b"");
    assert!(text.starts_with("time:  about ") && text.contains("\ncount: about "), "{text}");
    let small = estimate("8");
    assert_eq!((&small["count"], &small["relative_error"]), (&json!("92"), &json!(0.0)));
    assert_eq!(small["log10_count"], json!(92_f64.log10()));
}

#[test]
fn a_large_board_is_sampled_to_a_precision() {
    let found = estimate("100 --precision 4% --seed 1");
    assert_near(&found, 2.392e117);
    assert!((0.039..=0.04).contains(&found["relative_error"].as_f64().unwrap()), "{found}");
    assert!(found["seconds"].is_null());
    let text = printed("estimate 33 --precision 0.1 --seed 1", b"");
    assert!(text.starts_with("time:  no exact count is in reach\ncount: about "), "{text}");
}

#[test]
fn a_seed_repeats_the_samples_on_any_threads() {
    let with = |options: &str| printed(&format!("estimate 40 --samples 900 {options}"), b"");
    let first = with("--threads 1");
    let seed = first.rsplit_once("(900 samples, seed ").unwrap().1.trim_end_matches(")\n");
    assert_eq!(with(&format!("--threads 3 --seed {seed}")), first);
    let count = |seed| estimate(&format!("40 --samples 200 --seed {seed}"))["count"].clone();
    assert_ne!(count(1), count(2));
}

#[test]
fn samples_that_cannot_be_trusted_give_no_figure() {
    let few = estimate("40 --samples 20 --seed 1");
    assert!(["count", "log10_count", "relative_error"].iter().all(|name| few[name].is_null()));
    assert!(printed("estimate 40 --samples 20 --seed 1", b"").contains("too few or too uneven"));
    Folder::new().assert_fails(1, "estimate 40 --samples 20 --by-square --format svg", "unknown");

    let count_of = |blocked: Vec<Square>| {
        let board =
            blocked.into_iter().try_fold(Board::new(64).unwrap(), Board::with_block).unwrap();
        let mut survey = Survey::new(board.into(), Question::Total);
        (survey.samples, survey.seed) = (Some(10), 1);
        Counter::new().estimate(&survey, |_| Continue(())).unwrap().count
    };
    let column = (0..64).map(|row| Square::new(row, 5));
    assert_eq!(count_of(column.collect()), EstimatedCount::Exact(0));
    // This board has a solution, but so few that no sample finds one.
    let (solution, mut dice) =
        (Solution::construct(64).unwrap().unwrap(), fastrand::Rng::with_seed(1));
    let squares = (0..64 * 64).map(|place| Square::new(place / 64, place % 64));
    let others = squares.filter(|it| solution.columns()[it.row as usize] != it.column);
    assert_eq!(count_of(others.filter(|_| dice.f64() < 0.85).collect()), EstimatedCount::NoneFound);
}

#[test]
fn a_board_that_is_hard_to_sample_but_quick_to_count_is_counted() {
    let solution = Solution::construct(26).unwrap().unwrap();
    let mut dice = fastrand::Rng::with_seed(2);
    let squares = (0..26 * 26).map(|place| Square::new(place / 26, place % 26));
    let others = squares.filter(|it| solution.columns()[it.row as usize] != it.column);
    let mut blocked = others.filter(|_| dice.f64() < 0.82);
    let board = blocked.try_fold(Board::new(26).unwrap(), Board::with_block).unwrap();
    let count = board.solutions().count() as u128;
    let mut survey = Survey::new(board.into(), Question::Total);
    survey.duration = Some(Duration::from_secs(1));
    let found = Counter::new()
        .with_method(Method::Backtrack)
        .estimate(&survey, |_| Continue(()))
        .unwrap()
        .count;
    // A very fast machine may take enough samples after all.
    let is_near = found.log10().is_some_and(|it| (it - (count as f64).log10()).abs() < 0.5);
    assert!(found == EstimatedCount::Exact(count) || is_near, "{found} for {count}");
}

#[test]
fn a_stop_gives_the_estimate_so_far() {
    for method in [Method::Split, Method::Backtrack] {
        let mut survey = Survey::new(SampledBoard::plain(20).unwrap(), Question::Total);
        survey.duration = Some(Duration::from_secs(1_000_000));
        let mut calls = 0..10;
        let observe = |_| calls.next().map_or(Break(()), |_| Continue(()));
        let estimate = Counter::new().with_method(method).estimate(&survey, observe).unwrap();
        assert!(estimate.samples > 0 && estimate.time.is_none(), "{estimate:?}");
    }
}

#[test]
fn the_heat_map_shows_where_queens_stand() {
    let shares = estimate("15 --by-square --samples 8000 --seed 1")["by_square"].clone();
    let count = Counter::new().solve(&Problem::plain(15, Question::BySquare).unwrap()).unwrap();
    let Answer::BySquare(counts) = count.answer else { panic!("squares were asked for") };
    for (row, column) in (0..15 * 15).map(|place| (place / 15, place % 15)) {
        let share = counts[row][column] as f64 / count.total as f64;
        assert!((shares[row][column].as_f64().unwrap() - share).abs() < 0.008);
    }

    let map = |board| {
        printed(&format!("estimate {board} --by-square --format svg --samples 300 -q"), b"")
    };
    let large = map("101 --one-based");
    assert_eq!(large.matches("%</title>").count(), 51 * 51);
    assert!(large.contains("<title>(1,1) to (2,2): ") && large.contains("<title>(101,101): "));
    let constrained = map("30 --queen 0,0 --block 5,9");
    assert!(constrained.contains("<title>(0,1): 0.0%") && !constrained.contains("(5,9)"));
    let table = printed("estimate 4 --by-square --format table -q", b"");
    assert!(table.starts_with("0.000000 0.500000 0.500000 0.000000\n"), "{table}");
}

#[test]
fn bad_requests_are_refused() {
    for (arguments, cause) in [
        ("estimate 1001", "sizes run from 0 to 1000"),
        ("estimate 65 --queen 0,0", "sizes run from 0 to 64"),
        ("estimate 100 --by-class", "too large"),
        ("estimate 100 --symmetry half-turn", "too large"),
        ("estimate 20 --symmetry half-turn --precision 1%", "sampled for a time"),
        ("estimate 100 --precision 1", "such as 1%"),
        ("estimate 100 --precision 0%", "above 0%"),
        ("estimate 100 --precision nan", "above 0%"),
        ("estimate 100 --samples 0", "above zero"),
        ("estimate 100 --seed -1", "whole number"),
        ("estimate 100 --format svg", "--by-square"),
        ("list 1001 --random", "sizes run from 0 to 1000"),
        ("list 8 --random --unique", "--unique"),
        ("list 8 --seed 1", "--random"),
    ] {
        assert_refused(arguments, b"", cause);
    }
}

#[test]
fn random_solutions_are_listed_in_any_format_and_a_seed_repeats_them() {
    let (status, first, remarks) = run("list 70 --random --limit 3", b"");
    let seed = remarks.lines().next().unwrap().strip_prefix("seed ").unwrap();
    let again =
        |options| printed(&format!("list 70 --random --limit 3 --seed {seed} -q {options}"), b"");
    assert_eq!((status, again("--threads 3")), (0, first.clone()));
    assert_eq!(first.lines().count(), 3);
    for line in first.lines() {
        let columns: Vec<u32> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        assert!(columns.len() == 70 && Placement::from_columns(&columns).unwrap().is_solution());
    }
    assert_eq!(again("--format svg").matches("<use href=\"#queen").count(), 3 * 70);
    assert_eq!(again("--json").lines().count(), 3);
    Folder::new().assert_fails(1, "list 3 --random", "no solution");
    assert_eq!(run("list 20 --random --time-limit 1ms", b"").0, 3);
}

/// Fails unless Pearson's statistic is within four standard deviations of its mean.
fn assert_fits(drawn: &[f64], weights: &[f64]) {
    let scale = drawn.iter().sum::<f64>() / weights.iter().sum::<f64>();
    let term = |(drawn, weight): (&f64, &f64)| (drawn - scale * weight).powi(2) / (scale * weight);
    let (statistic, freedom) =
        (drawn.iter().zip(weights).map(term).sum::<f64>(), drawn.len() as f64 - 1.0);
    assert!(
        (statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(),
        "{statistic} for {freedom}"
    );
}

fn assert_uniform(board: Board, draws: usize) {
    let mut drawn: HashMap<Solution, f64> = board.solutions().map(|it| (it, 0.0)).collect();
    assert!(drawn.len() > 20 && 5 * drawn.len() <= draws, "{} solutions", drawn.len());
    for solution in Counter::new().random_solutions(&board.into(), 1).unwrap().take(draws) {
        *drawn.get_mut(&solution).unwrap() += 1.0;
    }
    let drawn: Vec<f64> = drawn.into_values().collect();
    assert_fits(&drawn, &vec![1.0; drawn.len()]);
}

#[test]
fn every_solution_is_drawn_equally_often() {
    assert_uniform(Board::new(8).unwrap(), 9200);
    // This board has too many empty rows to be listed at once, so the first draws come from tours.
    let squares = (0..13 * 13).map(|place| Square::new(place / 13, place % 13));
    let mut blocked =
        squares.filter(|it| (it.row * it.row + 3 * it.column) % 7 < 2 || it.row == it.column);
    let board = blocked.try_fold(Board::new(13).unwrap(), Board::with_block).unwrap();
    assert_uniform(board.clone(), 800);
    assert_uniform(board, 20_000);
}

#[test]
fn the_first_row_of_random_solutions_follows_the_exact_counts() {
    // The left half of `queencount 20 --by-column`, which takes too long for a test.
    let half: [f64; 10] = [
        912_695_924.0,
        1_134_501_243.0,
        1_381_017_109.0,
        1_649_528_539.0,
        1_925_960_786.0,
        2_158_815_033.0,
        2_388_912_956.0,
        2_563_311_029.0,
        2_670_502_723.0,
        2_729_349_100.0,
    ];
    let counts: Vec<f64> = half.iter().chain(half.iter().rev()).copied().collect();
    assert_eq!(counts.iter().sum::<f64>(), 39_029_188_884.0);
    let mut drawn = [0.0; 20];
    let solutions = Counter::new().random_solutions(&SampledBoard::plain(20).unwrap(), 1).unwrap();
    solutions.take(2000).for_each(|solution| drawn[solution.columns()[0] as usize] += 1.0);
    assert_fits(&drawn, &counts);
}
