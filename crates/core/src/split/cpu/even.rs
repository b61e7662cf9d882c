//! Takes one thread through the units of an even [folded](crate::split::fold) board.
//!
//! Such a board has no seeds, so it needs no tiles. Each set Re is taken in turn. Both colours start
//! with their even rows, and have their stars on the odd ones. Black's tables for a whole run are
//! *stored*, and white's are *streamed* past them. In plan 6, the fixed rows take the place of the
//! even ones, and the free rows that of the odd ones.

use std::collections::HashMap;
use std::ops::ControlFlow::{self, Continue};

use queencount_simd::Slices;

use super::cell::{Cell, Cells, first_cells};
use super::colour::{Colour, Prepared, Side};
use super::kernel::TableMaker;
use crate::split::cover::stars_of;
use crate::split::job::{RowRun, SplitPlan};
use crate::split::layout::{Masks, PerColour};
use crate::split::sets::Set;
use crate::split::star::{Star, evenly};
use crate::{AfterPiece, Clock, Guess, Subtotal, UnitWorker};

/// These share their first lists. All at once were slower, and would double the memory for tables.
const STARS_STREAMED_AT_ONCE: usize = 8;
/// The only seed.
const NO_QUEENS: &[Masks] = &[[0; 2]];

pub(super) struct EvenWorker<'a, V: Slices, C> {
    plan: &'a dyn SplitPlan,
    /// The job of the last unit, which the next unit may share.
    prepared: Option<Prepared<'a, V>>,
    /// Many units have the same sets of odd rows, and cutting them into stars takes a while.
    stars: HashMap<Vec<Set>, Vec<Star>>,
    maker: TableMaker<V>,
    tables: PerColour<Vec<Cells<C>>>,
    v: V,
}

/// The row sets of a unit.
struct Rows {
    /// For each Re, the even rows of each colour.
    even: Vec<PerColour<Set>>,
    ro: Vec<Set>,
    /// Black's hold the Ro, and white's their complements.
    stars: PerColour<Vec<Star>>,
}

impl<'a, V: Slices, C: Cell> EvenWorker<'a, V, C> {
    pub(super) fn new(v: V, plan: &'a dyn SplitPlan) -> Self {
        let tables = PerColour { black: Vec::new(), white: Vec::new() };
        Self { plan, prepared: None, stars: HashMap::new(), maker: TableMaker::new(v), tables, v }
    }

    fn prepare(&mut self, unit: u64) -> Rows {
        let (plan, layout) = (self.plan, self.plan.layout());
        self.prepared.take_if(|prepared| !prepared.job.units.contains(&unit));
        let prepare = || Prepared::new(layout, plan.job(unit).without_crowded_sets(layout));
        let sets = self.prepared.get_or_insert_with(prepare).job.runs_of(unit).map(RowRun::sets);

        let (even, odd) = (layout.even_rows.all(), &layout.odd_rows);
        let stars = PerColour { black: Set::EMPTY, white: odd.all() }.map(|flip| {
            let sets = self.stars.entry(sets.black.iter().map(|&ro| ro ^ flip).collect());
            let cut = |sets: &Vec<Set>| stars_of(&RowRun::Sets(sets.clone()), odd).into_owned();
            sets.or_insert_with_key(cut).clone()
        });
        let even = sets.white.iter().map(|&white| PerColour { black: even ^ white, white });
        Rows { even: even.collect(), ro: sets.black, stars }
    }
}

impl<V: Slices, C: Cell> UnitWorker for EvenWorker<'_, V, C> {
    fn count(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal> {
        let Rows { even, ro, stars } = self.prepare(unit);
        let (v, prepared) = (self.v, self.prepared.as_ref().expect("it is prepared"));
        let (colours, len, all) =
            (&prepared.colours, prepared.cells.len, prepared.layout.odd_rows.all());
        let (mut sum, tables) = (0, 2 * even.len() * ro.len());
        if tables == 0 {
            return after_piece(1.0).map_continue(|()| sum.into());
        }
        let mut fill = |side: &Side<V>, out: &mut [Cells<C>]| {
            let share = side.sets.len() as f64 / tables as f64;
            self.maker.fill(side, NO_QUEENS, out, &mut |done| after_piece(done * share))
        };
        for even in even {
            let black = side(v, &colours.black, even.black, &stars.black);
            let stored = first_cells(&mut self.tables.black, ro.len() * len);
            fill(&black, stored)?;
            let stored: HashMap<Set, _> =
                black.sets.iter().map(|it| it.0).zip(stored.chunks_exact(len)).collect();
            for stars in evenly(&stars.white, STARS_STREAMED_AT_ONCE) {
                let white = side(v, &colours.white, even.white, stars);
                let streamed = first_cells(&mut self.tables.white, white.sets.len() * len);
                fill(&white, streamed)?;
                for (&(set, _), table) in white.sets.iter().zip(streamed.chunks_exact(len)) {
                    let rows = PerColour { black: all ^ set, white: even.white };
                    let weight = prepared.job.row_weights.of(rows);
                    sum += prepared.terms(v, rows, weight, [stored[&rows.black], table], None);
                }
            }
        }
        Continue(sum.into())
    }

    /// Computes the terms of one random Re and Ro, which takes one star of each colour.
    fn guess(
        &mut self,
        unit: u64,
        random: &mut fastrand::Rng,
        clock: Clock,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Guess> {
        let Rows { even, ro, stars } = self.prepare(unit);
        let (v, prepared) = (self.v, self.prepared.as_ref().expect("it is prepared"));
        let (len, pairs) = (prepared.cells.len, (even.len() * ro.len()) as f64);
        let Some((even, ro)) = random.choice(even).zip(random.choice(ro)) else {
            return Continue(Guess::default());
        };
        let mut seconds = 0.0;
        let mut table = |colour, even, odd: Set, stars: &[Star], buffer| {
            let place_in = |star: &Star| star.sets.iter().position(|&set| set == odd);
            let (star, place) =
                stars.iter().find_map(|it| Some((it, place_in(it)?))).expect("a star holds it");
            let (out, started) = (first_cells(buffer, star.sets.len() * len), clock());
            let side = side(v, colour, even, std::slice::from_ref(star));
            self.maker.fill(&side, NO_QUEENS, out, &mut |done| after_piece(done / 2.0))?;
            seconds += (clock() - started) / star.sets.len() as f64;
            Continue(&out[place * len..][..len])
        };
        let (colours, others) = (&prepared.colours, prepared.layout.odd_rows.all() ^ ro);
        let black = table(&colours.black, even.black, ro, &stars.black, &mut self.tables.black)?;
        let white =
            table(&colours.white, even.white, others, &stars.white, &mut self.tables.white)?;
        let rows = PerColour { black: ro, white: even.white };
        let terms =
            prepared.terms(v, rows, prepared.job.row_weights.of(rows), [black, white], None);
        Continue(Guess { subtotal: terms as f64, seconds }.scaled(pairs, pairs))
    }
}

fn side<'a, V: Slices>(v: V, colour: &'a Colour<V>, even: Set, stars: &[Star]) -> Side<'a, V> {
    Side::new(v, colour, colour.seed_rows.lines(even), stars, &[])
}
