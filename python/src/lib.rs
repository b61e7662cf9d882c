//! The private module `queencount._native`. It turns Python's values into the library's and back.
//! The names, signatures and docstrings that users see are in the Python files beside it.

mod answer;
mod arguments;
mod batch;
mod checkpoint;
mod counter;
mod errors;
mod estimate;
mod evidence;
mod placement;
mod puzzle;
mod search;
mod watch;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::{Plan, new_run},
        checkpoint::{Checkpoint, Remaining},
        counter::Counter,
        estimate::{Draws, Survey, heat_map_of_shares},
        evidence::{Auditor, merge},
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
