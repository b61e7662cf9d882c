//! One thread's way through the units of the colour split.

use std::ops::ControlFlow::{self, Continue};
use std::time::Instant;

use super::cell::Cell;
use super::kernel::{Colours, Tiles};
use super::tally::evenly;
use crate::plan::{AfterPiece, Guess, Worker};
use crate::simd::Slices;
use crate::split::plan::{Job, Rows, SplitPlan};
use crate::split::reference;
use crate::split::stars::Star;

/// A job, with what the kernel prepares for it; nothing for a lopsided one.
struct Prepared<'a, V> {
    job: Job<'a>,
    colours: Option<Colours<'a, V>>,
}

pub(in crate::split) struct SplitWorker<'a, V: Slices, C> {
    plan: &'a SplitPlan,
    /// Of the last unit, since the next is likely to share it.
    prepared: Option<Prepared<'a, V>>,
    tiles: Tiles<V, C>,
}

impl<'a, V: Slices, C: Cell> SplitWorker<'a, V, C> {
    pub(in crate::split) fn new(v: V, plan: &'a SplitPlan) -> Self {
        Self { plan, prepared: None, tiles: Tiles::new(v) }
    }

    /// Runs `work` on the job of `unit`.
    fn with_job<R>(
        &mut self,
        unit: u64,
        work: impl FnOnce(&Prepared<'a, V>, &mut Tiles<V, C>) -> R,
    ) -> R {
        self.prepared.take_if(|prepared| !prepared.job.units().contains(&unit));
        let prepared = self.prepared.get_or_insert_with(|| {
            let job = self.plan.job(unit);
            Prepared { colours: Colours::new(self.plan, &job), job }
        });
        work(prepared, &mut self.tiles)
    }
}

impl<V: Slices> Prepared<'_, V> {
    fn sum<C: Cell>(
        &self,
        plan: &SplitPlan,
        tiles: &mut Tiles<V, C>,
        rows: Rows<&[Star]>,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), u128> {
        match &self.colours {
            Some(colours) if !rows.black.is_empty() && !rows.white.is_empty() => {
                tiles.sum(plan, &self.job, colours, rows, after_piece)
            }
            _ => after_piece(1.0).map_continue(|()| reference::sum(plan, &self.job, rows)),
        }
    }
}

impl<V: Slices, C: Cell> Worker for SplitWorker<'_, V, C> {
    fn subtotal(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), u128> {
        let plan = self.plan;
        self.with_job(unit, |it, tiles| it.sum(plan, tiles, it.job.runs(unit), after_piece))
    }

    /// Computes one tile, and on large boards only every so many of its row sets. A star costs the
    /// same with fewer sets, so that divides the time once, and the terms twice.
    fn guess(&mut self, unit: u64, random: &mut fastrand::Rng) -> Guess {
        let plan = self.plan;
        let every = match plan.n {
            // Few units share a job here, so its preparation belongs in the time.
            ..=21 => return Guess::exact(self, unit),
            22..=24 => 1,
            _ => 8,
        };
        self.with_job(unit, |it, tiles| {
            let runs = it.job.runs(unit);
            let [(blacks, black), (whites, white)] =
                [runs.black, runs.white].map(|run| random_side::<C>(run, every, random));
            let rows = Rows { black: &black[..], white: &white[..] };
            // In a whole count these serve many units.
            it.colours.iter().for_each(|colours| colours.find_seeds(plan, rows));
            let started = Instant::now();
            let sum = it.sum(plan, tiles, rows, &mut |_| Continue(()));
            let (tiles, every) = ((blacks * whites) as f64, every as f64);
            Guess {
                subtotal: sum.continue_value().expect("nothing stops it") as f64
                    * tiles
                    * every
                    * every,
                seconds: started.elapsed().as_secs_f64() * tiles * every,
            }
        })
    }
}

/// How many sides `run` has, and one of them, with one set in `every`.
fn random_side<C: Cell>(
    run: &[Star],
    every: usize,
    random: &mut fastrand::Rng,
) -> (usize, Vec<Star>) {
    let sides: Vec<&[Star]> = evenly(run, C::STARS_IN_SIDE).collect();
    let mut side = random.choice(&sides).map_or(Vec::new(), |side| side.to_vec());
    let mut place = random.usize(..every);
    side.retain_mut(|star| {
        star.sets.retain(|_| {
            place += 1;
            place.is_multiple_of(every)
        });
        !star.sets.is_empty()
    });
    (sides.len(), side)
}
