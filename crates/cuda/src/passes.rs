//! Fills one colour's tables.
//!
//! A *pass* takes a number of seeds through all the rows of their stars, with one launch for each
//! row. The lists of partial placements grow on the way, and nothing tells their length ahead of
//! time. A pass that runs out of memory is therefore run again with fewer seeds, and the number
//! that fits is remembered for the next pass.

use std::ops::ControlFlow;

use super::budget::MemoryBudget;
use super::colour::{Colour, Shape};
use super::launch::{
    LONGEST_LIST, Launcher, Lists, MOST_IN_LAUNCH, Node, Source, Span, Star, Status, Step,
};
use super::stream::Buffer;
use crate::fault::{Fault, Halt};
use queencount_core::split::sets::MAX_LINES;
use queencount_core::split::star::STAR_SETS;

/// One table to fill. Its seeds are extended by one of the batch's stars, and the counts are added
/// to the cells from `first_cell` on.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub(super) seeds: Span,
    pub(super) star: u32,
    pub(super) first_cell: u32,
}

/// The tables of one colour that are filled together, and all that they are filled from.
pub(super) struct Batch<'a> {
    pub(super) colour: &'a Colour<'a>,
    pub(super) stars: &'a [Star],
    /// Each has at least one seed.
    pub(super) tables: &'a [Table],
    pub(super) seeds: &'a Buffer<Node>,
    pub(super) cells: &'a mut Buffer<u32>,
}

impl Batch<'_> {
    /// Panics unless the star, the seeds and the cells of every table exist.
    fn check(&self) {
        // The kernels compute their indices in 32 bits.
        let [seeds, counts] =
            [self.seeds.len(), self.cells.len()].map(|it| it.min(u32::MAX as usize));
        let cells_per_table = self.colour.shape().cells_per_table;
        for table in self.tables {
            let [star, first_cell, start, length] =
                [table.star, table.first_cell, table.seeds.start, table.seeds.length]
                    .map(u64::from);
            let last_count = (first_cell + cells_per_table as u64) * STAR_SETS as u64;
            assert!(star < self.stars.len() as u64, "a table's star is missing");
            assert!(start + length <= seeds as u64, "a table's seeds are missing");
            assert!(length <= LONGEST_LIST as u64, "a table has too many seeds");
            assert!(last_count <= counts as u64, "a table's cells are missing");
        }
    }
}

/// Where the next pass starts: at which table, and after how many of its seeds.
#[derive(Clone, Copy, Default)]
struct Position {
    table: usize,
    seed: u32,
}

/// A *source* is a table's seeds, or a part of them.
#[derive(Default)]
struct Pass {
    sources: Vec<Source>,
    /// The seeds of each source.
    seeds: Vec<Span>,
    seed_count: u64,
    end: Position,
}

/// The lists of all sources after one row.
struct Level {
    nodes: Buffer<Node>,
    spans: Buffer<Span>,
}

pub(super) struct Passes {
    /// The buffers of the levels have the sizes that this gives them.
    budget: MemoryBudget,
    stars: Buffer<Star>,
    sources: Buffer<Source>,
    seed_spans: Buffer<Span>,
    /// Each level is made from the one before it, so two of them alternate.
    levels: [Level; 2],
    status: Buffer<Status>,
    /// How many seeds are expected to fit in a pass, by the colour's number of queens.
    seeds_per_pass: [u64; MAX_LINES],
}

impl Passes {
    pub(super) fn new(launcher: &Launcher, budget: MemoryBudget) -> Result<Self, Fault> {
        assert!(budget.nodes <= LONGEST_LIST, "a level is short enough for any list");
        let stream = launcher.stream();
        let mut levels =
            [(); 2].map(|()| Level { nodes: Buffer::on(stream), spans: Buffer::on(stream) });
        for level in &mut levels {
            level.nodes.resize(budget.nodes)?;
            level.spans.resize(budget.spans)?;
        }
        Ok(Self {
            budget,
            stars: Buffer::on(stream),
            sources: Buffer::on(stream),
            seed_spans: Buffer::on(stream),
            levels,
            status: Buffer::on(stream),
            seeds_per_pass: [u32::MAX.into(); MAX_LINES],
        })
    }

