//! A *feeder* is a host thread that turns units into subtotals, on one stream of a GPU.
//!
//! It cuts the units into *tiles*, each of which pairs a star of black with a star of white. A
//! *batch* is as many tiles as there is memory for. For each batch, the feeder has the GPU fill the
//! tables of both colours and multiply them, and then adds up the weighted products.

use std::ops::ControlFlow;

use super::Gpu;
use super::budget::MemoryBudget;
use super::colour::Colour;
use super::launch::{self, Launcher};
use super::passes::{Batch, Passes, Table};
use super::products::{PRODUCTS_PER_TILE, Products};
use super::seed_store::SeedStore;
use super::stream::Buffer;
use crate::fault::{Fault, Halt};
use queencount_core::split::cover::stars_of;
use queencount_core::split::job::{Job, SplitPlan};
use queencount_core::split::layout::{Layout, PerColour};
use queencount_core::split::reference;
use queencount_core::split::seeds::SeedFinder;
use queencount_core::split::sets::Set;
use queencount_core::split::star::{STAR_SETS, Star, evenly, sets_of};
use queencount_core::{AfterPiece, BatchWorker, Error};

/// The most tiles in a batch. Where the tables are short, this limits the products to download.
const MOST_TILES: usize = 1024;

type Tile<'a> = PerColour<&'a Star>;

pub(crate) struct SplitFeeder<'a> {
    plan: &'a dyn SplitPlan,
    gpu: Gpu,
    /// The job of the last unit is kept, because the next unit is likely to share it.
    job: Option<Job>,
    tiles: Tiles<'a>,
}

impl<'a> SplitFeeder<'a> {
    pub(crate) fn new(plan: &'a dyn SplitPlan, gpu: &Gpu) -> Result<Self, Fault> {
        let started = gpu.start()?;
        let budget = MemoryBudget::new(plan.layout(), started.free_memory())?;
        Ok(Self {
            plan,
            gpu: gpu.clone(),
            job: None,
            tiles: Tiles::new(plan.layout(), Launcher::new(started)?, budget)?,
        })
    }
}

impl Gpu {
    /// A feeder of this GPU.
    #[doc(hidden)]
    pub fn worker<'a>(&self, plan: &'a dyn SplitPlan) -> Result<Box<dyn BatchWorker + 'a>, Error> {
        Ok(Box::new(SplitFeeder::new(plan, self).map_err(|fault| self.failure(fault))?))
    }
}

impl BatchWorker for SplitFeeder<'_> {
    fn subtotals(
        &mut self,
        mut units: &[u64],
        after_piece: AfterPiece,
    ) -> Result<Vec<u128>, Error> {
        let mut subtotals = Vec::new();
        while let Some(&first) = units.first() {
            self.job.take_if(|job| !job.units.contains(&first));
            let job = self.job.get_or_insert_with(|| self.plan.job(first));
            let in_job = units.iter().take_while(|unit| job.units.contains(unit));
            let runs = in_job.map(|&unit| job.runs_of(unit).zip(self.plan.layout().table_rows()));
            let stars: Vec<_> =
                runs.map(|runs| runs.map(|(run, rows)| stars_of(run, rows))).collect();
            let pieces: Vec<_> = stars.iter().map(|it| it.as_ref().map(|stars| &**stars)).collect();
            subtotals.extend(self.tiles.sums(job, &pieces, after_piece).map_err(
                |halt| match halt {
                    Halt::Stopped => Error::Stopped,
                    Halt::Failed(fault) => self.gpu.failure(fault),
                },
            )?);
            units = &units[pieces.len()..];
        }
        Ok(subtotals)
    }

    fn warm_up(&mut self, unit: u64) {
        // A plan keeps the dear part of a job, once it has made it.
        self.plan.job(unit);
    }
}

