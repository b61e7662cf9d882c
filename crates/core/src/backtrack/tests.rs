use std::ops::ControlFlow::{Break, Continue};

use super::plain::PlainWorker;
use super::plans::plan1::{Plan1, Prefix};
use crate::{UnitWorker, Units};
use queencount_simd::for_each_kernel;

fn is_safe(queens: &[usize], row: usize) -> bool {
    queens.iter().rev().zip(1..).all(|(&other, back)| other != row && other.abs_diff(row) != back)
}

/// The reference: no bit tricks, and the rules as the puzzle states them.
fn completions(n: usize, queens: &mut Vec<usize>) -> u128 {
    let mut total = u128::from(queens.len() == n);
    for row in 0..n {
        if is_safe(queens, row) {
            queens.push(row);
            total += completions(n, queens);
            queens.pop();
        }
    }
    total
}

/// The units as docs/units.md defines them, for a plan of two columns.
fn documented_subtotals(n: usize) -> Vec<u128> {
    let pairs = (0..n.div_ceil(2)).flat_map(|first| (0..n).map(move |second| (first, second)));
    let subtotal = |(first, second)| {
        let weight = if 2 * first + 1 == n { 1 } else { 2 };
        weight * completions(n, &mut vec![first, second])
    };
    pairs.filter(|&(first, second)| is_safe(&[first], second)).map(subtotal).collect()
}

#[test]
fn every_unit_of_small_boards_equals_the_reference() {
    for n in 4..=11 {
        let (plan, expected) = (Plan1::new(n), documented_subtotals(n));
        for_each_kernel!(kernel, v => {
            let mut worker = PlainWorker::new(v, &plan);
            let subtotal = |unit| worker.finish(unit).total;
            let subtotals: Vec<u128> = (0..plan.units()).map(subtotal).collect();
            assert_eq!(subtotals, expected, "{kernel}, n = {n}");
        });
    }
}

/// Whole counts never show this: no size that a test can count has digits in its unit numbers.
#[test]
fn the_digits_reach_each_longer_prefix_once() {
    let plan = Plan1::new(25);
    let fields = |prefix: Prefix| (prefix.empty_rows, prefix.rising, prefix.falling);
    let first_child = |prefix: Prefix, _| prefix.children().next().unwrap();
    let start = (0..4).fold(Prefix::empty(25), first_child);
    let mut expected: Vec<_> = start.children().flat_map(Prefix::children).map(fields).collect();
    let mut found: Vec<_> = (0..21 * 20).filter_map(|unit| plan.prefix(unit)).map(fields).collect();
    expected.sort_unstable();
    found.sort_unstable();
    assert_eq!(found, expected);
}

fn random_prefix(
    n: usize,
    columns: usize,
    random: &mut fastrand::Rng,
) -> Option<(Prefix, Vec<usize>)> {
    let (mut prefix, mut queens) = (Prefix::empty(n), Vec::new());
    for _ in 0..columns {
        let child = random.choice(prefix.children())?;
        queens.push((prefix.empty_rows ^ child.empty_rows).ilog2() as usize);
        prefix = child;
    }
    Some((prefix, queens))
}

#[test]
fn sampled_pieces_equal_the_reference_at_every_size() {
    let mut random = fastrand::Rng::with_seed(2);
    for n in 1..=32 {
        let plan = Plan1::new(n);
        let columns_left = if n < 20 { 11 } else { 14 };
        let mut solutions = 0;
        for _ in 0..12 {
            let mut draws = std::iter::repeat_with(|| {
                random_prefix(n, n.saturating_sub(columns_left), &mut random)
            });
            let (prefix, mut queens) = draws.find_map(|drawn| drawn).unwrap();
            let expected = completions(n, &mut queens);
            for_each_kernel!(kernel, v => {
                let found = PlainWorker::new(v, &plan).piece(prefix);
                assert_eq!(u128::from(found), expected, "{kernel}, n = {n}, after {queens:?}");
            });
            solutions += expected;
            if n < 12 {
                break;
            }
        }
        assert!(solutions > 0 || n < 4, "the samples of n = {n} prove nothing");
    }
}

#[test]
fn the_pieces_of_a_unit_add_up_to_it_and_can_stop_it() {
    let plan = Plan1::new(18);
    let unit = (0..).find(|&unit| plan.prefix(unit).is_some()).unwrap();
    for_each_kernel!(kernel, v => {
        let mut worker = PlainWorker::new(v, &plan);
        assert_eq!(worker.count(unit, &mut |_| Break(())), Break(()), "{kernel}");
        let mut shares = Vec::new();
        let outcome = worker.count(unit, &mut |share| {
            shares.push(share);
            Continue(())
        });
        assert!(outcome.is_continue() && shares.len() > 1, "{kernel}");
        assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{kernel}");
    });
}

#[test]
fn long_counts_have_work_for_256_threads_and_numbers_that_fit() {
    for n in 15..=32 {
        let plan = Plan1::new(n);
        assert!(plan.units() < u64::MAX / 4, "n = {n}");
        let mut random = fastrand::Rng::with_seed(3);
        let draws = 20_000;
        let live = (0..draws).filter(|_| plan.prefix(random.u64(..plan.units())).is_some()).count();
        assert!(plan.units() as f64 * live as f64 / f64::from(draws) > 512.0, "n = {n}");
    }
}
