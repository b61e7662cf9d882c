//! The tests of the core.

mod half_turn;
mod kernels;
mod samples;
mod sampling;
mod split;
mod split_pins;
mod symmetric;
