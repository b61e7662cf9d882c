//! The colour split on the folded board, against its definition and against the reference.

use std::ops::ControlFlow::Continue;

use queencount_core::Kernel;
use queencount_core::Sequence;
use queencount_core::split::job::Job;
use queencount_core::split::layout::{DEAD, Layout, PerColour};
use queencount_core::split::star::Star;
use queencount_core::split::{Plan4, Plan6, SplitPlan, reference};

use crate::samples::{all_stars, stars_by_kernel, stars_by_reference, thin_out};
use crate::split::{kernels, worker};

/// Each plan that serves one of these sizes.
fn plans(sizes: impl IntoIterator<Item = usize>) -> Vec<Box<dyn SplitPlan>> {
    let mut plans: Vec<Box<dyn SplitPlan>> = Vec::new();
    for n in sizes {
        plans.push(Box::new(Plan4::new(n)));
        if Plan6::serves(n) {
            plans.push(Box::new(Plan6::new(n)));
        }
    }
    plans
}

fn assert_subtotals(plan: &dyn SplitPlan, expected: &[u128]) {
    for kernel in kernels() {
        let mut worker = worker(plan, kernel);
        let found: Vec<u128> = (0..plan.units()).map(|it| worker.finish(it).total).collect();
        assert_eq!(found, expected, "{kernel}, n = {}", plan.layout().n);
    }
}

#[test]
fn every_unit_of_small_boards_equals_the_reference() {
    for plan in plans(0..=23) {
        let (plan, n) = (&*plan, plan.layout().n as u32);
        let expected: Vec<u128> =
            (0..plan.units()).map(|it| reference::unit(plan, it).total).collect();
        let published = if n == 0 { 1 } else { Sequence::HalfTurn.published(n).unwrap().count };
        assert_eq!(expected.iter().sum::<u128>(), published, "n = {n}");
        assert_subtotals(plan, &expected);
    }
}

/// Visits the columns of the upper half of each solution that a half turn leaves unchanged.
fn visit(n: usize, upper: &mut Vec<usize>, note: &mut dyn FnMut(&[usize])) {
    let row = upper.len();
    if 2 * row == n {
        return note(upper);
    }
    let lines = |(row, column): (usize, usize)| {
        [column.min(n - 1 - column), (row + column).abs_diff(n - 1), row.abs_diff(column)]
    };
    for column in 0..n {
        let own = lines((row, column));
        let clashes = |other: [usize; 3]| (0..3).any(|i| own[i] == other[i]);
        if own[1] * own[2] > 0 && !upper.iter().copied().enumerate().map(lines).any(clashes) {
            upper.push(column);
            visit(n, upper, note);
            upper.pop();
        }
    }
}

/// This follows docs/units.md.
#[test]
fn plan_6_has_the_units_of_its_definition() {
    for n in (8..=20).step_by(2) {
        let m = n / 2;
        let is_dropped = |q: usize| {
            2 * (q.pow(3) - q) > 3 * (0..q).map(|i| (n - 1 - i / 2 * 2).pow(2)).sum::<usize>()
        };
        let units: Vec<(usize, usize)> = (m.div_ceil(2)..=m)
            .flat_map(|k| (0..8_usize).map(move |p| (k, p)))
            .filter(|&(k, p)| !is_dropped(2 * k) && (2 * k > m || p >= 4))
            .filter(|&(k, p)| k.checked_sub(p.count_ones() as usize).is_some_and(|j| j <= m - 3))
            .collect();
        let mut subtotals = vec![0; units.len()];
        visit(n, &mut Vec::new(), &mut |upper| {
            let (mut k, mut rows, mut columns) = (0, 0, 0);
            for (row, &column) in upper.iter().enumerate().filter(|(r, c)| (r + *c) % 2 == 0) {
                k += 1;
                rows |= 1 << row;
                columns |= 1 << column.min(n - 1 - column);
            }
            let [p, q] = [rows, columns].map(|lines: usize| lines >> (m - 3));
            let q = if 2 * k == m { q.max(7 - q) } else { q };
            if let Some(unit) = units.iter().position(|&unit| unit == (k, p)) {
                subtotals[unit] += 2 * u128::from(q <= p) + 2 * u128::from(q < p);
            }
        });
        assert_subtotals(&Plan6::new(n), &subtotals);
    }
}

