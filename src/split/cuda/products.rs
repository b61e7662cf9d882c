//! Multiplies black's tables by white's.

use super::buffer::Buffer;
use super::launch::{Launcher, Product, Status, Tile};
use crate::plan::Fault;
use crate::split::star::STAR_SETS;

pub(super) const PRODUCTS_PER_TILE: usize = STAR_SETS * STAR_SETS;

pub(super) struct Products {
    pub(super) cells_per_table: usize,
    weights: Buffer<u8>,
    tiles: Buffer<Tile>,
    sums: Buffer<u64>,
    status: Buffer<Status>,
}

impl Products {
    pub(super) fn new(Launcher { stream, .. }: &Launcher) -> Self {
        Self {
            cells_per_table: 0,
            weights: Buffer::on(stream),
            tiles: Buffer::on(stream),
            sums: Buffer::on(stream),
            status: Buffer::on(stream),
        }
    }

    /// From now on a table has a cell for each of `weights`, which are at most 2.
    pub(super) fn weigh_cells(&mut self, weights: &[u8]) -> Result<(), Fault> {
        self.cells_per_table = weights.len();
        Ok(self.weights.upload(weights)?)
    }

    /// The dot products of the tables at `cells`: by tile, white's set and black's set.
    pub(super) fn of(
        &mut self,
        launcher: &Launcher,
        tiles: &[Tile],
        cells: u64,
    ) -> Result<Vec<u64>, Fault> {
        self.tiles.upload(tiles)?;
        self.sums.fill_with_zeros(tiles.len() * PRODUCTS_PER_TILE)?;
        self.status.fill_with_zeros(1)?;
        let product = Product {
            tiles: self.tiles.address(),
            cells,
            weights: self.weights.address(),
            sums: self.sums.address(),
            status: self.status.address(),
            cells_per_table: self.cells_per_table as u32,
        };
        launcher.multiply(product, tiles.len())?;
        self.status.download(1)?[0].check()?;
        Ok(self.sums.download(tiles.len() * PRODUCTS_PER_TILE)?)
    }
}
