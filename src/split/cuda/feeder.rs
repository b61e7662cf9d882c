//! One host thread's way through the units, on one stream of a GPU. Units are cut into tiles, a
//! star of each colour, and a *batch* is as many tiles as the tables have room for.

use std::ops::ControlFlow;

use super::buffer::Buffer;
use super::colour::Colour;
use super::launch::{self, Launcher, PTX};
use super::passes::{Batch, Passes, Table};
use super::products::{PRODUCTS_PER_TILE, Products};
use super::room::Room;
use super::seed_store::SeedStore;
use crate::plan::{AfterPiece, Feeder, Halt};
use crate::split::cpu::tally::evenly;
use crate::split::cuda::{Fault, Gpu};
use crate::split::plan::{Job, Rows, SplitPlan};
use crate::split::reference;
use crate::split::seeds::SeedFinder;
use crate::split::sets::Set;
use crate::split::stars::{STAR_SETS, Star};

/// Bounds the sums to download, where the tables are short.
const MOST_TILES: usize = 1024;

type Tile<'a> = Rows<&'a Star>;

pub(in crate::split) struct SplitFeeder<'a> {
    plan: &'a SplitPlan,
    /// Of the last unit, since the next is likely to share it.
    job: Option<Job<'a>>,
    tiles: Tiles<'a>,
}

impl<'a> SplitFeeder<'a> {
    pub(in crate::split) fn new(plan: &'a SplitPlan, gpu: &Gpu) -> Result<Self, Fault> {
        let started = gpu.start(PTX)?;
        let room = Room::new(plan, started.free_memory)?;
        Ok(Self { plan, job: None, tiles: Tiles::new(plan, Launcher::new(started)?, room)? })
    }
}

impl Feeder for SplitFeeder<'_> {
    fn subtotals(&mut self, mut units: &[u64], after_piece: AfterPiece) -> Result<Vec<u128>, Halt> {
        let mut subtotals = Vec::new();
        while let Some(&first) = units.first() {
            self.job.take_if(|job| !job.units().contains(&first));
            let job = self.job.get_or_insert_with(|| self.plan.job(first));
            let in_job = units.iter().take_while(|unit| job.units().contains(unit));
            let pieces: Vec<_> = in_job.map(|&unit| job.runs(unit)).collect();
            subtotals.extend(self.tiles.sums(job, &pieces, after_piece)?);
            units = &units[pieces.len()..];
        }
        Ok(subtotals)
    }

    fn warm_up(&mut self, unit: u64) {
        self.plan.ranking(unit);
    }
}

