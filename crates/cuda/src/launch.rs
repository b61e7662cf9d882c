//! Launches the kernels of kernel.cu, and mirrors the structures that they take. That file says
//! what each field means.
//!
//! A kernel checks no address and no index, so each launch is an `unsafe fn` that states what it
//! needs. `passes` and `products` check those conditions, and are the only callers.

use std::ops::RangeInclusive;
use std::sync::Arc;

use cudarc::driver::sys::CUdevice_attribute as Attribute;
use cudarc::driver::{
    CudaFunction, DeviceRepr, DriverError, LaunchConfig, PushKernelArg, ValidAsZeroBits,
};

use super::device::Started;
use super::stream::{Address, Plain, Stream};
use crate::fault::Fault;
use queencount_core::split::sets::MAX_LINES;
use queencount_core::split::star::STAR_SETS;

const LANES: u32 = 32;
const WARPS_PER_BLOCK: u32 = 4;
const CELLS_PER_BLOCK: u32 = 256;
/// The column of a parent whose nodes get no further queen.
pub(super) const NO_COLUMN: u16 = u16::MAX;
/// The most sources or tiles in one launch. This is CUDA's limit for the height of a grid.
pub(super) const MOST_IN_LAUNCH: usize = 65_535;
/// The most nodes in one list. A warp adds up the lengths of 32 lists in 32 bits.
pub(super) const LONGEST_LIST: usize = 1 << 26;
/// The numbers of open columns for which there is a `finish` kernel. No other occurs up to n = 32.
pub(super) const OPEN_COLUMNS: RangeInclusive<usize> = 4..=14;