#[test]
fn guesses_of_an_even_board_are_right_on_average() {
    for plan in plans([20]) {
        let (mut worker, mut random) =
            (worker(&*plan, Kernel::best()), fastrand::Rng::with_seed(3));
        let mut sum = 0.0;
        for unit in (0..plan.units()).flat_map(|unit| [unit; 100]) {
            let guess = worker.guess(unit, &mut random, &|| 0.0, &mut |_| Continue(()));
            sum += guess.continue_value().unwrap().subtotal / 100.0;
        }
        assert!((sum / 144_620.0 - 1.0).abs() < 0.05, "{sum}");
    }
}

#[test]
fn sampled_pieces_equal_the_reference() {
    let mut random = fastrand::Rng::with_seed(8);
    for plan in plans([28, 31, 32, 33, 34, 35, 36, 37, 38, 39, 41, 43]) {
        assert_a_sample_agrees(&*plan, &mut random, |_, _| {}, stars_by_reference);
    }
}

/// Whole tables of these boards take the reference too long, so each job keeps a single Co.
#[test]
fn single_terms_of_the_largest_even_boards_equal_the_reference() {
    let keep_one_co = |job: &mut Job, random: &mut fastrand::Rng| {
        job.columns = Vec::from_iter(random.choice(&job.columns).copied());
    };
    let by_reference = |layout: &Layout, job: &Job, stars: PerColour<&[Star]>| {
        let (rows, even) = (stars.map(|stars| stars[0].sets[0]), &layout.even_rows);
        let black =
            [layout.odd_rows.lines(rows.black), even.lines(even.all() ^ rows.white)].concat();
        let co: u32 = layout.table_columns.lines(job.columns[0].0).iter().map(|it| 1 << it).sum();
        let open = std::array::from_fn(|row| if black.contains(&row) { co } else { !co });
        reference::terms(layout, &open, job, rows)
    };
    let mut random = fastrand::Rng::with_seed(9);
    for plan in plans([40, 42, 44]) {
        assert_a_sample_agrees(&*plan, &mut random, keep_one_co, by_reference);
    }
}

/// Draws one row set of each colour, until their terms are not zero.
fn assert_a_sample_agrees(
    plan: &dyn SplitPlan,
    random: &mut fastrand::Rng,
    change: impl Fn(&mut Job, &mut fastrand::Rng),
    by_reference: impl Fn(&Layout, &Job, PerColour<&[Star]>) -> u128,
) {
    let (layout, n) = (plan.layout(), plan.layout().n);
    let mut draws = (0..20).map(|_| {
        let unit = random.u64(plan.units() / 4..plan.units() * 3 / 4);
        let mut job = plan.job(unit);
        change(&mut job, random);
        let stars = all_stars(layout, &job).map(|stars| thin_out(&stars, 1, random));
        let stars = stars.as_ref().map(|stars| &stars[..1]);
        let expected = by_reference(layout, &job, stars);
        for kernel in kernels() {
            assert_eq!(stars_by_kernel(kernel, layout, &job, stars), expected, "{kernel}, n = {n}");
        }
        expected
    });
    assert!(draws.any(|subtotal| subtotal > 0), "n = {n}");
}

/// This covers the largest boards quickly, on which the masks have no bit to spare.
#[test]
fn the_masks_of_two_queens_clash_just_if_they_attack_each_other() {
    for plan in plans([9, 10, 32, 34, 36, 38, 40, 42, 43, 44]) {
        let (layout, n) = (plan.layout(), plan.layout().n);
        let [even, odd] = [layout.even_rows, layout.odd_rows].map(|it| it.lines(it.all()));
        let mut queens = Vec::new();
        for (&row, line) in
            even.iter().chain(&odd).flat_map(|row| (0..n / 2).map(move |it| (row, it)))
        {
            for side in 0..layout.sides() {
                let column = layout.column(row, line, side);
                let diagonals = [(row + column).abs_diff(n - 1), row.abs_diff(column)];
                let masks = layout.masks(row, line, side);
                assert_eq!(masks[0] == DEAD, diagonals.contains(&0));
                if masks[0] != DEAD {
                    // The pair counter looks for the queen's own diagonals, and not for its image's.
                    let [sum, difference] = layout.diagonals(row, column);
                    assert!(row < 32 && (0..32).contains(&sum) && (0..32).contains(&difference));
                    queens.push(((row + column) % 2, diagonals, masks));
                }
            }
        }
        for (colour, diagonals, masks) in &queens {
            for (_, others, other_masks) in queens.iter().filter(|it| it.0 == *colour) {
                for i in 0..2 {
                    assert_eq!(
                        masks[i] & other_masks[i] != 0,
                        diagonals[i] == others[i],
                        "n = {n}"
                    );
                }
            }
        }
    }
}
