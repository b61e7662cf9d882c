//! The boards of queencount: setting them up, searching them, drawing them and reading them.
//!
//! Use the `queencount` crate, which has all of this under its own name.

mod board;
mod draw;
mod error;
mod form;
mod placement;
#[cfg(feature = "text")]
mod read;
#[doc(hidden)]
pub mod search;
mod solution;
mod square;

pub use board::*;
pub use draw::*;
pub use error::*;
pub use form::*;
pub use placement::*;
#[cfg(feature = "text")]
pub use read::*;
pub use search::{Solutions, Turn, UniqueSolutions};
pub use solution::*;
pub use square::*;
