//! Divides a GPU's memory. Each feeder gets an equal share, which it splits into equal parts.

use super::FEEDERS_PER_GPU;
use super::launch::{Node, Span};
use crate::fault::Fault;
use queencount_core::split::layout::Layout;
use queencount_core::split::star::STAR_SETS;

const MIB: usize = 1 << 20;
/// Parts of this size should keep a launch at milliseconds on a large GPU. They also keep every
/// index within 32 bits.
const LARGEST_PART: usize = 384 * MIB;
/// A part needs to hold no more than this many tiles, so a small board takes little memory.
const ENOUGH_TILES: usize = 512;
const SMALLEST_PART: usize = 4 * MIB;
/// The tables, two levels of lists, and everything else have one part each. The fifth part is
/// left free.
const PARTS_PER_FEEDER: usize = 5;

/// A cell has a count for each set of a star.
const CELL_BYTES: usize = STAR_SETS * size_of::<u32>();

/// How many items of each kind one feeder may keep on the GPU.
#[derive(Clone, Copy)]
pub(super) struct MemoryBudget {
    /// The cells of all the tables in a batch. The tables of any one tile fit.
    pub(super) cells: usize,
    /// The nodes in each level of lists.
    pub(super) nodes: usize,
    /// The spans in each level of lists.
    pub(super) spans: usize,
    /// A colour that has this many seeds forgets them before the next batch.
    pub(super) seeds: usize,
    /// The largest count that a cell can hold.
    pub(super) largest_count: u32,
}

impl MemoryBudget {
    pub(super) fn new(layout: &Layout, free_memory: usize) -> Result<Self, Fault> {
        let longest_table =
            layout.table_columns.sets_of_size(layout.table_columns.count() / 2).len();
        let tile_bytes = 2 * STAR_SETS * longest_table * CELL_BYTES;
        let parts = FEEDERS_PER_GPU * PARTS_PER_FEEDER;
        let needed = parts * tile_bytes.max(SMALLEST_PART);
        if free_memory < needed {
            let (n, needed, free) = (layout.queens(), needed.div_ceil(MIB), free_memory / MIB);
            return Err(Fault(format!(
                "n = {n} needs {needed} MiB of memory, and {free} are free"
            )));
        }
        let wanted = tile_bytes.saturating_mul(ENOUGH_TILES).clamp(SMALLEST_PART, LARGEST_PART);
        let part = wanted.min(free_memory / parts);
        Ok(Self {
            cells: part / CELL_BYTES,
            nodes: part / size_of::<Node>(),
            spans: part / 8 / size_of::<Span>(),
            seeds: part / 8 / size_of::<Node>(),
            largest_count: u32::MAX,
        })
    }
}
