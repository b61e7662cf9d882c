//! The tests of the reader of placements and boards.

mod accounting;
mod boards;
mod forms;
mod properties;
mod styles;
