//! The kernels of kernel.cu, and the structures that they take. That file says what each field
//! means; a `u64` here is a pointer there.

use std::sync::Arc;

use cudarc::driver::sys::CUdevice_attribute as Attribute;
use cudarc::driver::{
    CudaFunction, CudaStream, DeviceRepr, DriverError, LaunchConfig, PushKernelArg, ValidAsZeroBits,
};

use super::device::Started;
use crate::plan::Fault;
use crate::split::sets::MAX_LINES;
use crate::split::star::STAR_SETS;

pub(super) const PTX: &str = include_str!("kernel.ptx");

const LANES: u32 = 32;
const WARPS: u32 = 4;
const CELLS_PER_BLOCK: u32 = 256;
pub(super) const NO_COLUMN: u16 = u16::MAX;
/// The most sources or tiles in a launch, which is CUDA's limit for a grid's height.
pub(super) const MOST_IN_LAUNCH: usize = 65_535;
/// The numbers of open columns that have a kernel: all that occur up to n = 32.
pub(super) const OPEN: std::ops::RangeInclusive<usize> = 4..=14;

macro_rules! shared_with_the_kernel {
    ($($(#[$attribute:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Clone, Copy, Default)]
        #[repr(C)]
        $(#[$attribute])*
        pub(super) struct $name { $(pub(super) $field: $type),* }
        // SAFETY: it has the layout of C, and holds only integers.
        unsafe impl DeviceRepr for $name {}
        // SAFETY: as above.
        unsafe impl ValidAsZeroBits for $name {}
    )*};
}

shared_with_the_kernel! {
    Node { sums: u32, differences: u32 }
    Span { start: u32, length: u32 }
    Parent { number: u16, column: u16 }
    Star { path: [u8; MAX_LINES], last_rows: [[u8; STAR_SETS]; 2] }
    #[repr(align(16))]
    Source { star: u32, first_cell: u32, longest_list: u32 }
    Status { asked: [u64; MAX_LINES], lacks_room: u32, overflows: u32 }
    Step {
        sources: u64, stars: u64, parents: u64, nodes: u64, spans: u64, status: u64,
        depth: u32, sets: u32, parent_sets: u32, parents_per_set: u32, sets_per_warp: u32,
        lanes_per_parent: u32, first_sum: u32, first_difference: u32,
    }
    Lists { nodes: u64, spans: u64, room: u32 }
    Finish { open_columns: u64, targets: u64, cells: u64, stage_room: u32 }
    Tile { black_cell: u32, white_cell: u32, black_sets: u32, white_sets: u32 }
    Product { tiles: u64, cells: u64, weights: u64, sums: u64, status: u64, cells_per_table: u32 }
}

impl Status {
    pub(super) fn check(&self) -> Result<(), Fault> {
        match self.overflows {
            0 => Ok(()),
            _ => {
                Err(Fault("a count is too large for its tables; the CPU has no such limit".into()))
            }
        }
    }
}

/// Puts kernels on one stream. They run later, so their errors come with a download.
pub(super) struct Launcher {
    pub(super) stream: Arc<CudaStream>,
    grow: CudaFunction,
    finish: Vec<CudaFunction>,
    multiply: CudaFunction,
    /// So many warps fill the GPU several times over.
    many_warps: u32,
    stage_room: u32,
}

impl Launcher {
    pub(super) fn new(gpu: &Started) -> Result<Self, Fault> {
        let ask = |attribute| gpu.context.attribute(attribute).map(|value| value as u32);
        let function = |name: &str| gpu.program.load_function(name);
        let finish = OPEN.map(|open| function(&format!("finish_{open}")));
        Ok(Self {
            stream: gpu.context.new_stream()?,
            grow: function("grow")?,
            finish: finish.collect::<Result<_, _>>()?,
            multiply: function("multiply")?,
            many_warps: 128 * ask(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
            stage_room: stage_room(
                ask(Attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)?,
                ask(Attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?,
            )?,
        })
    }

    pub(super) fn grow(&self, step: Step, sources: usize, into: Lists) -> Result<(), DriverError> {
        self.step(&self.grow, step, sources, into, 0)
    }

    /// Sets `into.stage_room`.
    pub(super) fn finish(
        &self,
        step: Step,
        sources: usize,
        open: usize,
        into: Finish,
    ) -> Result<(), DriverError> {
        let into = Finish { stage_room: self.stage_room, ..into };
        let shared = WARPS * self.stage_room * size_of::<Node>() as u32;
        self.step(&self.finish[open - OPEN.start()], step, sources, into, shared)
    }

    /// Shares `step` out among warps and lanes. Several sets repay a warp's start, if that leaves
    /// warps enough.
    fn step(
        &self,
        kernel: &CudaFunction,
        mut step: Step,
        sources: usize,
        into: impl DeviceRepr,
        shared_mem_bytes: u32,
    ) -> Result<(), DriverError> {
        let lists = step.sets * sources as u32;
        step.lanes_per_parent = LANES / step.parents_per_set;
        step.sets_per_warp = (lists / self.many_warps).clamp(1, step.lanes_per_parent);
        let grid_dim = (step.sets.div_ceil(WARPS * step.sets_per_warp), sources as u32, 1);
        let shape = LaunchConfig { grid_dim, block_dim: (WARPS * LANES, 1, 1), shared_mem_bytes };
        // SAFETY: these are the kernel's arguments. It reaches the GPU's memory alone, in buffers
        // of this stream that are not given back before it has run.
        unsafe { self.stream.launch_builder(kernel).arg(&step).arg(&into).launch(shape) }.map(drop)
    }

    pub(super) fn multiply(&self, product: Product, tiles: usize) -> Result<(), DriverError> {
        let grid_dim = (product.cells_per_table.div_ceil(CELLS_PER_BLOCK), tiles as u32, 1);
        let block_dim = ((STAR_SETS * STAR_SETS) as u32, 1, 1);
        let shape = LaunchConfig { grid_dim, block_dim, shared_mem_bytes: 0 };
        // SAFETY: as in `step`.
        unsafe { self.stream.launch_builder(&self.multiply).arg(&product).launch(shape) }.map(drop)
    }
}

/// How many nodes a warp holds in shared memory. More of them mean fewer additions to the tables,
/// but the first cache gets what the stages leave, so they take about half.
fn stage_room(per_multiprocessor: u32, per_block: u32) -> Result<u32, Fault> {
    const WARPS_AT_ONCE: u32 = 24;
    let [least, most] = [256, 1024].map(|nodes| nodes * size_of::<Node>() as u32);
    let bytes = (per_multiprocessor / 2 / WARPS_AT_ONCE).clamp(least, most).min(per_block / WARPS);
    if bytes < least {
        let needed = WARPS * least;
        return Err(Fault(format!(
            "it has {per_block} bytes of shared memory; {needed} are needed"
        )));
    }
    Ok(bytes / size_of::<Node>() as u32)
}
