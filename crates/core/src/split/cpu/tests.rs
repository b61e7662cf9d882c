//! What happens when cells saturate, and when lists need shares. The other tests of the kernel are
//! in tests/all.

use queencount_simd::for_each_kernel;
use queencount_simd::portable::Portable;

use super::cell::{Cell, dot};
use super::colour::Prepared;
use super::worker::with_cells;
use crate::split::{Plan1, Plan2, Plan3, Plan4, Plan6, SplitPlan, reference};
use crate::{Board, Square, Units};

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
    let plans: [(&dyn SplitPlan, u128); 5] = [
        (&Plan1::new(14), 365_596),
        (&Plan3::new(14), 365_596),
        (&Plan4::new(20), 144_620),
        (&Plan6::new(20), 144_620),
        (&Plan4::new(21), 375_664),
    ];
    for (plan, published) in plans {
        let mut worker = with_cells::<_, u8>(Portable, plan);
        let subtotal = |unit| worker.finish(unit).total;
        assert_eq!((0..plan.units()).map(subtotal).sum::<u128>(), published);
    }
}

#[test]
fn triples_with_saturated_cells_are_recounted_by_column_too() {
    let board = Board::new(13).unwrap().with_block(Square::new(5, 2)).unwrap();
    let plan = Plan2::new(&board, Some(1));
    let mut worker = with_cells::<_, u8>(Portable, &plan);
    for unit in (0..plan.units()).step_by(3) {
        assert_eq!(worker.finish(unit), reference::unit(&plan, unit), "unit {unit}");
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

#[test]
fn the_shares_of_an_even_folded_board_add_up() {
    for plan in [&Plan4::new(20) as &dyn SplitPlan, &Plan6::new(20)] {
        let prepared = Prepared::<Portable>::new(plan.layout(), plan.job(plan.units() / 2));
        assert!(prepared.colours.black.shares.len() > 1);
        let mut worker = with_cells::<_, u16>(Portable, plan);
        assert_eq!((0..plan.units()).map(|it| worker.finish(it).total).sum::<u128>(), 144_620);
    }
}
