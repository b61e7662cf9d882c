//! What the kernels need to know of one colour throughout a job: the sets of columns that it passes
//! through, and the links between them.
//!
//! The kernels use these links as indices, without checking them. They are checked here instead,
//! before they are uploaded.

use std::sync::Arc;

use cudarc::driver::DriverError;

use super::launch::{self, Finish, NO_COLUMN, OPEN_COLUMNS, Parent, Step};
use super::stream::{Buffer, Stream};
use queencount_core::split::routes::Routes;
use queencount_core::split::sets::{Lines, MAX_LINES, Set};
use queencount_core::split::star::{STAR_SETS, Star};

pub(super) struct Colour<'a> {
    /// The rows that meet the table columns in this colour.
    star_rows: &'a Lines,
    /// This is `None` unless the buffers hold all that it describes.
    shape: Option<Shape>,
    parents: Buffer<Parent>,
    open_columns: Buffer<u64>,
    targets: Buffer<u32>,
}

/// The sizes of a colour's work, for one choice of wanted sets.
pub(super) struct Shape {
    /// The number of this colour's queens on the table columns.
    pub(super) queens: usize,
    /// The number of columns that are still open for the last two queens.
    pub(super) open: usize,
    /// The number of cells in a table. Every target is one of them.
    pub(super) cells_per_table: usize,
    /// One step for each shared row of a star, and the place of its first parent in the buffer.
    steps: Vec<(Step, usize)>,
}

impl Shape {
    /// The most lists that one source has before any step.
    pub(super) fn most_lists(&self) -> usize {
        self.steps.iter().map(|(step, _)| step.parent_sets).fold(1, u32::max) as usize
    }
}

impl<'a> Colour<'a> {
    pub(super) fn new(stream: &Arc<Stream>, star_rows: &'a Lines) -> Self {
        Self {
            star_rows,
            shape: None,
            parents: Buffer::on(stream),
            open_columns: Buffer::on(stream),
            targets: Buffer::on(stream),
        }
    }

    /// Prepares for tables that have one cell for each of the `wanted` sets of `columns`, in
    /// their order. The sets must all have the same size.
    pub(super) fn prepare(&mut self, wanted: &[Set], columns: &Lines) -> Result<(), DriverError> {
        self.shape = None;
        let queens = wanted[0].len();
        let open = columns.count() + 2 - queens;
        assert!(OPEN_COLUMNS.contains(&open), "there is no kernel for {open} open columns");
        let routes = Routes::leading_to(wanted, columns, 2);
        let steps = self.upload_parents(&routes, columns)?;

        let (mut open_columns, mut targets) = (Vec::new(), Vec::new());
        for &set in routes.last_sets() {
            let open_set = columns.all() ^ set;
            assert_eq!(open_set.len(), open, "the wanted sets have one size");
            let numbers = open_set.members().map(|bit| columns.line(bit) as u64 / 2);
            open_columns.push(numbers.zip(0..).map(|(column, place)| column << (4 * place)).sum());
            targets.extend(open_set.pairs().map(|pair| {
                // The bits are the gaps between the two rows that count. Two queens attack each
                // other if their rows are as far apart as their columns. A gap of 0 marks a place
                // in the star that has no set.
                let gaps = 0xfffe ^ 1 << columns.gap(pair);
                routes.number_of(set | pair).map_or(0, |cell| {
                    assert!(cell < wanted.len(), "a target is a cell of the table");
                    (cell as u32) << 16 | gaps
                })
            }));
            targets.resize(targets.len().next_multiple_of(2), 0);
        }
        self.open_columns.upload(&open_columns)?;
        self.targets.upload(&targets)?;
        self.shape = Some(Shape { queens, open, cells_per_table: wanted.len(), steps });
        Ok(())
    }

    /// Returns the steps, each with the place of its first parent.
    fn upload_parents(
        &mut self,
        routes: &Routes,
        columns: &Lines,
    ) -> Result<Vec<(Step, usize)>, DriverError> {
        let [first_sum, first_difference] =
            columns.diagonals(self.star_rows.parity(), 1).map(|diagonal| diagonal as u32);
        // With only two queens there is no shared row, and this step passes the seeds on unchanged.
        let only_seeds = Step {
            sets: 1,
            parent_sets: 1,
            parents_per_set: 1,
            first_sum,
            first_difference,
            ..Step::default()
        };
        let mut parents = vec![Parent { number: 0, column: NO_COLUMN }];
        let (mut steps, mut sets) = (Vec::new(), 1);
        for (depth, level) in routes.levels().iter().enumerate() {
            let parent_sets = std::mem::replace(&mut sets, level.sets());
            assert!(depth < MAX_LINES && level.size() < MAX_LINES, "a step is one row of a star");
            let [depth, sets, parent_sets, parents_per_set] =
                [depth, sets, parent_sets, level.size()].map(|number| number as u32);
            let step = Step { depth, sets, parent_sets, parents_per_set, ..only_seeds };
            steps.push((step, parents.len()));
            parents.extend(level.parents().iter().map(|parent| {
                assert!({ parent.number } < parent_sets, "a parent is in the level before");
                Parent {
                    number: parent.number.try_into().expect("a level has under 2^16 sets"),
                    column: columns.line(parent.column.into()) as u16 / 2,
                }
            }));
        }
        assert_eq!(sets, routes.last_sets().len(), "the last step makes the last sets");
        if steps.is_empty() {
            steps.push((only_seeds, 0));
        }
        self.parents.upload(&parents)?;
        Ok(steps)
    }

    /// # Panics
    /// Unless the last call of [`Self::prepare`] succeeded.
    pub(super) fn shape(&self) -> &Shape {
        self.shape.as_ref().expect("a colour is prepared before it is used")
    }

    /// The steps in order, for launches on `stream`; there is at least one. Each has its parents
    /// and its sizes, and lacks the addresses that change from pass to pass. The first step has one
    /// parent set, and each later one has as many as the step before it has sets.
    pub(super) fn steps(&self, stream: &Arc<Stream>) -> impl ExactSizeIterator<Item = Step> {
        let parents = self.parents.address_on(stream);
        let placed = move |&(step, first)| Step { parents: parents.plus(first), ..step };
        self.shape().steps.iter().map(placed)
    }

    /// The open columns and the targets of the last step's sets, for a launch on `stream`.
    pub(super) fn finish_into(&self, cells: &mut Buffer<u32>, stream: &Arc<Stream>) -> Finish {
        Finish {
            open_columns: self.open_columns.address_on(stream),
            targets: self.targets.address_on(stream),
            cells: cells.address_on(stream),
            stage_room: 0,
        }
    }
}

impl launch::Star {
    /// A `star` of `rows` in the form that the kernels read, with rows numbered within their parity.
    pub(super) fn on(rows: &Lines, star: &Star) -> Self {
        let mut described = Self::default();
        for (row, &bit) in described.path.iter_mut().zip(&star.path) {
            *row = rows.line(bit) as u8 / 2;
        }
        for (place, set) in (0..STAR_SETS).zip(&star.sets) {
            let rows = rows.both(*set ^ star.shared).map(|row| row as u8 / 2);
            [described.last_rows[0][place], described.last_rows[1][place]] = rows;
        }
        described
    }
}
