//! The colour split on NVIDIA GPUs. docs/gpu.md explains how it works, and `feeder` is the place to
//! start reading.

mod budget;
mod colour;
mod device;
mod driver_error;
mod fault;
mod feeder;
mod launch;
mod passes;
mod products;
mod seed_store;
mod stream;
#[cfg(all(test, target_os = "linux"))]
mod tests;

pub use device::Gpu;

/// Each GPU is fed by this many host threads. While one prepares its next launches, those of the
/// others keep the GPU busy.
pub const FEEDERS_PER_GPU: usize = 4;

#[cfg(not(target_os = "linux"))]
#[test]
#[ignore = "the stand-in for NVIDIA's driver runs only on Linux"]
fn the_gpu_kernel() {
    panic!("these tests need Linux");
}
