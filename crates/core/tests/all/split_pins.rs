//! Holds the plans of the colour split to what their first releases computed. Users' checkpoints
//! rest on them.

use std::fmt::Write;

use queencount_board::{Board, Square};
use queencount_core::Units;
use queencount_core::split::job::SplitPlan;
use queencount_core::split::layout::PerColour;
use queencount_core::split::sets::{Lines, Set};
use queencount_core::split::{Plan1, Plan2, Plan3, Plan4, Plan6, cpu};
use queencount_simd::Instructions;

/// The set with bit i for line i, which does not depend on how the code numbers the lines.
fn on_board(lines: &Lines, set: Set) -> u32 {
    lines.lines(set).iter().map(|line| 1 << line).sum()
}

fn checksum(numbers: impl IntoIterator<Item = u32>) -> String {
    let bytes: Vec<u8> = numbers.into_iter().flat_map(u32::to_le_bytes).collect();
    format!("{:08x}", crc32fast::hash(&bytes))
}

/// Every term of the unit, and its weight. The weights and the sets Co are thousands, so they
/// stand as a checksum.
fn definition(plan: &dyn SplitPlan, unit: u64) -> String {
    let (layout, job) = (plan.layout(), plan.job(unit));
    let (even, odd) = (&layout.even_rows, &layout.odd_rows);
    let PerColour { black: mut all_ro, white } = job.runs_of(unit).map(|run| run.sets());
    let mut all_re: Vec<Set> = white.iter().map(|set| even.all() ^ *set).collect();
    all_re.sort_unstable();
    all_ro.sort_unstable();
    let mut weights = Vec::new();
    let row_weight =
        |re: Set, ro| job.row_weights.of(PerColour { black: ro, white: even.all() ^ re });
    for (&re, &ro) in all_re.iter().flat_map(|re| all_ro.iter().map(move |ro| (re, ro))) {
        weights.push(row_weight(re, ro) * job.columns[0].1);
    }
    if let (Some(&re), Some(&ro)) = (all_re.first(), all_ro.first()) {
        for &(co, weight) in &job.columns {
            weights.extend([on_board(&layout.table_columns, co), row_weight(re, ro) * weight]);
        }
    }
    let list = |lines, sets: &[Set]| {
        sets.iter().map(|&set| format!("{:x}", on_board(lines, set))).collect::<Vec<_>>().join(",")
    };
    let (re, ro) = (list(even, &all_re), list(odd, &all_ro));
    format!(
        "Ce={:x} Re={re} Ro={ro} weights={}",
        on_board(&layout.seed_columns, job.ce),
        checksum(weights)
    )
}

fn first_of_class(plan: &Plan1, unit: u64) -> u64 {
    let (mut low, mut high) = (0, unit);
    while low < high {
        let middle = low.midpoint(high);
        let is_same = std::ptr::eq(plan.ranking(middle), plan.ranking(unit));
        (low, high) = if is_same { (low, middle) } else { (middle + 1, high) };
    }
    low
}

/// `cheap` are units that may be counted even on a large board.
fn describe(plan: &dyn SplitPlan, cheap: impl FnOnce() -> Vec<u64>) -> String {
    let (n, units) = (plan.layout().queens(), plan.units());
    let spread = |parts: u64| (0..parts.min(units)).map(move |i| units * i / parts.min(units));
    let sizes = checksum(spread(5000).map(|unit| plan.work(unit) as u32));
    let mut text =
        format!("n={n} units={units} per-block={} sizes={sizes}\n", plan.units_per_block());

    let mut worker = cpu::worker(plan, Instructions::fastest());
    let mut subtotal = |unit| worker.finish(unit).total;
    let numbered: Vec<u64> = match n {
        ..=16 => (0..units).collect(),
        17..=23 => spread(13).collect(),
        _ => cheap(),
    };
    let subtotals: Vec<String> =
        numbered.iter().map(|&unit| format!("{unit}:{}", subtotal(unit))).collect();
    writeln!(text, "n={n} subtotals {}", subtotals.join(" ")).unwrap();

    if n > 16 {
        // The last unit of a Ce holds the sets that tie with it.
        let last_of_its_ce = |unit| plan.job(unit).units.end - 1;
        let mut chosen: Vec<u64> = spread(4).skip(1).collect();
        chosen.extend([last_of_its_ce(0), last_of_its_ce(units / 40), units - units / 300 - 1]);
        chosen.extend([last_of_its_ce(units / 2), units - 1]);
        for unit in chosen {
            writeln!(text, "n={n} unit={unit} {}", definition(plan, unit)).unwrap();
        }
    }
    text
}

