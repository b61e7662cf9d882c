//! Stands in for `queencount-cuda` in a build without the feature `cuda`.

use std::convert::Infallible;
use std::fmt;

use queencount_core::split::SplitPlan;
use queencount_core::{BatchWorker, Error};

pub(crate) const FEEDERS_PER_GPU: usize = 1;

/// An NVIDIA GPU. This build has none, since it lacks the feature `cuda`.
#[derive(Clone, Debug)]
pub struct Gpu(Infallible);

impl Gpu {
    /// The GPUs of this machine.
    ///
    /// # Errors
    /// Always [`Error::NoGpu`].
    pub fn all() -> Result<Vec<Self>, Error> {
        Err(Error::NoGpu("this build lacks the feature cuda".into()))
    }

    /// Its place in [`Gpu::all`].
    pub fn index(&self) -> usize {
        match self.0 {}
    }

    /// The name of the model.
    pub fn name(&self) -> &str {
        match self.0 {}
    }

    /// All its memory, in bytes.
    pub fn memory(&self) -> u64 {
        match self.0 {}
    }

    pub(crate) fn worker<'a>(
        &self,
        _: &'a dyn SplitPlan,
    ) -> Result<Box<dyn BatchWorker + 'a>, Error> {
        match self.0 {}
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {}
    }
}
