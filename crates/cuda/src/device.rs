//! Finds NVIDIA GPUs and starts them. The driver is loaded at run time, so the program also runs on
//! a machine that has none.

use std::fmt;
use std::sync::{Arc, OnceLock};

use cudarc::driver::sys::{self, CUdevice_attribute as Attribute};
use cudarc::driver::{CudaContext, CudaFunction, CudaModule, DriverError, result};

use super::stream::Stream;
use crate::fault::Fault;
use queencount_board::Error;

const PTX: &str = include_str!("kernel.ptx");

/// The CUDA version and the compute capability that scripts/ptx.py compiles for.
const OLDEST_DRIVER: i32 = 12_000;
const OLDEST_CAPABILITY: i32 = 7;

/// An NVIDIA GPU, for `Counter::with_gpus`. The first count starts it,
/// and it stays started while a clone of this value lives.
#[derive(Clone, Debug)]
pub struct Gpu {
    index: usize,
    name: String,
    memory: u64,
    started: Arc<OnceLock<Result<Started, Fault>>>,
}

/// A GPU that has loaded the kernels of kernel.cu. Its context stays private, so that all work goes
/// through a [`Stream`].
#[derive(Debug)]
pub(super) struct Started {
    context: Arc<CudaContext>,
    kernels: Arc<CudaModule>,
    free_memory: usize,
}

impl Started {
    /// The bytes that were free before any count took some.
    pub(super) fn free_memory(&self) -> usize {
        self.free_memory
    }

    pub(super) fn attribute(&self, attribute: Attribute) -> Result<u32, DriverError> {
        self.context.attribute(attribute).map(|value| value as u32)
    }

    pub(super) fn kernel(&self, name: &str) -> Result<CudaFunction, DriverError> {
        self.kernels.load_function(name)
    }

    pub(super) fn new_stream(&self) -> Result<Arc<Stream>, DriverError> {
        Stream::new(&self.context)
    }
}

impl Gpu {
    /// The GPUs that the driver shows, of which there is at least one. The variable
    /// `CUDA_VISIBLE_DEVICES` can hide some.
    ///
    /// # Errors
    /// [`Error::NoGpu`] if there is no driver, one that is too old, or no GPU.
    pub fn all() -> Result<Vec<Self>, Error> {
        find_all().map_err(|Fault(cause)| Error::NoGpu(cause))
    }

    /// Its place in [`Gpu::all`].
    pub fn index(&self) -> usize {
        self.index
    }

    /// The name of the model.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All its memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// Only the first call does any work: it has the driver compile the kernels.
    pub(super) fn start(&self) -> Result<&Started, Fault> {
        self.started.get_or_init(|| start(self.index)).as_ref().map_err(Fault::clone)
    }

    pub(crate) fn failure(&self, Fault(cause): Fault) -> Error {
        Error::GpuFailed { index: self.index, name: self.name.clone(), cause }
    }

    /// A GPU that cannot start, for the tests of a scheduler.
    #[doc(hidden)]
    pub fn made_up(index: usize) -> Self {
        Self { index, name: "made up".into(), memory: 0, started: Arc::default() }
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GPU {} ({})", self.index, self.name)
    }
}

fn find_all() -> Result<Vec<Gpu>, Fault> {
    // cudarc panics if the driver or one of its functions is missing, so both are checked first.
    // SAFETY: this loads the driver's library, as any other use of it would.
    if !unsafe { sys::is_culib_present() } {
        return Err(Fault("the NVIDIA driver is not installed".into()));
    }
    let mut version = 0;
    // SAFETY: the driver writes one integer, and needs no initialising for that.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
    if version < OLDEST_DRIVER {
        let [has, needs] =
            [version, OLDEST_DRIVER].map(|it| format!("{}.{}", it / 1000, it % 1000 / 10));
        return Err(Fault(format!("the NVIDIA driver is for CUDA {has}; {needs} is needed")));
    }
    let describe = |index| {
        let device = result::device::get(index)?;
        // SAFETY: the driver has just given this device.
        let memory = unsafe { result::device::total_mem(device) }? as u64;
        let name = result::device::get_name(device)?;
        Ok(Gpu { index: index as usize, name, memory, started: Arc::default() })
    };
    match CudaContext::device_count()? {
        0 => Err(Fault("the NVIDIA driver shows none".into())),
        count => (0..count).map(describe).collect(),
    }
}

fn start(index: usize) -> Result<Started, Fault> {
    let context = CudaContext::new(index)?;
    let capability = context.attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    if capability < OLDEST_CAPABILITY {
        let needed = OLDEST_CAPABILITY;
        return Err(Fault(format!("its compute capability is {capability}; {needed} is needed")));
    }
    // SAFETY: a `Buffer` can be used only on the stream that made it, so no stream has to wait for
    // another.
    unsafe { context.disable_event_tracking() };
    let kernels = context.load_module(PTX.into())?;
    Ok(Started { free_memory: context.mem_get_info()?.0, context, kernels })
}
