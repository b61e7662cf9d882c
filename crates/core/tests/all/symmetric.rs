//! Plan 4 of the quarter turn, against its definition and against recorded subtotals.

use queencount_core::{Kernel, Plan, Problem, Question};

fn quarter_turn(n: u32) -> Plan {
    Plan::for_problem(&Problem::plain(n, Question::QuarterTurn).unwrap()).unwrap()
}

/// Visits each pairing of `lines`, which are ascending, and notes the lines of its last `inner`
/// pairs. A line is twice its distance from the centre.
fn visit(lines: &[u32], diagonals: u128, inner: usize, note: &mut dyn FnMut(u64), mut set: u64) {
    if lines.len() == 2 * inner {
        set = lines.iter().map(|line| 1 << ((line - 1) / 2)).sum();
    }
    let Some((greatest, others)) = lines.split_last() else { return note(set) };
    for partner in others {
        let taken = 1 << ((greatest + partner) / 2) | 1 << ((greatest - partner) / 2);
        if diagonals & taken == 0 {
            let rest: Vec<u32> = others.iter().copied().filter(|line| line != partner).collect();
            visit(&rest, diagonals | taken, inner, note, set);
        }
    }
}

/// The subtotal of each unit, as docs/units.md defines it.
fn subtotals_by_definition(n: u32) -> Vec<u128> {
    let (pairs, inner) = (n / 4, n / 8);
    let sets: Vec<u64> =
        (0..1 << (pairs + inner)).filter(|set: &u64| set.count_ones() == 2 * inner).collect();
    let mut subtotals = vec![0; sets.len().div_ceil(32)];
    let lines: Vec<u32> = (0..2 * pairs).map(|line| 2 * line + 1 + n % 2).collect();
    let mut note = |set| subtotals[sets.binary_search(&set).unwrap() / 32] += 1 << pairs;
    visit(&lines, 0, inner as usize, &mut note, 0);
    subtotals
}

#[test]
fn every_kernel_gives_the_units_of_the_definition() {
    for n in (0..=37).filter(|n| n % 4 < 2) {
        let (plan, expected) = (quarter_turn(n), subtotals_by_definition(n));
        for kernel in Kernel::available() {
            let mut worker = plan.worker(kernel).unwrap();
            let found: Vec<u128> =
                plan.blocks().map(|block| worker.subtotal(block).total).collect();
            assert_eq!(found, expected, "n = {n}, {kernel}");
        }
    }
}

/// These boards have lists of many blocks, and the last has diagonals beyond the 64th.
#[test]
fn the_units_of_large_boards_never_change() {
    for (n, blocks, block, subtotal) in [
        (52, 1575, 800, 233_701_376),
        (57, 3634, 3000, 2_561_343_488),
        (61, 9993, 9000, 18_458_738_688),
        (69, 63_843, 30_000, 400_961_306_624),
    ] {
        let plan = quarter_turn(n);
        assert_eq!(plan.blocks(), 0..blocks, "n = {n}");
        for kernel in Kernel::available() {
            let found = plan.worker(kernel).unwrap().subtotal(block).total;
            assert_eq!(found, subtotal, "n = {n}, {kernel}");
        }
    }
    assert_eq!([64, 72, 74].map(|n| quarter_turn(n).blocks().end), [22_984, 146_464, 0]);
}