macro_rules! shared_with_the_kernel {
    ($($(#[$attribute:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Clone, Copy, Default)]
        #[repr(C)]
        $(#[$attribute])*
        pub(super) struct $name { $(pub(super) $field: $type),* }
        // SAFETY: the structure has the layout of C.
        unsafe impl DeviceRepr for $name {}
        // SAFETY: the structure holds only integers, so zero bits are a valid value.
        unsafe impl ValidAsZeroBits for $name {}
        // SAFETY: the structure holds only integers, so any bits are a valid value.
        unsafe impl Plain for $name {}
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
        sources: Address<Source>, stars: Address<Star>, parents: Address<Parent>,
        nodes: Address<Node>, spans: Address<Span>, status: Address<Status>,
        depth: u32, sets: u32, parent_sets: u32, parents_per_set: u32, sets_per_warp: u32,
        lanes_per_parent: u32, first_sum: u32, first_difference: u32,
    }
    Lists { nodes: Address<Node>, spans: Address<Span>, room: u32 }
    Finish {
        open_columns: Address<u64>, targets: Address<u32>, cells: Address<u32>, stage_room: u32,
    }
    Tile { black_cell: u32, white_cell: u32, black_sets: u32, white_sets: u32 }
    Product {
        tiles: Address<Tile>, cells: Address<u32>, weights: Address<u8>, sums: Address<u64>,
        status: Address<Status>, cells_per_table: u32,
    }
}

impl Status {
    /// Fails if a kernel met a count that might have wrapped.
    pub(super) fn check(&self) -> Result<(), Fault> {
        if self.overflows != 0 {
            return Err(Fault(
                "a count is too large for its tables; the CPU has no such limit".into(),
            ));
        }
        Ok(())
    }
}

/// Puts kernels on one stream. They run later, so their errors appear at the next download.
pub(super) struct Launcher {
    stream: Arc<Stream>,
    grow: CudaFunction,
    /// One kernel for each of [`OPEN_COLUMNS`].
    finish: Vec<CudaFunction>,
    multiply: CudaFunction,
    /// This many warps fill the GPU several times over.
    many_warps: u32,
    stage_size: StageSize,
}

impl Launcher {
    pub(super) fn new(gpu: &Started) -> Result<Self, Fault> {
        let finish = OPEN_COLUMNS.map(|open| gpu.kernel(&format!("finish_{open}")));
        Ok(Self {
            stream: gpu.new_stream()?,
            grow: gpu.kernel("grow")?,
            finish: finish.collect::<Result<_, _>>()?,
            multiply: gpu.kernel("multiply")?,
            many_warps: 128 * gpu.attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
            stage_size: StageSize::for_shared_memory(
                gpu.attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)?,
                gpu.attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?,
            )?,
        })
    }

    #[cfg(all(test, target_os = "linux"))]
    pub(super) fn with_stage_size(self, stage_size: StageSize) -> Self {
        Self { stage_size, ..self }
    }

    pub(super) fn stream(&self) -> &Arc<Stream> {
        &self.stream
    }

    /// Adds one row's queen to the lists of `step`, for each of `sources`.
    ///
    /// # Safety
    /// `step` and `sources` must be as [`Self::launch_step`] requires. `into.nodes` must hold
    /// `into.room` nodes, and `into.spans` must hold `sources * step.sets` spans. Both must be in
    /// buffers of this stream that `step` does not use.
    pub(super) unsafe fn grow(
        &self,
        step: Step,
        sources: usize,
        into: Lists,
    ) -> Result<(), DriverError> {
        // SAFETY: `grow` takes `Lists` and no shared memory. The caller guarantees the rest.
        unsafe { self.launch_step(&self.grow, step, sources, into, 0) }
    }

    /// Does as [`Self::grow`], and then counts the ways to add the last two queens in the `open`
    /// columns that are left. It sets `into.stage_room` itself.
    ///
    /// # Safety
    /// `step` and `sources` must be as [`Self::launch_step`] requires. For each of `step.sets`,
    /// `into.open_columns` must hold one entry, and `into.targets` one for each pair of `open`
    /// columns, padded to an even number. `into.cells` must hold each target's cell, counted from
    /// each source's first cell. All must be in buffers of this stream.
    pub(super) unsafe fn finish(
        &self,
        step: Step,
        sources: usize,
        open: usize,
        into: Finish,
    ) -> Result<(), DriverError> {
        let kernel = &self.finish[open - OPEN_COLUMNS.start()];
        let into = Finish { stage_room: self.stage_size.nodes(), ..into };
        let shared_bytes = WARPS_PER_BLOCK * into.stage_room * size_of::<Node>() as u32;
        // SAFETY: this kernel takes `Finish`, and shared memory for the stage of each warp. The
        // caller guarantees the rest.
        unsafe { self.launch_step(kernel, step, sources, into, shared_bytes) }
    }

    /// Divides `step` among warps and lanes, and launches `kernel` on it.
    ///
    /// # Safety
    /// `into` and `shared_mem_bytes` must be what `kernel` needs. The addresses in `step` must be
    /// in buffers of this stream, and these must hold:
    ///
    /// - `sources` sources, each of which names one of the stars;
    /// - `sets * parents_per_set` parents, whose numbers are below `parent_sets`;
    /// - `sources * parent_sets` spans, each within the nodes and at most [`LONGEST_LIST`] long;
    /// - one status.
    ///
    /// `depth` and `parents_per_set` must be below [`MAX_LINES`].
    unsafe fn launch_step(
        &self,
        kernel: &CudaFunction,
        mut step: Step,
        sources: usize,
        into: impl DeviceRepr,
        shared_mem_bytes: u32,
    ) -> Result<(), DriverError> {
        // Starting a warp has a cost, so each takes several sets if enough warps remain.
        let lists = step.sets * sources as u32;
        step.lanes_per_parent = LANES / step.parents_per_set;
        step.sets_per_warp = (lists / self.many_warps).clamp(1, step.lanes_per_parent);
        let shape = LaunchConfig {
            grid_dim: (step.sets.div_ceil(WARPS_PER_BLOCK * step.sets_per_warp), sources as u32, 1),
            block_dim: (WARPS_PER_BLOCK * LANES, 1, 1),
            shared_mem_bytes,
        };
        // SAFETY: by the caller's guarantee, the kernel stays within buffers of this stream. Their
        // memory is given back only after the work that is on the stream.
        unsafe { self.stream.launch_builder(kernel).arg(&step).arg(&into).launch(shape) }.map(drop)
    }

    /// Adds the dot products of each of `tiles` to `product.sums`.
    ///
    /// # Safety
    /// The addresses in `product` must be in buffers of this stream. These must hold `tiles` tiles,
    /// every table of those tiles, `cells_per_table` weights, a sum for each thread of each tile,
    /// and one status.
    pub(super) unsafe fn multiply(
        &self,
        product: Product,
        tiles: usize,
    ) -> Result<(), DriverError> {
        let shape = LaunchConfig {
            grid_dim: (product.cells_per_table.div_ceil(CELLS_PER_BLOCK), tiles as u32, 1),
            block_dim: ((STAR_SETS * STAR_SETS) as u32, 1, 1),
            shared_mem_bytes: 0,
        };
        // SAFETY: by the caller's guarantee, the kernel stays within buffers of this stream. Their
        // memory is given back only after the work that is on the stream.
        unsafe { self.stream.launch_builder(&self.multiply).arg(&product).launch(shape) }.map(drop)
    }
}

/// How many nodes a warp holds in shared memory at a time, which the kernel calls its stage. The
/// kernel relies on there being at least 256.
#[derive(Clone, Copy)]
pub(super) struct StageSize(u32);

impl StageSize {
    /// A larger stage means fewer additions to the tables. But the first-level cache gets only the
    /// memory that the stages leave, so they take about half. The arguments are in bytes.
    pub(super) fn for_shared_memory(
        per_multiprocessor: u32,
        per_block: u32,
    ) -> Result<Self, Fault> {
        const WARPS_PER_MULTIPROCESSOR: u32 = 24;
        let [least, most] = [256, 1024].map(|nodes| nodes * size_of::<Node>() as u32);
        let wanted = (per_multiprocessor / 2 / WARPS_PER_MULTIPROCESSOR).clamp(least, most);
        let bytes = wanted.min(per_block / WARPS_PER_BLOCK);
        if bytes < least {
            let needed = WARPS_PER_BLOCK * least;
            return Err(Fault(format!(
                "it has {per_block} bytes of shared memory; {needed} are needed"
            )));
        }
        Ok(Self(bytes / size_of::<Node>() as u32))
    }

    pub(super) fn nodes(self) -> u32 {
        self.0
    }
}
