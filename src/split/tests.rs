use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

use super::cpu::cell::{Cell, WIDE_FROM, dot};
use super::cpu::kernel::{Colours, Tiles};
use super::plan::Rows;
use super::sets::{Set, members, size};
use super::stars::{STAR_SETS, Star, choose_paths, cut_into_stars, sets_of};
use super::{SplitPlan, SplitWorker, reference};
use crate::plan::{Plan, Worker};
use crate::simd::for_each_kernel;

#[test]
fn every_unit_of_small_boards_equals_the_reference() {
    // OEIS A000170
    let published =
        [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365_596, 2_279_184];
    for (n, published) in published.into_iter().enumerate() {
        let plan = SplitPlan::new(n);
        let by_reference = |unit| {
            let job = plan.job(unit);
            reference::sum(&plan, &job, job.runs(unit))
        };
        let expected: Vec<u128> = (0..plan.units()).map(by_reference).collect();
        assert_eq!(expected.iter().sum::<u128>(), published, "n = {n}");
        for_each_kernel!(kernel, v => {
            let mut worker = SplitWorker::<_, u16>::new(v, &plan);
            for (unit, &expected) in (0..).zip(&expected) {
                let subtotal = worker.subtotal(unit, &mut |_| Continue(()));
                assert_eq!(subtotal, Continue(expected), "{kernel}, n = {n}, unit {unit}");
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
    for n in 16..=32 {
        let plan = SplitPlan::new(n);
        // The reference takes 2.5 times as long for each step of n.
        let (samples, sets) = match n {
            ..=20 => (4, STAR_SETS),
            21..=25 => (3, 3),
            _ => (1, 1),
        };
        let mut draws = (0..20).map(|_| {
            let job = plan.job(random.u64(..plan.units()));
            let [black, white] =
                [&job.stars.black, &job.stars.white].map(|stars| thin_out(stars, sets, &mut random));
            let rows = Rows { black: &black[..], white: &white[..] };
            let expected = reference::sum(&plan, &job, rows);
            for_each_kernel!(kernel, v => {
                let colours = Colours::new(&plan, &job).unwrap();
                let go_on = &mut |_| Continue(());
                let sum = match n {
                    ..WIDE_FROM => Tiles::<_, u16>::new(v).sum(&plan, &job, &colours, rows, go_on),
                    _ => Tiles::<_, u32>::new(v).sum(&plan, &job, &colours, rows, go_on),
                };
                assert_eq!(sum, Continue(expected), "{kernel}, n = {n}, Ce = {:b}, {rows:?}", job.ce);
            });
            expected
        });
        assert!(
            draws.by_ref().filter(|&subtotal| subtotal > 0).nth(samples - 1).is_some(),
            "n = {n}"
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
    let plan = SplitPlan::new(14);
    let mut worker = SplitWorker::<_, u8>::new(crate::simd::portable::Portable, &plan);
    let subtotal = |unit| worker.subtotal(unit, &mut |_| Continue(())).continue_value();
    assert_eq!((0..plan.units()).map(subtotal).sum::<Option<u128>>(), Some(365_596));
}

#[test]
fn the_pieces_of_a_unit_add_up_to_it_and_can_stop_it() {
    let plan = SplitPlan::new(18);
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
    for n in 22..=32 {
        let plan = SplitPlan::new(n);
        let job = plan.job(plan.units() / if n < 28 { 3 } else { 3000 });
        let (mut pairs, mut expected) = (HashSet::new(), 0.0);
        for unit in job.units() {
            let Rows { black, white } = job.runs(unit);
            assert!(sets_of(white).all(|set| sets_of(black).all(|ro| pairs.insert((set, ro)))));
            expected += plan.work(unit);
        }
        assert!(job.units().count() > 1, "n = {n}: the sample has a single unit");
        assert_eq!(pairs.len() as f64, expected, "n = {n}, Ce = {:b}", job.ce);
    }
}

#[test]
fn guesses_from_thinned_tiles_are_right_on_average() {
    let plan = SplitPlan::new(25);
    let has_few_sets = |&unit: &u64| (300.0..900.0).contains(&plan.work(unit));
    let unit = (plan.units() / 2..).find(has_few_sets).unwrap();
    let mut worker = plan.worker(crate::Kernel::available()[0].instructions().unwrap());
    let subtotal = worker.subtotal(unit, &mut |_| Continue(())).continue_value().unwrap() as f64;
    let mut random = fastrand::Rng::with_seed(6);
    let mean = (0..300).map(|_| worker.guess(unit, &mut random).subtotal).sum::<f64>() / 300.0;
    assert!((mean / subtotal - 1.0).abs() < 0.1, "{mean} for {subtotal}");
}

/// Subtotals that users have stored rest on these. They change only with a new plan version.
#[test]
fn the_units_keep_their_meaning() {
    let fingerprint = |n: usize| {
        let plan = SplitPlan::new(n);
        let job = plan.job(plan.units() / 3);
        let Rows { black, white } = job.runs(plan.units() / 3);
        (n, plan.units(), job.ce, sets_of(white).sum::<u32>(), sets_of(black).sum::<u32>())
    };
    let expected = [
        (20, 888, 482, 87535, 87535),
        (21, 2182, 1448, 83324, 63331),
        (22, 51100, 498, 14873, 56424),
        (23, 66838, 1626, 138501, 30906),
        (24, 44760, 1929, 185745, 224491),
        (25, 44360, 3397, 604483, 135552),
        (26, 95353, 3013, 628346, 1448012),
        (27, 238280, 5421, 1727241, 478562),
        (28, 596467, 14430, 66842, 1784437),
        (29, 3754596, 22090, 3404597, 468734),
        (30, 22850257, 10611, 2172980, 2569105),
        (31, 139601356, 31122, 2761686, 409586),
        (32, 1122914659, 34802, 473750, 1352494),
    ];
    assert_eq!((20..=32).map(fingerprint).collect::<Vec<_>>(), expected);
}
