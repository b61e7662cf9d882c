//! The tests of sampling.
