use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

use super::kernel::dot;
use super::plan::Block;
use super::sets::{Set, members, size};
use super::stars::{STAR_SETS, Star, choose_paths, cut_into_stars};
use super::{SplitPlan, SplitWorker, reference};
use crate::kernel::for_each_kernel;
use crate::unit::{Plan, Worker};

/// Returns the subtotal, on which the reference and every kernel agree.
fn agreed_subtotal(plan: &SplitPlan, block: &Block) -> u128 {
    let expected = reference::block(plan, block);
    for_each_kernel!(kernel, v => {
        let subtotal = SplitWorker::new(v, plan).block(block, &mut |_| Continue(()));
        assert_eq!(subtotal, Continue(expected), "{kernel}, Ce = {:b}, {:?}, {:?}", block.ce, block.white, block.black);
    });
    expected
}

fn sets_of(stars: &[Star]) -> Vec<Set> {
    stars.iter().flat_map(|star| star.sets.clone()).collect()
}

#[test]
fn every_unit_of_small_boards_equals_the_reference() {
    // OEIS A000170
    let published =
        [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365_596, 2_279_184];
    for (n, published) in published.into_iter().enumerate() {
        let plan = SplitPlan::new(n);
        let subtotals = (0..plan.units()).map(|unit| agreed_subtotal(&plan, &plan.block(unit)));
        assert_eq!(subtotals.sum::<u128>(), published, "n = {n}");
    }
}

/// Cuts `stars` down to `count` neighbours, which share lists, of `sets` random sets each.
fn thin_out(stars: &mut Vec<Star>, count: usize, sets: usize, random: &mut fastrand::Rng) {
    stars.drain(..random.usize(..=stars.len().saturating_sub(count)));
    stars.truncate(count);
    for star in stars {
        random.shuffle(&mut star.sets);
        star.sets.truncate(sets);
    }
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
            let mut block = plan.block(random.u64(..plan.units()));
            thin_out(&mut block.black, 2, sets, &mut random);
            thin_out(&mut block.white, 2, sets, &mut random);
            agreed_subtotal(&plan, &block)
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
    });
}

#[test]
fn the_pieces_of_a_unit_add_up_to_it_and_can_stop_it() {
    let plan = SplitPlan::new(18);
    for_each_kernel!(kernel, v => {
        let expected = SplitWorker::new(v, &plan).subtotal(100, &mut |_| Continue(()));
        let mut worker = SplitWorker::new(v, &plan);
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
        let mut held = sets_of(&stars);
        held.sort_unstable();
        family.sort_unstable();
        assert_eq!(held, family);
    }
}

/// Whole counts never show this: no size that a test can count has more than one unit per Ce.
#[test]
fn the_units_of_one_ce_hold_each_kept_pair_of_row_sets_once() {
    for (n, start) in [(25, 1500), (26, 600), (28, 200), (31, 1300), (32, 200)] {
        let plan = SplitPlan::new(n);
        let blocks = (start..).map(|unit| (plan.block(unit), plan.work(unit)));
        let partly_passed = plan.block(start).ce;
        let mut blocks = blocks.skip_while(|(block, _)| block.ce == partly_passed).peekable();
        let ce = blocks.peek().unwrap().0.ce;
        let (mut pairs, mut units, mut expected) = (HashSet::new(), 0, 0.0);
        for (block, work) in blocks.take_while(|(block, _)| block.ce == ce) {
            for white in sets_of(&block.white) {
                assert!(sets_of(&block.black).into_iter().all(|ro| pairs.insert((white, ro))));
            }
            units += 1;
            expected += work;
        }
        assert!(units > 1, "n = {n}: the sample has a single unit");
        assert_eq!(pairs.len() as f64, expected, "n = {n}, Ce = {ce:b}");
    }
}

/// Subtotals that users have stored rest on these. They change only with a new checkpoint format.
#[test]
fn the_units_keep_their_meaning() {
    let fingerprint = |n: usize| {
        let plan = SplitPlan::new(n);
        let block = plan.block(plan.units() / 3);
        let [white, black] =
            [&block.white, &block.black].map(|stars| sets_of(stars).iter().sum::<u32>());
        (n, plan.units(), block.ce, white, black)
    };
    let expected = [
        (20, 456, 828, 3829, 23792),
        (25, 8834, 3397, 2259721, 953336),
        (26, 38890, 3014, 1023993, 840860),
        (27, 105989, 3374, 4208059, 1110177),
        (28, 596467, 14430, 66842, 1784437),
        (29, 3754596, 22090, 3404597, 468734),
        (30, 22850257, 10611, 2172980, 2569105),
        (31, 139601356, 31122, 2761686, 409586),
        (32, 1122914659, 34802, 473750, 1352494),
    ];
    assert_eq!([20, 25, 26, 27, 28, 29, 30, 31, 32].map(fingerprint), expected);
}
