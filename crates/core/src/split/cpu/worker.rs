//! Takes one thread from the number of a unit to the kernel.

use std::ops::ControlFlow;

use super::cell::Cell;
use super::colour::Prepared;
use super::even::EvenWorker;
use super::tiles::Tiles;
use crate::split::cover::stars_of;
use crate::split::job::SplitPlan;
use crate::split::layout::{Fold, Layout, PerColour};
use crate::split::star::{Star, evenly, sets_of};
use crate::{AfterPiece, Clock, Guess, Subtotal, UnitWorker};
#[cfg(target_arch = "x86_64")]
use queencount_simd::avx512_narrow::Avx512Narrow;
use queencount_simd::{Instructions, Slices, with_vectors};

pub fn worker(plan: &dyn SplitPlan, instructions: Instructions) -> Box<dyn UnitWorker + '_> {
    #[cfg(target_arch = "x86_64")]
    if let (Instructions::Avx512(v), true) = (instructions, has_short_lists(plan)) {
        return with_cells::<_, u16>(Avx512Narrow::from(v), plan);
    }
    with_vectors!(v = instructions => match has_large_cells(plan.layout()) {
        false => with_cells::<_, u16>(v, plan),
        true => with_cells::<_, u32>(v, plan),
    })
}

pub(super) fn with_cells<V: Slices, C: Cell>(
    v: V,
    plan: &dyn SplitPlan,
) -> Box<dyn UnitWorker + '_> {
    match plan.layout().fold {
        Fold::Even => Box::new(EvenWorker::<V, C>::new(v, plan)),
        _ => Box::new(SplitWorker::<V, C>::new(v, plan)),
    }
}

/// Whether cells come near 2^16. Samples reach 13,000 at n = 28, and 45,000 at 30.
fn has_large_cells(layout: &Layout) -> bool {
    match layout.fold {
        Fold::None => layout.queens() >= 30,
        Fold::Odd => layout.n >= 39,
        Fold::Even => false,
    }
}

/// Whether most lists would leave 16 lanes half empty. A marked column divides the lists further,
/// and seams join them.
#[cfg(target_arch = "x86_64")]
fn has_short_lists(plan: &dyn SplitPlan) -> bool {
    let most_queens = match plan.layout().marked_column {
        Some(_) => 24,
        None if plan.layout().fold == Fold::Even => 17,
        None if plan.layout().fold == Fold::Odd => 0,
        None if plan.has_seams() => 18,
        None => 20,
    };
    plan.layout().queens() <= most_queens
}

struct SplitWorker<'a, V: Slices, C> {
    plan: &'a dyn SplitPlan,
    /// The job of the last unit, which the next unit is likely to share.
    prepared: Option<Prepared<'a, V>>,
    tiles: Tiles<V, C>,
}

impl<'a, V: Slices, C: Cell> SplitWorker<'a, V, C> {
    fn new(v: V, plan: &'a dyn SplitPlan) -> Self {
        Self { plan, prepared: None, tiles: Tiles::new(v) }
    }

    /// Calls `work` with the job and the stars of `unit`.
    fn with_stars<R>(
        &mut self,
        unit: u64,
        work: impl FnOnce(&mut Tiles<V, C>, &Prepared<V>, PerColour<&[Star]>) -> R,
    ) -> R {
        let (plan, layout) = (self.plan, self.plan.layout());
        self.prepared.take_if(|prepared| !prepared.job.units.contains(&unit));
        let prepared = &*self.prepared.get_or_insert_with(|| Prepared::new(layout, plan.job(unit)));
        let runs = prepared.job.runs_of(unit).zip(layout.table_rows());
        let stars = runs.map(|(run, rows)| stars_of(run, rows));
        work(&mut self.tiles, prepared, stars.as_ref().map(|stars| &**stars))
    }
}

impl<V: Slices, C: Cell> UnitWorker for SplitWorker<'_, V, C> {
    fn count(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal> {
        self.with_stars(unit, |tiles, prepared, stars| tiles.sum(prepared, stars, after_piece))
    }

    /// Computes one tile, and on large boards only some of its row sets. With one set in k on both
    /// sides, there are k times fewer seeds to extend, and k² times fewer terms. The stars
    /// themselves cost the same with fewer sets.
    fn guess(
        &mut self,
        unit: u64,
        random: &mut fastrand::Rng,
        clock: Clock,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Guess> {
        let layout = self.plan.layout();
        // A folded board has the work of a whole one of about two thirds its size.
        let size = if layout.fold == Fold::None { layout.queens() } else { layout.n * 2 / 3 };
        let one_in = match size {
            // Few units share a job here, so the time to prepare it belongs in the sample.
            ..=21 => {
                return Guess::timing(clock, || {
                    self.count(unit, after_piece).map_continue(|it| it.total)
                });
            }
            22..=24 => 1,
            _ => 8,
        };
        self.with_stars(unit, |tiles, prepared, stars| {
            let sides = stars.map(|stars| {
                random_side(stars, Tiles::<V, C>::stars_in_side(prepared), one_in, random)
            });
            let tile = sides.as_ref().map(|(_, side)| &side[..]);
            // In a whole count, these seeds would be left over from other tiles.
            let others = PerColour { black: tile.white, white: tile.black };
            prepared.colours.as_ref().zip(others).map(|(colour, others)| {
                for set in sets_of(others) {
                    colour.groups.iter().for_each(|group| drop(colour.seeds(group, set)));
                }
            });
            let guess = Guess::timing(clock, || {
                tiles.sum(prepared, tile, after_piece).map_continue(|it| it.total)
            });
            let (tiles, one_in) = ((sides.black.0 * sides.white.0) as f64, one_in as f64);
            guess.map_continue(|guess| guess.scaled(tiles * one_in * one_in, tiles * one_in))
        })
    }
}

/// Returns how many sides the stars make, and a random one of them, thinned out.
fn random_side(
    stars: &[Star],
    stars_in_side: usize,
    one_in: usize,
    random: &mut fastrand::Rng,
) -> (usize, Vec<Star>) {
    let sides = evenly(stars, stars_in_side);
    let (count, mut side) = (sides.len(), random.choice(sides).unwrap_or_default().to_vec());
    let mut place = random.usize(..one_in);
    side.retain_mut(|star| {
        star.sets.retain(|_| {
            place += 1;
            place.is_multiple_of(one_in)
        });
        !star.sets.is_empty()
    });
    (count, side)
}
