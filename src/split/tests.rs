use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

use super::cover::stars_of;
use super::cpu::cell::{Cell, WIDE_FROM, dot};
use super::cpu::colour::Prepared;
use super::cpu::tiles::Tiles;
use super::cpu::worker::SplitWorker;
use super::job::{Job, Run};
use super::layout::{Layout, PerColour};
use super::plans::plan1::stars::{choose_paths, cut_into_stars};
use super::sets::{Set, members, size};
use super::star::{STAR_SETS, Star, sets_of};
use super::{Plan1, Plan2, Plan3, SplitPlan, cpu, reference};
use crate::board::{Board, Square};
use crate::plan::{Plan, Subtotal, Worker};
use crate::simd::{Instructions, Slices, for_each_kernel};

/// The plans that may be the default for these sizes, each with a name for messages.
pub(super) fn plain_plans(
    sizes: impl IntoIterator<Item = usize>,
) -> impl Iterator<Item = (String, Box<dyn SplitPlan>)> {
    sizes.into_iter().flat_map(|n| {
        let mut plans: Vec<(_, Box<dyn SplitPlan>)> = vec![(1, Box::new(Plan1::new(n)))];
        if Plan3::serves(n) {
            plans.push((3, Box::new(Plan3::new(n))));
        }
        plans.into_iter().map(move |(version, plan)| (format!("plan {version} of n = {n}"), plan))
    })
}

pub(super) fn unit_by_reference(plan: &dyn SplitPlan, unit: u64) -> Subtotal {
    let job = plan.job(unit);
    let sets = job.runs_of(unit).map(Run::sets);
    reference::sum(plan.layout(), &job, sets.as_ref().map(Vec::as_slice))
}

pub(super) fn stars_by_reference(layout: &Layout, job: &Job, stars: PerColour<&[Star]>) -> u128 {
    let sets = stars.map(|stars| sets_of(stars).collect::<Vec<Set>>());
    reference::sum(layout, job, sets.as_ref().map(Vec::as_slice)).total
}

/// With the width of cell that a count would use.
pub(super) fn stars_by_kernel<V: Slices>(
    v: V,
    layout: &Layout,
    job: Job,
    stars: PerColour<&[Star]>,
) -> u128 {
    let (prepared, go_on) = (Prepared::new(layout, job), &mut |_| Continue(()));
    let sum = match layout.queens() {
        ..WIDE_FROM => Tiles::<_, u16>::new(v).sum(&prepared, stars, go_on),
        _ => Tiles::<_, u32>::new(v).sum(&prepared, stars, go_on),
    };
    sum.continue_value().unwrap().total
}

/// The stars of all the job's runs.
pub(super) fn all_stars(layout: &Layout, job: &Job) -> PerColour<Vec<Star>> {
    let runs = job.runs.as_ref().zip(layout.table_rows());
    runs.map(|(runs, rows)| runs.iter().flat_map(|run| stars_of(run, rows).into_owned()).collect())
}

#[test]
fn every_unit_of_small_boards_equals_the_reference() {
    // OEIS A000170
    let published =
        [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365_596, 2_279_184];
    for (name, plan) in plain_plans(0..published.len()) {
        let (plan, published) = (&*plan, published[plan.layout().queens()]);
        let by_reference = |unit| unit_by_reference(plan, unit).total;
        let expected: Vec<u128> = (0..plan.units()).map(by_reference).collect();
        assert_eq!(expected.iter().sum::<u128>(), published, "{name}");
        for_each_kernel!(kernel, v => {
            let mut worker = SplitWorker::<_, u16>::new(v, plan);
            for (unit, &expected) in (0..).zip(&expected) {
                assert_eq!(worker.finish(unit).total, expected, "{kernel}, {name}, unit {unit}");
            }
        });
    }
}

/// Two neighbours from `stars`, which may share lists, with `sets` random sets each.
pub(super) fn thin_out(stars: &[Star], sets: usize, random: &mut fastrand::Rng) -> Vec<Star> {
    let first = random.usize(..=stars.len().saturating_sub(2));
    let mut stars: Vec<Star> = stars[first..].iter().take(2).cloned().collect();
    for star in &mut stars {
        random.shuffle(&mut star.sets);
        star.sets.truncate(sets);
    }
    stars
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
            for_each_kernel!(kernel, v => {
                let sum = stars_by_kernel(v, layout, plan.job(unit), stars);
                assert_eq!(sum, expected, "{kernel}, {name}, unit {unit}, {stars:?}");
            });
            expected
        });
        assert!(
            draws.by_ref().filter(|&subtotal| subtotal > 0).nth(samples - 1).is_some(),
            "{name}"
        );
    }
}

#[test]
fn a_saturated_cell_spoils_the_product() {
    for_each_kernel!(kernel, v => {
        let (mut a, b) = (vec![[u16::MAX - 1; 16]; 805], vec![[u16::MAX - 1; 16]; 805]);
        assert_eq!(dot(v, &a, &b), Some(65_534 * 65_534 * 12_880), "{kernel}");
        a[300][5] = u16::MAX;
        assert_eq!((dot(v, &a, &b), dot(v, &b, &a)), (None, None), "{kernel}");

        let nearly = vec![[u32::SATURATED - 1; 16]; 805];
        assert_eq!(dot(v, &nearly, &nearly), Some(16_777_215 * 16_777_215 * 12_880), "{kernel}");
        for cell in [0_u32.plus(u16::MAX), nearly[0][0].plus(5)] {
            assert_eq!(dot(v, &[[cell; 16]], &[[1; 16]]), None, "{kernel}");
        }
    });
}

