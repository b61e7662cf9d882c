//! Holds plan 1 of backtracking to what its first release computed. Users' checkpoints rest on it.

use std::fmt::Write;

use super::plan1::{Plan1, Prefix};
use crate::Units;
use crate::backtrack::plain;
use queencount_simd::Instructions;

fn describe(n: usize) -> String {
    let plan = Plan1::new(n);
    let units = plan.units();
    let spread = |parts: u64| {
        let parts = parts.min(units);
        (0..parts).map(move |i| (u128::from(units) * u128::from(i) / u128::from(parts)) as u64)
    };
    let mut text = format!("n={n} units={units} per-block={}\n", plan.units_per_block());

    if n <= 20 {
        let mut worker = plain::worker(&plan, Instructions::fastest());
        let subtotal = |unit| format!("{unit}:{}", worker.finish(unit).total);
        let numbered = spread(match n {
            ..=14 => units,
            15..=18 => 13,
            _ => 3,
        });
        let subtotals: Vec<String> = numbered.map(subtotal).collect();
        writeln!(text, "n={n} subtotals {}", subtotals.join(" ")).unwrap();
    }
    if n > 14 {
        // On large boards most units have queens that attack each other, and are passed over here.
        for start in spread(11).chain([units - units / 200]) {
            let (unit, Prefix { empty_rows, rising, falling }) =
                (start..units).find_map(|unit| Some((unit, plan.prefix(unit)?))).unwrap();
            let (masks, weight) =
                (format!("{empty_rows:x},{rising:x},{falling:x}"), plan.weight(unit));
            writeln!(text, "n={n} unit={unit} masks={masks} weight={weight}").unwrap();
        }
    }
    text
}

#[test]
fn plan_1_keeps_its_units_and_their_subtotals() {
    let mut recorded = include_str!("../../../tests/fixtures/backtrack-plan-1.txt").lines();
    for n in 0..=32 {
        describe(n).lines().for_each(|line| assert_eq!(Some(line), recorded.next()));
    }
    assert_eq!(recorded.next(), None);
}
