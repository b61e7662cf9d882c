//! The plans of the quarter turn, against their definitions and against recorded subtotals.

use queencount_core::Version::{self, V4, V5};
use queencount_core::{Kernel, Method, Plan, PlanName, Problem, Question};

fn quarter_turn(n: u32, version: Version) -> Plan {
    let problem = Problem::plain(n, Question::QuarterTurn).unwrap();
    Plan::new(PlanName::new(problem, Method::Split, version).unwrap())
}

/// A lesser line and a greater one.
type Pair = (u32, u32);

/// Visits each way to add the ascending `lines` to `pairs`, the greatest first.
fn visit(n: u32, lines: &[u32], taken: u128, pairs: &mut Vec<Pair>, note: &mut dyn FnMut(&[Pair])) {
    let Some((&greater, others)) = lines.split_last() else { return note(pairs) };
    for &lesser in others {
        let diagonals = 1 << (greater + lesser + 1 + n % 2) | 1 << (greater - lesser);
        if taken & diagonals == 0 {
            let rest: Vec<u32> = others.iter().copied().filter(|&line| line != lesser).collect();
            pairs.push((lesser, greater));
            visit(n, &rest, taken | diagonals, pairs, note);
            pairs.pop();
        }
    }
}

/// The subtotal of each unit, as docs/units.md defines it.
fn subtotals_by_definition(n: u32, version: Version) -> Vec<u128> {
    let (k, t, h) = (n / 4, n / 8, (n / 4 * 2 + 1) / 3);
    let is_listed = |set: &u64| match (version, set.count_ones()) {
        (V4, size) => size == 2 * t && set >> (k + t) == 0,
        (_, size) => {
            size % 2 == 0 && (k - h..=t).contains(&(size / 2)) && set.trailing_zeros() >= h
        }
    };
    let place = |set: &u64| (set.count_ones(), *set);
    let mut sets: Vec<u64> = (0..1 << (2 * k)).filter(is_listed).collect();
    sets.sort_by_key(place);
    let mut subtotals = vec![0; sets.len().div_ceil(32)];
    visit(n, &Vec::from_iter(0..2 * k), 0, &mut Vec::new(), &mut |pairs| {
        let mut pairs = pairs.to_vec();
        if version == V5 {
            pairs.retain(|&(lesser, _)| lesser >= h);
            pairs.sort_unstable();
        }
        let last = pairs.iter().rev().take(t as usize);
        let set = last.map(|(lesser, greater)| 1 << lesser | 1 << greater).sum();
        subtotals[sets.binary_search_by_key(&place(&set), place).unwrap() / 32] += 1 << k;
    });
    subtotals
}

#[test]
fn every_kernel_gives_the_units_of_the_definitions() {
    for (n, version) in (0..=37).filter(|n| n % 4 < 2).flat_map(|n| [(n, V4), (n, V5)]) {
        let (plan, expected) = (quarter_turn(n, version), subtotals_by_definition(n, version));
        for kernel in Kernel::available() {
            let mut worker = plan.worker(kernel).unwrap();
            let found: Vec<u128> =
                plan.blocks().map(|block| worker.subtotal(block).total).collect();
            assert_eq!(found, expected, "n = {n}, plan {version}, {kernel}");
        }
    }
}

/// These boards have lists of many blocks, and the largest have diagonals beyond the 64th.
#[test]
fn the_units_of_large_boards_never_change() {
    for (version, n, blocks, block, subtotal) in [
        (V4, 52, 1575, 800, 233_701_376),
        (V4, 57, 3634, 3000, 2_561_343_488),
        (V4, 61, 9993, 9000, 18_458_738_688),
        (V4, 69, 63_843, 30_000, 400_961_306_624),
        (V5, 52, 1561, 1500, 1_197_850_624),
        (V5, 61, 10_922, 10_900, 3_147_530_240),
        (V5, 69, 75_451, 30_000, 238_897_332_224),
        (V5, 73, 172_984, 50_000, 3_811_922_411_520),
    ] {
        let plan = quarter_turn(n, version);
        assert_eq!(plan.blocks(), 0..blocks, "n = {n}, plan {version}");
        for kernel in Kernel::available() {
            let found = plan.worker(kernel).unwrap().subtotal(block).total;
            assert_eq!(found, subtotal, "n = {n}, plan {version}, {kernel}");
        }
    }
    assert_eq!([64, 72, 74].map(|n| quarter_turn(n, V4).blocks().end), [22_984, 146_464, 0]);
}
