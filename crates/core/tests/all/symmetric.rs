//! The tests of symmetric counts.
