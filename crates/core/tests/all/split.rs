//! Holds the CPU kernel of the colour split to its reference.

use std::collections::HashSet;
use std::convert::identity;
use std::ops::ControlFlow::{Break, Continue};

use queencount_core::split::cover::stars_of;
use queencount_core::split::job::RowRun;
use queencount_core::split::layout::PerColour;
use queencount_core::split::plans::plan1::stars::{choose_paths, cut_into_stars};
use queencount_core::split::sets::{Lines, Set};
use queencount_core::split::star::{STAR_SETS, sets_of};
use queencount_core::split::{Plan1, Plan2, Plan6, SplitPlan, cpu, reference};
use queencount_core::{Board, Kernel, Square, UnitWorker, Units};

use crate::samples::{all_stars, plain_plans, stars_by_kernel, stars_by_reference, thin_out};

pub fn kernels() -> Vec<Kernel> {
    queencount_simd::name_missing_kernels();
    Kernel::available()
}

pub fn worker(plan: &dyn SplitPlan, kernel: Kernel) -> Box<dyn UnitWorker + '_> {
    cpu::worker(plan, kernel.instructions().unwrap())
}

#[test]
fn every_unit_of_small_boards_equals_the_reference() {
    // OEIS A000170
    let published =
        [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365_596, 2_279_184];
    for (name, plan) in plain_plans(0..published.len()) {
        let (plan, published) = (&*plan, published[plan.layout().queens()]);
        let by_reference = |unit| reference::unit(plan, unit).total;
        let expected: Vec<u128> = (0..plan.units()).map(by_reference).collect();
        assert_eq!(expected.iter().sum::<u128>(), published, "{name}");
        for kernel in kernels() {
            let mut worker = worker(plan, kernel);
            for (unit, &expected) in (0..).zip(&expected) {
                assert_eq!(worker.finish(unit).total, expected, "{kernel}, {name}, unit {unit}");
            }
        }
    }
}

#[test]
fn sampled_pieces_equal_the_reference_at_every_size() {
    let mut random = fastrand::Rng::with_seed(4);
    for (name, plan) in plain_plans(16..=32) {
        let plan = &*plan;
        // The reference takes 2.5 times as long for each step of n.
        let (samples, neighbours, sets) = match plan.layout().queens() {
            ..=20 => (4, 2, STAR_SETS),
            21..=25 => (3, 2, 3),
            26..=30 => (1, 2, 1),
            _ => (1, 1, 1),
        };
        let mut draws = (0..20).map(|_| {
            let unit = random.u64(..plan.units());
            let (layout, job) = (plan.layout(), plan.job(unit));
            let stars = all_stars(layout, &job).map(|stars| thin_out(&stars, sets, &mut random));
            let stars = stars.as_ref().map(|stars| &stars[..neighbours.min(stars.len())]);
            let expected = stars_by_reference(layout, &job, stars);
            for kernel in kernels() {
                let sum = stars_by_kernel(kernel, layout, &job, stars);
                assert_eq!(sum, expected, "{kernel}, {name}, unit {unit}, {stars:?}");
            }
            expected
        });
        assert!(
            draws.by_ref().filter(|&subtotal| subtotal > 0).nth(samples - 1).is_some(),
            "{name}"
        );
    }
}

