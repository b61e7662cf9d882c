//! The private module `queencount._native`. It turns Python's values into the library's and back.
//! The names, signatures and docstrings that users see are in the Python files beside it.

mod arguments;
mod counter;
mod errors;
mod estimate;
mod placement;
mod puzzle;
mod search;
mod watch;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        counter::Counter,
        estimate::{Draws, Survey, heat_map_of_shares},
        placement::Placement,
        puzzle::Puzzle,
        search::{Search, any_solution, first},
        watch::Meter,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_BOARD_N: u32 = queencount::MAX_BOARD_N;
}
