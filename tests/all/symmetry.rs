//! The tests of symmetry.
