//! The colour split on a GPU. docs/gpu.md explains it.

mod buffer;
mod colour;
mod device;
mod feeder;
mod launch;
mod passes;
mod products;
mod room;
mod seed_store;
#[cfg(all(test, target_os = "linux"))]
mod tests;

pub use device::Gpu;
pub(crate) use device::{Fault, Started};
pub(super) use feeder::SplitFeeder;