#[test]
fn the_pieces_of_a_unit_add_up_to_it_and_can_stop_it() {
    let plans: [(&dyn SplitPlan, u64); 2] = [(&Plan1::new(18), 100), (&Plan6::new(22), 5)];
    for (kernel, (plan, unit)) in kernels().into_iter().flat_map(|it| plans.map(|plan| (it, plan)))
    {
        let expected = worker(plan, kernel).count(unit, &mut |_| Continue(()));
        let mut worker = worker(plan, kernel);
        assert_eq!(worker.count(2 * unit, &mut |_| Break(())), Break(()), "{kernel}");
        let mut shares = Vec::new();
        let after_a_stop = worker.count(unit, &mut |share| {
            shares.push(share);
            Continue(())
        });
        assert_eq!(after_a_stop, expected, "{kernel}");
        assert!(shares.len() > 1 && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{kernel}");
    }
}

#[test]
fn stars_hold_each_set_once() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let lines = random.usize(3..=11);
        let (all, rows) = (Lines::of(0..lines, 2 * lines).all(), random.usize(2..=lines));
        let mut family: Vec<Set> = all.and_all_below().filter(|set| set.len() == rows).collect();
        random.shuffle(&mut family);
        family.truncate(random.usize(1..=family.len()));
        let mut stars = cut_into_stars(&family, all, identity);
        assert!(stars.is_sorted_by(|a, b| a.sets.len() >= b.sets.len()));
        choose_paths(&mut stars);
        let run = RowRun::Sets(family.clone());
        for star in stars.iter().chain(&*stars_of(&run, &Lines::of(0..lines, 2 * lines))) {
            let mut path = star.path.clone();
            path.sort_unstable();
            assert_eq!((path, star.shared.len()), (star.shared.members().collect(), rows - 2));
            assert!((1..=STAR_SETS).contains(&star.sets.len()));
            assert!(star.sets.iter().all(|set| set.holds(star.shared)));
        }
        let mut held: Vec<Set> = sets_of(&stars).collect();
        held.sort_unstable();
        family.sort_unstable();
        assert_eq!(held, family);
    }
}

/// Whole counts show this only up to the sizes that can be counted.
#[test]
fn the_units_of_one_ce_hold_each_kept_pair_of_row_sets_once() {
    for (name, plan) in plain_plans(22..=32) {
        let job = plan.job(plan.units() / if plan.layout().queens() < 28 { 3 } else { 3000 });
        let (mut pairs, mut expected) = (HashSet::new(), 0.0);
        for unit in job.units.clone() {
            let PerColour { black, white } = job.runs_of(unit).map(RowRun::sets);
            assert!(white.iter().all(|&set| black.iter().all(|&ro| pairs.insert((set, ro)))));
            expected += plan.work(unit);
        }
        assert!(job.units.clone().count() > 1, "{name}: the sample has a single unit");
        assert_eq!(pairs.len() as f64, expected, "{name}, Ce = {:?}", job.ce);
    }
}

#[test]
fn guesses_from_thinned_tiles_are_right_on_average() {
    let plan = Plan1::new(25);
    let has_few_sets = |&unit: &u64| (300.0..900.0).contains(&plan.work(unit));
    let unit = (plan.units() / 2..).find(has_few_sets).unwrap();
    let mut worker = worker(&plan, Kernel::best());
    let subtotal = worker.finish(unit).total as f64;
    let mut random = fastrand::Rng::with_seed(6);
    let guess = |_| {
        worker.guess(unit, &mut random, &|| 0.0, &mut |_| Continue(())).continue_value().unwrap()
    };
    let mean = (0..300).map(guess).map(|guess| guess.subtotal).sum::<f64>() / 300.0;
    assert!((mean / subtotal - 1.0).abs() < 0.1, "{mean} for {subtotal}");
}

/// Whole counts of such boards are small, and so meet neither the wide vectors nor long lists.
#[test]
fn sampled_pieces_of_boards_with_queens_and_blocks_equal_the_reference() {
    let mut random = fastrand::Rng::with_seed(7);
    for (n, queens, row) in [(18, 0, Some(3)), (23, 1, Some(0)), (25, 1, None), (32, 7, None)] {
        let mut square = || Square::new(random.u32(4..n), random.u32(..n));
        let mut board = Board::new(n).unwrap();
        while board.queens().len() < queens {
            board = board.clone().with_queen(square()).unwrap_or(board);
        }
        let board = (0..n).fold(board, |it, _| it.clone().with_block(square()).unwrap_or(it));
        let plan = &Plan2::new(&board, row);
        let mut draws = (0..40).map(|_| {
            let unit = random.u64(..plan.units());
            let (layout, job) = (plan.layout(), plan.job(unit));
            let stars = all_stars(layout, &job).map(|stars| thin_out(&stars, 2, &mut random));
            let stars = stars.as_ref().map(Vec::as_slice);
            let expected = stars_by_reference(layout, &job, stars);
            for kernel in kernels() {
                let sum = stars_by_kernel(kernel, layout, &job, stars);
                assert_eq!(sum, expected, "{kernel}, unit {unit} of {board:?}");
            }
            expected
        });
        assert!(draws.by_ref().filter(|&subtotal| subtotal > 0).nth(2).is_some(), "n = {n}");
    }
}
