//! What every plan is made of: numbered units, which are saved in blocks.

use std::ops::Range;

/// Says what the units of a count are. A plan never depends on the kernel, the threads or the
/// machine, so a unit has the same subtotal everywhere. Checkpoints rest on that: once a plan is
/// released, its units must never change.
pub trait Units: Send + Sync {
    /// How many units there are. They are numbered from 0.
    fn units(&self) -> u64;

    /// An estimate of the work in a unit, on any scale. By default all units are alike.
    fn work(&self, _unit: u64) -> f64 {
        1.0
    }

    /// The sum of [`Units::work`] over all units.
    fn total_work(&self) -> f64 {
        self.units() as f64
    }

    /// A *block* is this many consecutive units. It is what a checkpoint saves as one record.
    fn units_per_block(&self) -> u64 {
        1
    }

    /// How many counts by column each subtotal has beside its total.
    fn columns(&self) -> usize {
        0
    }

    /// The column to which the whole subtotal of `block` belongs, in a plan that counts by column
    /// by giving each column its own blocks.
    fn column_of(&self, _block: u64) -> Option<usize> {
        None
    }

    fn block_count(&self) -> u64 {
        self.units().div_ceil(self.units_per_block())
    }

    fn units_of(&self, block: u64) -> Range<u64> {
        block * self.units_per_block()..self.units().min((block + 1) * self.units_per_block())
    }

    fn work_of(&self, block: u64) -> f64 {
        self.units_of(block).map(|unit| self.work(unit)).sum()
    }
}
