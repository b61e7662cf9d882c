//! Fills one colour's tables. A *pass* takes as many seeds as the lists have room for through all
//! the rows of their stars, a launch per row.

use std::ops::ControlFlow;

use super::buffer::Buffer;
use super::colour::Colour;
use super::launch::{Launcher, Lists, MOST_IN_LAUNCH, Node, Source, Span, Star, Status, Step};
use super::room::Room;
use crate::plan::Fault;
use crate::plan::Halt;
use crate::split::sets::MAX_LINES;

/// One table to fill: from these seeds, by this star, at this cell.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub(super) seeds: Span,
    pub(super) star: u32,
    pub(super) first_cell: u32,
}

/// What all passes of a batch share. The addresses are on the GPU.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub(super) launcher: &'a Launcher,
    pub(super) colour: &'a Colour<'a>,
    pub(super) room: &'a Room,
    pub(super) seeds: u64,
    pub(super) cells: u64,
}

/// How far the passes are: at which table, and how many of its seeds are done.
#[derive(Clone, Copy, Default)]
struct Place {
    table: usize,
    seed: u32,
}

#[derive(Default)]
struct Pass {
    sources: Vec<Source>,
    seeds: Vec<Span>,
    seed_count: u64,
    end: Place,
}

pub(super) struct Passes {
    stars: Buffer<Star>,
    sources: Buffer<Source>,
    seed_spans: Buffer<Span>,
    /// A level is drawn from the one before, so two take turns.
    levels: [(Buffer<Node>, Buffer<Span>); 2],
    status: Buffer<Status>,
    /// By the number of queens. Nothing tells the lists' length ahead of time, so it is learnt.
    seeds_per_pass: [u64; MAX_LINES],
}

impl Passes {
    pub(super) fn new(Launcher { stream, .. }: &Launcher, room: &Room) -> Result<Self, Fault> {
        let mut levels = [(); 2].map(|()| (Buffer::on(stream), Buffer::on(stream)));
        for (nodes, spans) in &mut levels {
            nodes.reserve(room.nodes)?;
            spans.reserve(room.spans)?;
        }
        Ok(Self {
            stars: Buffer::on(stream),
            sources: Buffer::on(stream),
            seed_spans: Buffer::on(stream),
            levels,
            status: Buffer::on(stream),
            seeds_per_pass: [u32::MAX.into(); MAX_LINES],
        })
    }

    /// Adds the placements to `tables`, each of which has seeds. `go_on` is asked before each pass.
    pub(super) fn fill(
        &mut self,
        batch: Batch,
        stars: &[Star],
        tables: &[Table],
        go_on: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        self.stars.upload(stars)?;
        let mut place = Place::default();
        while place.table < tables.len() {
            Halt::unless(go_on())?;
            let allowed = self.seeds_per_pass[batch.colour.queens];
            let pass = Pass::starting_at(place, tables, allowed, batch);
            let status = self.run(batch, &pass)?;
            status.check()?;
            // Three quarters full leaves slack for seeds that are more fruitful than these.
            let asked = status.asked.into_iter().fold(1, u64::max);
            let fitting = pass.seed_count * batch.room.nodes as u64 / asked * 3 / 4;
            let next = match status.lacks_room {
                0 => {
                    place = pass.end;
                    fitting.min(allowed.saturating_add(allowed / 4 + 1))
                }
                // The tables are untouched, so the same seeds go again, fewer at a time.
                _ if pass.seed_count > 1 => fitting.min(pass.seed_count / 2),
                _ => {
                    return Err(Fault("its memory is too small for one seed's lists".into()).into());
                }
            };
            self.seeds_per_pass[batch.colour.queens] = next.max(1);
        }
        Ok(())
    }

    fn run(&mut self, batch: Batch, pass: &Pass) -> Result<Status, Fault> {
        let Batch { launcher, colour, room, .. } = batch;
        self.sources.upload(&pass.sources)?;
        self.seed_spans.upload(&pass.seeds)?;
        self.status.fill_with_zeros(1)?;
        let (sources, stars, status) =
            (self.sources.address(), self.stars.address(), self.status.address());
        let after = |Lists { nodes, spans, .. }, &step| Step {
            sources,
            stars,
            nodes,
            spans,
            status,
            ..step
        };

        let mut lists = Lists { nodes: batch.seeds, spans: self.seed_spans.address(), room: 0 };
        let (last, steps) = colour.steps.split_last().expect("a colour has a step to finish");
        for (step, (nodes, spans)) in steps.iter().zip(self.levels.iter().cycle()) {
            let (nodes, spans, room) = (nodes.address(), spans.address(), room.nodes as u32);
            let before = std::mem::replace(&mut lists, Lists { nodes, spans, room });
            launcher.grow(after(before, step), pass.sources.len(), lists)?;
        }
        let into = colour.finish_into(batch.cells);
        launcher.finish(after(lists, last), pass.sources.len(), colour.open, into)?;
        Ok(self.status.download(1)?[0])
    }
}

impl Pass {
    /// Whole tables while they fit; or else an even share of one.
    fn starting_at(start: Place, tables: &[Table], allowed: u64, batch: Batch) -> Self {
        let Batch { colour, room, .. } = batch;
        let most_sets = colour.steps.iter().map(|step| step.parent_sets).fold(1, u32::max);
        let most_sources = (room.spans / most_sets as usize).min(MOST_IN_LAUNCH);
        assert!(most_sources > 0, "there is room for a tile, and so for one source's spans");
        // A node of a last list adds at most 2 to a cell, which draws on q(q - 1)/2 such lists.
        // Each source gets its share of the length that is safe.
        let safe_length = u64::from(room.count) / (colour.queens * (colour.queens - 1)) as u64;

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
            pass.end = Place { table: pass.end.table + 1, seed: 0 };
        }
        pass
    }
}
