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

/// Each GPU is fed by this many host threads. While one prepares its next launches, those of the
/// others keep the GPU busy.
pub(crate) const FEEDERS_PER_GPU: usize = 4;
pub(crate) use feeder::SplitFeeder;
