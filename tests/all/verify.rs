//! The tests of verify.
