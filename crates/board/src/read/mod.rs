//! Reads placements and boards as people and programs write them. docs/checking.md has the grammar.
//!
//! Nothing that holds a digit, or that could be a row of a grid, is passed over unless it is
//! explained. A text goes through four steps, a line at a time:
//!
//! 1. `lines` cuts it into lines, and joins those that an open bracket holds together.
//! 2. `grammar` turns a line into items: lists, squares, rows, and the numbers of titles.
//! 3. `gather` joins the items of several lines, with `rows`, `grid`, `series` and `held`.
//! 4. `ledger` puts the queens on a board of the text's size and base, and `figures` makes sure
//!    that the numbers of the titles agree.
//!
//! Pictures (`svg`) and the files of solvers that describe a board (`instance`) are read apart.

mod fault;
mod figures;
mod gather;
mod grammar;
mod grid;
mod held;
mod ignore;
mod instance;
mod item;
mod ledger;
mod lines;
mod placements;
mod reader;
mod rows;
mod series;
mod svg;

pub use placements::Placements;
pub use reader::PlacementReader;
