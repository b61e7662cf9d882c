//! The tests of estimates.