    /// Adds the placements of the batch to its tables. `go_on` is asked before each pass.
    pub(super) fn fill(
        &mut self,
        launcher: &Launcher,
        mut batch: Batch,
        go_on: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        batch.check();
        self.stars.upload(batch.stars)?;
        let (shape, mut position) = (batch.colour.shape(), Position::default());
        while position.table < batch.tables.len() {
            Halt::unless(go_on())?;
            let allowed = self.seeds_per_pass[shape.queens];
            let pass = Pass::starting_at(position, batch.tables, allowed, shape, &self.budget);
            // SAFETY: the batch has been checked and its stars uploaded, and the pass is made from
            // its tables, its colour's shape and our budget.
            let status = unsafe { self.run(launcher, &mut batch, &pass) }?;
            status.check()?;
            // The aim is three quarters full, since later seeds may give longer lists than these.
            let asked = status.asked.into_iter().fold(1, u64::max);
            let fitting = pass.seed_count * self.budget.nodes as u64 / asked * 3 / 4;
            let next = if status.lacks_room == 0 {
                position = pass.end;
                fitting.min(allowed.saturating_add(allowed / 4 + 1))
            } else if pass.seed_count > 1 {
                // The tables are untouched, so the same seeds can go again, fewer at a time.
                fitting.min(pass.seed_count / 2)
            } else {
                return Err(Fault("its memory is too small for one seed's lists".into()).into());
            };
            self.seeds_per_pass[shape.queens] = next.max(1);
        }
        Ok(())
    }

    /// Launches all the steps of one pass, and waits for them.
    ///
    /// # Safety
    /// `batch` must have passed [`Batch::check`], and `self.stars` must hold its stars. `pass` must
    /// come from [`Pass::starting_at`], with the batch's tables and shape and with `self.budget`.
    unsafe fn run(
        &mut self,
        launcher: &Launcher,
        batch: &mut Batch,
        pass: &Pass,
    ) -> Result<Status, Fault> {
        self.sources.upload(&pass.sources)?;
        self.seed_spans.upload(&pass.seeds)?;
        self.status.fill_with_zeros(1)?;
        let (stream, sources) = (launcher.stream(), pass.sources.len());
        let reading = |lists: Lists, step| Step {
            sources: self.sources.address_on(stream),
            stars: self.stars.address_on(stream),
            nodes: lists.nodes,
            spans: lists.spans,
            status: self.status.address_on(stream),
            ..step
        };

        let (nodes, spans) = (batch.seeds.address_on(stream), self.seed_spans.address_on(stream));
        let mut lists = Lists { nodes, spans, room: 0 };
        let mut steps = batch.colour.steps(stream);
        for level in self.levels.iter().cycle().take(steps.len() - 1) {
            let step = reading(lists, steps.next().expect("this is not the last step"));
            lists = Lists {
                nodes: level.nodes.address_on(stream),
                spans: level.spans.address_on(stream),
                room: level.nodes.len() as u32,
            };
            // SAFETY: the colour has checked the step's parents. Its spans are those of the checked
            // seeds, or were written by the step before, within the other level. The pass has so
            // few sources that a level has spans for all their sets.
            unsafe { launcher.grow(step, sources, lists) }?;
        }
        let step = reading(lists, steps.next().expect("this is the last step"));
        let into = batch.colour.finish_into(batch.cells, stream);
        // SAFETY: the step is valid for the same reasons as those before it. The colour has checked
        // that its targets are within a table, and the batch that its tables are within the cells.
        unsafe { launcher.finish(step, sources, batch.colour.shape().open, into) }?;
        Ok(self.status.download()?[0])
    }
}

impl Pass {
    /// Takes whole tables as long as their seeds add up to at most `allowed`. A table that has more
    /// seeds than that is divided into equal parts, and the pass takes one part.
    fn starting_at(
        start: Position,
        tables: &[Table],
        allowed: u64,
        shape: &Shape,
        budget: &MemoryBudget,
    ) -> Self {
        let most_sources = (budget.spans / shape.most_lists()).min(MOST_IN_LAUNCH);
        assert!(most_sources > 0, "a budget that holds a tile also holds the spans of one source");
        // With q queens, a cell draws on q(q - 1)/2 of the last lists, and each of their nodes adds
        // at most 2 to it. With a seam, two tables add to one cell. Lists up to this length therefore
        // cannot wrap a cell. If a table is divided, each part gets its share of the length.
        let safe_length =
            u64::from(budget.largest_count) / (2 * shape.queens * (shape.queens - 1)) as u64;

        let mut pass = Self { end: start, ..Self::default() };
        for &Table { seeds, star, first_cell } in tables[start.table..].iter().take(most_sources) {
            let left = u64::from(seeds.length - pass.end.seed);
            if pass.seed_count > 0 && pass.seed_count + left > allowed {
                break;
            }
            let taken = left.div_ceil(left.div_ceil(allowed));
            let longest_list = (safe_length * taken / u64::from(seeds.length)) as u32;
            pass.sources.push(Source { star, first_cell, longest_list });
            pass.seeds.push(Span { start: seeds.start + pass.end.seed, length: taken as u32 });
            pass.seed_count += taken;
            if taken < left {
                pass.end.seed += taken as u32;
                break;
            }
            pass.end = Position { table: pass.end.table + 1, seed: 0 };
        }
        pass
    }
}
