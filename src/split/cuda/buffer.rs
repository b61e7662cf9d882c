//! An array in a GPU's memory, which grows when it must.

use std::sync::Arc;

use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, DeviceRepr, DriverError, ValidAsZeroBits};

/// Integers alone, so that any bits are a value.
pub(super) trait Plain: Copy + Default + DeviceRepr + ValidAsZeroBits {}

impl<T: Copy + Default + DeviceRepr + ValidAsZeroBits> Plain for T {}

/// Everything is done in the order of one stream.
pub(super) struct Buffer<T> {
    stream: Arc<CudaStream>,
    memory: Option<CudaSlice<T>>,
}

impl<T: Plain> Buffer<T> {
    pub(super) fn on(stream: &Arc<CudaStream>) -> Self {
        Self { stream: Arc::clone(stream), memory: None }
    }

    /// Of item `index`, for a kernel. It lasts until the buffer grows.
    pub(super) fn address_of(&self, index: usize) -> u64 {
        let memory = self.memory.as_ref().expect("a buffer is filled before a kernel gets it");
        memory.device_ptr(&self.stream).0 + (index * size_of::<T>()) as u64
    }

    pub(super) fn address(&self) -> u64 {
        self.address_of(0)
    }

    fn capacity(&self) -> usize {
        self.memory.as_ref().map_or(0, CudaSlice::len)
    }

    /// Makes room for `len` items. If it has to grow, the contents are lost.
    pub(super) fn reserve(&mut self, len: usize) -> Result<&mut CudaSlice<T>, DriverError> {
        // The old memory goes first, so that both are never held at once.
        self.memory.take_if(|memory| memory.len() < len);
        match &mut self.memory {
            Some(memory) => Ok(memory),
            // SAFETY: whatever the memory holds is a value of a plain type.
            memory => Ok(memory.insert(unsafe { self.stream.alloc(len.max(1)) }?)),
        }
    }

    pub(super) fn fill_with_zeros(&mut self, len: usize) -> Result<(), DriverError> {
        Arc::clone(&self.stream).memset_zeros(&mut self.reserve(len)?.slice_mut(..len))
    }

    pub(super) fn upload(&mut self, items: &[T]) -> Result<(), DriverError> {
        self.upload_from(items, 0)
    }

    /// As [`Self::upload`], where the items before `first_new` were uploaded before.
    pub(super) fn upload_from(&mut self, items: &[T], first_new: usize) -> Result<(), DriverError> {
        let (first, room) = match items.len() <= self.capacity() {
            true => (first_new, items.len()),
            false => (0, items.len() + items.len() / 2),
        };
        let stream = Arc::clone(&self.stream);
        let memory = self.reserve(room)?;
        if first == items.len() {
            return Ok(());
        }
        // The driver has read ordinary memory by the time that this returns.
        stream.memcpy_htod(&items[first..], &mut memory.slice_mut(first..items.len()))
    }

    /// The first `len` items, once all work on the stream is done; or that work's error.
    pub(super) fn download(&mut self, len: usize) -> Result<Vec<T>, DriverError> {
        use cudarc::driver::sys::CUevent_flags::CU_EVENT_BLOCKING_SYNC;
        let (stream, mut items) = (Arc::clone(&self.stream), vec![T::default(); len]);
        // The copy would wait too, but spinning. This sleeps, and leaves the core to others.
        stream.record_event(Some(CU_EVENT_BLOCKING_SYNC))?.synchronize()?;
        stream.memcpy_dtoh(&self.reserve(len)?.slice(..len), &mut items)?;
        stream.synchronize()?;
        Ok(items)
    }
}
