//! How one feeder's share of a GPU's memory is divided.

use super::FEEDERS_PER_GPU;
use super::launch::{Node, Span};
use crate::plan::Fault;
use crate::split::layout::Layout;
use crate::split::star::STAR_SETS;

const MIB: usize = 1 << 20;
/// This keeps a launch at milliseconds on a large GPU, and every index within 32 bits.
const LARGEST_PART: usize = 384 * MIB;
/// Small boards take no more than makes so many tiles.
const ENOUGH_TILES: usize = 512;
const SMALLEST_PART: usize = 4 * MIB;
/// The tables, two levels of lists, and everything else have a part each. One more is left free.
const PARTS_PER_FEEDER: usize = 5;

/// A cell has a count for each set of a star.
const CELL_BYTES: usize = STAR_SETS * size_of::<u32>();

#[derive(Clone, Copy)]
pub(super) struct Room {
    /// Of the tables of a batch. At least those of any one tile.
    pub(super) cells: usize,
    /// In each level of lists.
    pub(super) nodes: usize,
    pub(super) spans: usize,
    /// A colour that has more seeds than this forgets them before the next batch.
    pub(super) seeds: usize,
    /// The most that a count in a cell can be.
    pub(super) count: u32,
}

impl Room {
    pub(super) fn new(layout: &Layout, free_memory: usize) -> Result<Self, Fault> {
        let longest_table =
            layout.table_columns.sets_of_size(layout.table_columns.count() / 2).len();
        let tile = 2 * STAR_SETS * longest_table * CELL_BYTES;
        let parts = FEEDERS_PER_GPU * PARTS_PER_FEEDER;
        let needed = parts * tile.max(SMALLEST_PART);
        if free_memory < needed {
            let (n, needed, free) = (layout.n, needed.div_ceil(MIB), free_memory / MIB);
            return Err(Fault(format!(
                "n = {n} needs {needed} MiB of memory, and {free} are free"
            )));
        }
        let wanted = tile.saturating_mul(ENOUGH_TILES).clamp(SMALLEST_PART, LARGEST_PART);
        let part = wanted.min(free_memory / parts);
        Ok(Self {
            cells: part / CELL_BYTES,
            nodes: part / size_of::<Node>(),
            spans: part / 8 / size_of::<Span>(),
            seeds: part / 8 / size_of::<Node>(),
            count: u32::MAX,
        })
    }
}