/// Everything that one feeder holds on the GPU.
pub(super) struct Tiles<'a> {
    plan: &'a SplitPlan,
    launcher: Launcher,
    room: Room,
    /// The Ce that the colours, the seeds and the weights are for.
    prepared: Option<Set>,
    /// Black's, then white's.
    colours: [(Colour<'a>, SeedStore); 2],
    passes: Passes,
    cells: Buffer<u32>,
    products: Products,
}

impl<'a> Tiles<'a> {
    pub(super) fn new(plan: &'a SplitPlan, launcher: Launcher, room: Room) -> Result<Self, Fault> {
        let stream = &launcher.stream;
        let colour = |rows| (Colour::new(stream, rows), SeedStore::new(stream));
        let mut cells = Buffer::on(stream);
        cells.reserve(room.cells * STAR_SETS)?;
        Ok(Self {
            plan,
            room,
            prepared: None,
            colours: [colour(&plan.odd), colour(&plan.even)],
            passes: Passes::new(&launcher, &room)?,
            cells,
            products: Products::new(&launcher),
            launcher,
        })
    }

    /// For each piece, the sum of the job's terms that have its rows. `after_piece` hears of
    /// triples (Ce, Re, Ro).
    pub(super) fn sums(
        &mut self,
        job: &Job,
        pieces: &[Rows<&[Star]>],
        after_piece: AfterPiece,
    ) -> Result<Vec<u128>, Halt> {
        if job.is_lopsided(self.plan) {
            return Ok(pieces.iter().map(|&rows| reference::sum(self.plan, job, rows)).collect());
        }
        if self.prepared != Some(job.ce) {
            self.prepare(job)?;
        }
        let (mut owners, mut tiles) = (Vec::new(), Vec::new());
        for (piece, rows) in pieces.iter().enumerate() {
            for white in rows.white {
                tiles.extend(rows.black.iter().map(|black| Rows { black, white }));
            }
            owners.resize(tiles.len(), piece);
        }
        let most =
            (self.room.cells / (2 * STAR_SETS * self.products.cells_per_table)).min(MOST_TILES);
        let (mut sums, mut owners) = (vec![0; pieces.len()], owners.into_iter());
        for batch in evenly(&tiles, most) {
            let placed = self.fill_tables(job, batch, &mut || after_piece(0.0))?;
            let products = self.products.of(&self.launcher, &placed, self.cells.address())?;
            for ((tile, products), owner) in
                batch.iter().zip(products.chunks(PRODUCTS_PER_TILE)).zip(&mut owners)
            {
                sums[owner] += self.weighted(job, tile, products);
            }
            let triples = batch.iter().map(|tile| tile.black.sets.len() * tile.white.sets.len());
            Halt::unless(after_piece(triples.sum::<usize>() as f64))?;
        }
        Ok(sums)
    }

    fn prepare(&mut self, job: &Job) -> Result<(), Fault> {
        self.prepared = None;
        let (odd, wanted) = (&self.plan.odd, job.wanted_columns(self.plan));
        let complements: Vec<Set> = wanted.iter().map(|co| odd.all() ^ co).collect();
        for ((colour, seeds), wanted) in self.colours.iter_mut().zip([&wanted, &complements]) {
            colour.lead_to(wanted, odd)?;
            seeds.keep_below(0);
        }
        let weights: Vec<u8> = wanted.iter().map(|&co| job.column_weight(co) as u8).collect();
        self.products.weigh_cells(&weights)?;
        self.prepared = Some(job.ce);
        Ok(())
    }

    /// Returns where each tile's tables are.
    fn fill_tables(
        &mut self,
        job: &Job,
        batch: &[Tile],
        go_on: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<Vec<launch::Tile>, Halt> {
        let (mut placed, mut cells) = (Vec::new(), 0);
        let table_len = self.products.cells_per_table as u32;
        for tile in batch {
            let [black_sets, white_sets] = [tile.black, tile.white].map(|it| it.sets.len() as u32);
            let (black_cell, white_cell) = (cells, cells + white_sets * table_len);
            placed.push(launch::Tile { black_cell, white_cell, black_sets, white_sets });
            cells = white_cell + black_sets * table_len;
        }
        self.cells.fill_with_zeros(cells as usize * STAR_SETS)?;

        let SplitPlan { even, odd, .. } = self.plan;
        for (is_black, (colour, store)) in [true, false].into_iter().zip(&mut self.colours) {
            let (seed_rows, seed_columns) =
                if is_black { (even, job.ce) } else { (odd, even.all() ^ job.ce) };
            let finder = SeedFinder::new(seed_rows, even, seed_columns);
            let (mut stars, mut tables) = (Vec::new(), Vec::new());
            store.keep_below(self.room.seeds);
            for (star, (tile, placed)) in (0..).zip(batch.iter().zip(&placed)) {
                Halt::unless(go_on())?;
                let (own, other, first) = match is_black {
                    true => (tile.black, tile.white, placed.black_cell),
                    false => (tile.white, tile.black, placed.white_cell),
                };
                stars.push(colour.describe(own));
                // The rows that the other colour has on odd columns, this one lacks on even ones.
                for (place, set) in (0..).zip(&other.sets) {
                    let seeds = store.place(&finder, seed_rows.all() ^ set);
                    tables.push(Table { seeds, star, first_cell: first + place * table_len });
                }
            }
            tables.retain(|table| table.seeds.length > 0);
            let (seeds, cells) = (store.upload()?, self.cells.address());
            let batch = Batch { launcher: &self.launcher, colour, room: &self.room, seeds, cells };
            self.passes.fill(batch, &stars, &tables, go_on)?;
        }
        Ok(placed)
    }

    fn weighted(&self, job: &Job, tile: &Tile, products: &[u64]) -> u128 {
        let mut sum = 0;
        for (not_re, products) in tile.white.sets.iter().zip(products.chunks(STAR_SETS)) {
            for (&ro, &product) in tile.black.sets.iter().zip(products) {
                let weight = job.row_weight(self.plan.even.all() ^ not_re, ro);
                sum += u128::from(product) * u128::from(weight);
            }
        }
        sum
    }
}
