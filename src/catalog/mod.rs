//! Every plan that there is, by name, and the back ends that compute each.
//!
//! This is the only layer that knows both methods. The layers above it see a [`Computation`].

mod backends;
mod choice;
mod computation;
mod name;
#[cfg(test)]
mod pinned;
mod sums;

pub(crate) use backends::Backends;
pub(crate) use computation::Computation;
pub use name::PlanName;
pub(crate) use name::Request;
pub(crate) use sums::Sums;
