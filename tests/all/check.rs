//! The tests of check.
