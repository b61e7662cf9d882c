//! What the scheduler knows of a method: a count is the sum of its numbered units.

use std::ops::ControlFlow;

/// Says what the units are. It depends on the size and the method alone: never on the kernel,
/// the threads or the machine.
pub(crate) trait Plan: Sync {
    /// The units are numbered from 0 up to this.
    fn units(&self) -> u64;
    /// The work in a unit, estimated, on a scale of the plan's own.
    fn work(&self, unit: u64) -> f64;
    /// The sum of [`Plan::work`] over all units.
    fn total_work(&self) -> f64;
}

/// Hears, after each piece, which share of its unit the piece was. `Break` abandons the unit.
pub(crate) type AfterPiece<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

/// Turns units into subtotals, and keeps one thread's buffers between them.
pub(crate) trait Worker {
    fn subtotal(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), u128>;
}