/// Everything that one feeder holds on the GPU.
pub(super) struct Tiles<'a> {
    layout: &'a Layout,
    launcher: Launcher,
    budget: MemoryBudget,
    /// Black's seed columns in the job that the colours, the seeds and the weights are prepared for.
    prepared: Option<Set>,
    /// Black comes first, and then white.
    colours: [(Colour<'a>, SeedStore); 2],
    passes: Passes,
    cells: Buffer<u32>,
    products: Products,
}

impl<'a> Tiles<'a> {
    pub(super) fn new(
        layout: &'a Layout,
        launcher: Launcher,
        budget: MemoryBudget,
    ) -> Result<Self, Fault> {
        let stream = launcher.stream();
        let colour = |rows| (Colour::new(stream, rows), SeedStore::new(stream));
        let mut cells = Buffer::on(stream);
        cells.resize(budget.cells * STAR_SETS)?;
        Ok(Self {
            layout,
            budget,
            prepared: None,
            colours: [colour(&layout.odd_rows), colour(&layout.even_rows)],
            passes: Passes::new(&launcher, budget)?,
            cells,
            products: Products::new(&launcher),
            launcher,
        })
    }

    /// For each piece, the sum of the job's terms whose row sets are in its stars. After each batch,
    /// `after_piece` is told how many pairs of a black and a white row set the batch had.
    pub(super) fn sums(
        &mut self,
        job: &Job,
        pieces: &[PerColour<&[Star]>],
        after_piece: AfterPiece,
    ) -> Result<Vec<u128>, Halt> {
        // The kernels need two queens of each colour on the table columns. Only boards up to n = 13
        // have jobs with fewer.
        let black_queens = job.columns[0].0.len();
        if black_queens.min(self.layout.table_columns.count() - black_queens) < 2 {
            let by_reference = |stars: &PerColour<&[Star]>| {
                let sets = stars.map(|stars| sets_of(stars).collect::<Vec<Set>>());
                reference::sum(self.layout, job, sets.as_ref().map(Vec::as_slice)).total
            };
            return Ok(pieces.iter().map(by_reference).collect());
        }
        if self.prepared != Some(job.ce) {
            self.prepare(job)?;
        }
        let (mut piece_of_tile, mut tiles) = (Vec::new(), Vec::new());
        for (piece, rows) in pieces.iter().enumerate() {
            for white in rows.white {
                tiles.extend(rows.black.iter().map(|black| PerColour { black, white }));
            }
            piece_of_tile.resize(tiles.len(), piece);
        }
        let cells_per_tile = 2 * STAR_SETS * self.products.cells_per_table();
        let tiles_per_batch = (self.budget.cells / cells_per_tile).min(MOST_TILES);
        let (mut sums, mut piece_of_tile) = (vec![0; pieces.len()], piece_of_tile.into_iter());
        for batch in evenly(&tiles, tiles_per_batch) {
            let placed = self.fill_tables(job, batch, &mut || after_piece(0.0))?;
            let products = self.products.compute(&self.launcher, &placed, &self.cells)?;
            for ((tile, products), piece) in
                batch.iter().zip(products.chunks(PRODUCTS_PER_TILE)).zip(&mut piece_of_tile)
            {
                sums[piece] += weighted(job, tile, products);
            }
            let pairs = batch.iter().map(|tile| tile.black.sets.len() * tile.white.sets.len());
            Halt::unless(after_piece(pairs.sum::<usize>() as f64))?;
        }
        Ok(sums)
    }

    fn prepare(&mut self, job: &Job) -> Result<(), Fault> {
        self.prepared = None;
        let PerColour { black, white } = Job::wanted(self.layout, &job.columns);
        for ((colour, seeds), wanted) in self.colours.iter_mut().zip([black, white]) {
            colour.prepare(&wanted, &self.layout.table_columns)?;
            seeds.clear();
        }
        let weights: Vec<u8> = job.columns.iter().map(|&(_, weight)| weight as u8).collect();
        self.products.set_weights(&weights)?;
        self.prepared = Some(job.ce);
        Ok(())
    }

    /// Fills the tables of both colours, and returns where each tile's tables are.
    fn fill_tables(
        &mut self,
        job: &Job,
        batch: &[Tile],
        go_on: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<Vec<launch::Tile>, Halt> {
        let (mut placed, mut cells) = (Vec::new(), 0);
        let table_len = self.products.cells_per_table() as u32;
        for tile in batch {
            let [black_sets, white_sets] = [tile.black, tile.white].map(|it| it.sets.len() as u32);
            let (black_cell, white_cell) = (cells, cells + white_sets * table_len);
            placed.push(launch::Tile { black_cell, white_cell, black_sets, white_sets });
            cells = white_cell + black_sets * table_len;
        }
        self.cells.fill_with_zeros(cells as usize * STAR_SETS)?;

        let Layout { even_rows: even, odd_rows: odd, open, .. } = self.layout;
        for (is_black, (colour, store)) in [true, false].into_iter().zip(&mut self.colours) {
            let (seed_rows, table_rows, seed_columns) =
                if is_black { (even, odd, job.ce) } else { (odd, even, even.all() ^ job.ce) };
            let finder = SeedFinder::new(self.layout, seed_rows, seed_columns, open, job.seams);
            let (mut stars, mut tables) = (Vec::new(), Vec::new());
            if store.len() >= self.budget.seeds {
                store.clear();
            }
            for (tile, placed) in batch.iter().zip(&placed) {
                Halt::unless(go_on())?;
                let (own, other, first) = match is_black {
                    true => (tile.black, tile.white, placed.black_cell),
                    false => (tile.white, tile.black, placed.white_cell),
                };
                // A star with a seam runs once for each of its two rows, and adds to the same cells.
                for rows in job.seams.rows(table_rows, own.shared) {
                    let star = stars.len() as u32;
                    stars.push(launch::Star::on(&rows, own));
                    // This colour's seeds fill the rows that the other colour's table leaves free.
                    for (place, set) in (0..).zip(&other.sets) {
                        let seeds = store.span_of(&finder, seed_rows.all() ^ *set);
                        tables.push(Table { seeds, star, first_cell: first + place * table_len });
                    }
                }
            }
            tables.retain(|table| table.seeds.length > 0);
            let (seeds, cells) = (store.upload()?, &mut self.cells);
            let batch = Batch { colour, stars: &stars, tables: &tables, seeds, cells };
            self.passes.fill(&self.launcher, batch, go_on)?;
        }
        Ok(placed)
    }
}

/// The sum of one tile's products, each multiplied by the weight of its two row sets.
fn weighted(job: &Job, tile: &Tile, products: &[u64]) -> u128 {
    let mut sum = 0;
    for (&white, products) in tile.white.sets.iter().zip(products.chunks(STAR_SETS)) {
        for (&black, &product) in tile.black.sets.iter().zip(products) {
            sum += u128::from(product) * u128::from(job.row_weights.of(PerColour { black, white }));
        }
    }
    sum
}
