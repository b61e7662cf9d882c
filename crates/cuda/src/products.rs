//! Multiplies black's tables by white's.

use super::launch::{Launcher, MOST_IN_LAUNCH, Product, Status, Tile};
use super::stream::Buffer;
use crate::fault::Fault;
use queencount_core::split::star::STAR_SETS;

pub(super) const PRODUCTS_PER_TILE: usize = STAR_SETS * STAR_SETS;

pub(super) struct Products {
    /// One for each cell of a table.
    weights: Buffer<u8>,
    tiles: Buffer<Tile>,
    sums: Buffer<u64>,
    status: Buffer<Status>,
}

impl Products {
    pub(super) fn new(launcher: &Launcher) -> Self {
        let stream = launcher.stream();
        Self {
            weights: Buffer::on(stream),
            tiles: Buffer::on(stream),
            sums: Buffer::on(stream),
            status: Buffer::on(stream),
        }
    }

    /// Prepares for tables that have one cell for each of `weights`. A weight is at most 2.
    pub(super) fn set_weights(&mut self, weights: &[u8]) -> Result<(), Fault> {
        Ok(self.weights.upload(weights)?)
    }

    pub(super) fn cells_per_table(&self) -> usize {
        self.weights.len()
    }

    /// The weighted dot products of the tables in `cells`. They are in order of tile, then of
    /// white's set, and then of black's set.
    pub(super) fn compute(
        &mut self,
        launcher: &Launcher,
        tiles: &[Tile],
        cells: &Buffer<u32>,
    ) -> Result<Vec<u64>, Fault> {
        let cells_per_table = u32::try_from(self.cells_per_table()).expect("a table is short");
        assert!(tiles.len() <= MOST_IN_LAUNCH, "there are too many tiles for one launch");
        for tile in tiles {
            // Each colour has one table for each set of the other colour.
            for (first, tables) in
                [(tile.black_cell, tile.white_sets), (tile.white_cell, tile.black_sets)]
            {
                let end = u64::from(first) + u64::from(tables) * u64::from(cells_per_table);
                assert!(end <= (cells.len() / STAR_SETS) as u64, "a tile's cells are missing");
            }
        }
        self.tiles.upload(tiles)?;
        self.sums.fill_with_zeros(tiles.len() * PRODUCTS_PER_TILE)?;
        self.status.fill_with_zeros(1)?;
        let stream = launcher.stream();
        let product = Product {
            tiles: self.tiles.address_on(stream),
            cells: cells.address_on(stream),
            weights: self.weights.address_on(stream),
            sums: self.sums.address_on(stream),
            status: self.status.address_on(stream),
            cells_per_table,
        };
        // SAFETY: every table has just been checked to lie within `cells`, and the other buffers
        // have just been given the lengths that the kernel needs.
        unsafe { launcher.multiply(product, tiles.len()) }?;
        self.status.download()?[0].check()?;
        Ok(self.sums.download()?)
    }
}