/// Saturates at once.
impl Cell for u8 {
    const SATURATED: Self = 3;
    const STARS_IN_SIDE: usize = 1;

    fn plus(self, count: u16) -> Self {
        count.saturating_add(self.into()).min(3) as u8
    }

    fn times(self, other: Self) -> u64 {
        (self * other).into()
    }
}

#[test]
fn triples_with_saturated_cells_are_recounted() {
    for (name, plan) in plain_plans([14]) {
        let mut worker = SplitWorker::<_, u8>::new(crate::simd::portable::Portable, &*plan);
        let subtotal = |unit| worker.finish(unit).total;
        assert_eq!((0..plan.units()).map(subtotal).sum::<u128>(), 365_596, "{name}");
    }
}

#[test]
fn the_pieces_of_a_unit_add_up_to_it_and_can_stop_it() {
    let plan = Plan1::new(18);
    for_each_kernel!(kernel, v => {
        let expected = SplitWorker::<_, u16>::new(v, &plan).subtotal(100, &mut |_| Continue(()));
        let mut worker = SplitWorker::<_, u16>::new(v, &plan);
        assert_eq!(worker.subtotal(200, &mut |_| Break(())), Break(()), "{kernel}");
        let mut shares = Vec::new();
        let after_a_stop = worker.subtotal(100, &mut |share| {
            shares.push(share);
            Continue(())
        });
        assert_eq!(after_a_stop, expected, "{kernel}");
        assert!(shares.len() > 1 && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{kernel}");
    });
}

#[test]
fn stars_hold_each_set_once() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let lines = random.usize(3..=11);
        let (all, rows) = ((1 << lines) - 1, random.usize(2..=lines));
        let mut family: Vec<Set> = (0..=all).filter(|&set| size(set) == rows).collect();
        random.shuffle(&mut family);
        family.truncate(random.usize(1..=family.len()));
        let mut stars = cut_into_stars(&family, all, |set| set);
        assert!(stars.is_sorted_by(|a, b| a.sets.len() >= b.sets.len()));
        choose_paths(&mut stars);
        for star in &stars {
            let mut path = star.path.clone();
            path.sort_unstable();
            assert_eq!((path, size(star.shared)), (members(star.shared).collect(), rows - 2));
            assert!((1..=STAR_SETS).contains(&star.sets.len()));
            assert!(star.sets.iter().all(|set| set & star.shared == star.shared));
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
            let PerColour { black, white } = job.runs_of(unit).map(Run::sets);
            assert!(white.iter().all(|&set| black.iter().all(|&ro| pairs.insert((set, ro)))));
            expected += plan.work(unit);
        }
        assert!(job.units.clone().count() > 1, "{name}: the sample has a single unit");
        assert_eq!(pairs.len() as f64, expected, "{name}, Ce = {:b}", job.ce);
    }
}

#[test]
fn guesses_from_thinned_tiles_are_right_on_average() {
    let plan = Plan1::new(25);
    let has_few_sets = |&unit: &u64| (300.0..900.0).contains(&plan.work(unit));
    let unit = (plan.units() / 2..).find(has_few_sets).unwrap();
    let mut worker = cpu::worker(&plan, Instructions::fastest());
    let subtotal = worker.finish(unit).total as f64;
    let mut random = fastrand::Rng::with_seed(6);
    let guess =
        |_| worker.guess(unit, &mut random, &mut |_| Continue(())).continue_value().unwrap();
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
        let plan = Plan2::new(&board, row);
        let mut draws = (0..40).map(|_| {
            let unit = random.u64(..plan.units());
            let (layout, job) = (plan.layout(), plan.job(unit));
            let stars = all_stars(layout, &job).map(|stars| thin_out(&stars, 2, &mut random));
            let stars = stars.as_ref().map(Vec::as_slice);
            let expected = stars_by_reference(layout, &job, stars);
            for_each_kernel!(kernel, v => {
                let sum = stars_by_kernel(v, layout, plan.job(unit), stars);
                assert_eq!(sum, expected, "{kernel}, unit {unit} of {board:?}");
            });
            expected
        });
        assert!(draws.by_ref().filter(|&subtotal| subtotal > 0).nth(2).is_some(), "n = {n}");
    }
}

#[test]
fn triples_with_saturated_cells_are_recounted_by_column_too() {
    let board = Board::new(13).unwrap().with_block(Square::new(5, 2)).unwrap();
    let plan = Plan2::new(&board, Some(1));
    let mut worker = SplitWorker::<_, u8>::new(crate::simd::portable::Portable, &plan);
    for unit in (0..plan.units()).step_by(3) {
        assert_eq!(worker.finish(unit), unit_by_reference(&plan, unit), "unit {unit}");
    }
}

#[test]
fn the_quick_dot_product_gives_way_before_it_wraps() {
    for_each_kernel!(kernel, v => {
        for cell in [1, 4095, 4096, 16_383, 32_767, 32_768, 65_534] {
            for len in [1, 16, 17] {
                let table = vec![[cell; 16]; len];
                let expected = u64::from(cell).pow(2) * 16 * len as u64;
                assert_eq!(dot::<_, u16>(v, &table, &table), Some(expected), "{kernel}");
            }
        }
    });
}
