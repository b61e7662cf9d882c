//! A stream of work on a GPU, and the arrays in the GPU's memory that the work uses.
//!
//! The GPU does a stream's work in order, at some time after the call that asked for it. cudarc's
//! copies do not wait for that, although they borrow the host's memory only during the call. This
//! module therefore keeps cudarc's stream to itself, and keeps such memory alive for long enough.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cudarc::driver::sys::CUevent_flags::CU_EVENT_BLOCKING_SYNC;
use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DevicePtr, DeviceRepr, DriverError,
    LaunchArgs, ValidAsZeroBits,
};

/// A type that can be copied to and from a GPU as bytes.
///
/// # Safety
/// Every pattern of bits must be a valid value of the type.
pub(super) unsafe trait Plain:
    Copy + Default + Send + DeviceRepr + ValidAsZeroBits + 'static
{
}

// SAFETY: every pattern of bits is an integer.
unsafe impl Plain for u8 {}
// SAFETY: every pattern of bits is an integer.
unsafe impl Plain for u32 {}
// SAFETY: every pattern of bits is an integer.
unsafe impl Plain for u64 {}

/// The address of a `T` in a GPU's memory. Like a raw pointer, it does not keep that memory alive,
/// and only an unsafe launch can use it.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(super) struct Address<T>(u64, PhantomData<T>);

impl<T> Address<T> {
    /// The address that is `items` further on.
    pub(super) fn plus(self, items: usize) -> Self {
        Self(self.0 + (items * size_of::<T>()) as u64, PhantomData)
    }
}

pub(super) struct Stream {
    raw: Arc<CudaStream>,
    /// The sources of the uploads that the GPU may not have read yet.
    sources: Mutex<Vec<Box<dyn Send>>>,
}

impl Stream {
    pub(super) fn new(context: &Arc<CudaContext>) -> Result<Arc<Self>, DriverError> {
        Ok(Arc::new(Self { raw: context.new_stream()?, sources: Mutex::default() }))
    }

    /// Starts to describe a launch on this stream. The launch itself is unsafe.
    pub(super) fn launch_builder<'a>(&'a self, kernel: &'a CudaFunction) -> LaunchArgs<'a> {
        self.raw.launch_builder(kernel)
    }

    fn sources(&self) -> MutexGuard<'_, Vec<Box<dyn Send>>> {
        self.sources.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until all work so far is done, and returns that work's error if it failed.
    fn wait(&self) -> Result<(), DriverError> {
        let mut sources = self.sources();
        // Waiting for the stream itself would spin. This sleeps, and leaves the core to others.
        self.raw.record_event(Some(CU_EVENT_BLOCKING_SYNC))?.synchronize()?;
        sources.clear();
        Ok(())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let has_sources = !self.sources().is_empty();
        // After an error, nothing says that the GPU has stopped reading, so the sources are leaked.
        if has_sources && self.wait().is_err() {
            std::mem::forget(std::mem::take(&mut *self.sources()));
        }
    }
}

/// An array in a GPU's memory. It belongs to one stream, and grows when it must. Its memory is
/// given back only after the work that is already on the stream.
pub(super) struct Buffer<T> {
    memory: Option<CudaSlice<T>>,
    /// How many items are in use. The memory holds at least this many.
    len: usize,
    stream: Arc<Stream>,
}

impl<T: Plain> Buffer<T> {
    pub(super) fn on(stream: &Arc<Stream>) -> Self {
        Self { memory: None, len: 0, stream: Arc::clone(stream) }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The address of the first item, for a launch on `stream`. It is valid until the buffer is
    /// resized or dropped.
    ///
    /// # Panics
    /// If the buffer belongs to another stream, whose work would race with the launch.
    pub(super) fn address_on(&self, stream: &Arc<Stream>) -> Address<T> {
        assert!(Arc::ptr_eq(stream, &self.stream), "a buffer is used only on its own stream");
        let address = self.memory.as_ref().map_or(0, |memory| memory.device_ptr(&stream.raw).0);
        Address(address, PhantomData)
    }

    fn capacity(&self) -> usize {
        self.memory.as_ref().map_or(0, CudaSlice::len)
    }

    /// Gives the buffer `len` items. If it has to grow for that, their values are arbitrary.
    pub(super) fn resize(&mut self, len: usize) -> Result<(), DriverError> {
        if len > self.capacity() {
            // The old memory is given back first, so that both are never held at once.
            (self.memory, self.len) = (None, 0);
            // SAFETY: whatever the new memory holds is a valid value of a `Plain` type.
            self.memory = Some(unsafe { self.stream.raw.alloc(len) }?);
        }
        self.len = len;
        Ok(())
    }

    /// Makes the buffer hold `len` zeros.
    pub(super) fn fill_with_zeros(&mut self, len: usize) -> Result<(), DriverError> {
        self.resize(len)?;
        let Some(memory) = &mut self.memory else { return Ok(()) };
        self.stream.raw.memset_zeros(&mut memory.slice_mut(..len))
    }

    /// Makes the buffer hold `items`.
    pub(super) fn upload(&mut self, items: &[T]) -> Result<(), DriverError> {
        self.upload_from(items, 0)
    }

    /// As [`Self::upload`], but the buffer holds the items before `first_new` already.
    pub(super) fn upload_from(&mut self, items: &[T], first_new: usize) -> Result<(), DriverError> {
        let mut first = first_new.min(self.len);
        if items.len() > self.capacity() {
            // Growing loses the contents, so it leaves space for more.
            self.resize(items.len() + items.len() / 2)?;
            first = 0;
        }
        self.len = items.len();
        let Some(memory) = self.memory.as_mut().filter(|_| first < items.len()) else {
            return Ok(());
        };
        // The GPU may read the source at any time until the next wait, so the stream keeps a copy.
        // The lock prevents a wait on another thread from freeing that copy too early.
        let (source, mut sources) = (items[first..].to_vec(), self.stream.sources());
        let asked = self.stream.raw.memcpy_htod(&source, &mut memory.slice_mut(first..items.len()));
        sources.push(Box::new(source));
        asked
    }

    /// Waits for all work on the stream, and returns the items or that work's error.
    pub(super) fn download(&self) -> Result<Vec<T>, DriverError> {
        self.stream.wait()?;
        let Some(memory) = &self.memory else { return Ok(Vec::new()) };
        // After an error, the GPU may still write to the items, so they are leaked.
        let mut items = ManuallyDrop::new(vec![T::default(); self.len]);
        self.stream.raw.memcpy_dtoh(&memory.slice(..self.len), &mut *items)?;
        self.stream.raw.synchronize()?;
        Ok(ManuallyDrop::into_inner(items))
    }
}