#[test]
fn plan_1_keeps_its_units_and_their_subtotals() {
    let mut recorded = include_str!("../fixtures/split-plan-1.txt").lines();
    for n in 0..=32 {
        let plan = Plan1::new(n);
        // The first Ce of a class go with few row sets, so their units are cheap.
        let cheap = || match n {
            _ if n % 2 == 1 => {
                (first_of_class(&plan, plan.units() / 2)..).skip(1).take(2).collect()
            }
            24..=28 => vec![5, 30, first_of_class(&plan, plan.units() * 4 / 5) + 60],
            _ => vec![1, 5],
        };
        describe(&plan, cheap).lines().for_each(|line| assert_eq!(Some(line), recorded.next()));
    }
    assert_eq!(recorded.next(), None);
}

#[test]
fn plan_3_keeps_its_units_and_their_subtotals() {
    let mut recorded = include_str!("../fixtures/split-plan-3.txt").lines();
    for n in (10..=30).step_by(2) {
        let text = describe(&Plan3::new(n), || vec![1, 5]);
        text.lines().for_each(|line| assert_eq!(Some(line), recorded.next()));
    }
    assert_eq!(recorded.next(), None);
}

/// The subtotals of smaller boards are pinned in plan_2_pins.rs.
#[test]
fn plan_2_keeps_the_definitions_of_units_that_are_too_dear_to_count() {
    let checksums = [23, 26, 29, 32].map(|n| {
        let plain = Board::new(n).unwrap();
        let given = plain.clone().with_queen(Square::new(3, 6)).unwrap();
        let plans =
            [Plan2::new(&plain, None), Plan2::new(&plain, Some(0)), Plan2::new(&given, None)];
        let units =
            plans.iter().flat_map(|plan| [3, 7].map(|part| definition(plan, plan.units() / part)));
        crc32fast::hash(units.collect::<String>().as_bytes())
    });
    assert_eq!(checksums, [2_716_237_697, 3_245_333_122, 33_719_390, 1_715_157_181]);
}

/// Seven units: their subtotals on small boards, and their definitions on large ones.
fn pins_of_a_half_turn(plan: &dyn SplitPlan) -> String {
    let (n, units) = (plan.layout().n, plan.units());
    let mut worker = cpu::worker(plan, Instructions::fastest());
    let pin = |unit| match n {
        ..=27 => format!("{unit}:{}", worker.finish(unit).total),
        _ => checksum(definition(plan, unit).bytes().map(u32::from)),
    };
    let pins: Vec<String> = (0..units.min(7)).map(|i| units * i / units.min(7)).map(pin).collect();
    format!("n={n} units={units} {}\n", pins.join(" "))
}

#[test]
fn plans_4_and_6_keep_their_units_and_their_subtotals() {
    let text: String = (4..=44).map(|n| pins_of_a_half_turn(&Plan4::new(n))).collect();
    assert_eq!(text, include_str!("../fixtures/split-plan-4.txt"));
    let text: String = (4..=22).map(|m| pins_of_a_half_turn(&Plan6::new(2 * m))).collect();
    assert_eq!(text, include_str!("../fixtures/split-plan-6.txt"));
}
