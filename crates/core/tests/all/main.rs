//! The tests of the core. They use it as a library, so that its kernels are compiled once.

mod sampling;
mod symmetric;
