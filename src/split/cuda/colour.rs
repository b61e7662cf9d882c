//! What the kernels need of one colour throughout a job: its column sets, and their links.

use std::sync::Arc;

use cudarc::driver::{CudaStream, DriverError};

use super::buffer::Buffer;
use super::launch::{self, Finish, NO_COLUMN, Parent, Step};
use crate::split::routes::Routes;
use crate::split::sets::{Lines, Set, members, pairs_in, size};
use crate::split::star::{STAR_SETS, Star};

pub(super) struct Colour<'a> {
    /// The rows that meet the odd columns in this colour.
    star_rows: &'a Lines,
    /// On the odd columns.
    pub(super) queens: usize,
    /// The number of columns that are open for the last two queens.
    pub(super) open: usize,
    /// One for each shared row of a star; the last is the one to finish. They lack what changes
    /// from pass to pass.
    pub(super) steps: Vec<Step>,
    parents: Buffer<Parent>,
    open_columns: Buffer<u64>,
    targets: Buffer<u32>,
}

impl<'a> Colour<'a> {
    pub(super) fn new(stream: &Arc<CudaStream>, star_rows: &'a Lines) -> Self {
        Self {
            star_rows,
            queens: 0,
            open: 0,
            steps: Vec::new(),
            parents: Buffer::on(stream),
            open_columns: Buffer::on(stream),
            targets: Buffer::on(stream),
        }
    }

    /// From now on a table has a cell for each of `wanted`, in their order.
    pub(super) fn lead_to(&mut self, wanted: &[Set], odd: &Lines) -> Result<(), DriverError> {
        let routes = Routes::leading_to(wanted, odd);
        self.queens = size(wanted[0]);
        self.open = odd.count() + 2 - self.queens;
        self.upload_steps(&routes, odd)?;

        let (mut open_columns, mut targets) = (Vec::new(), Vec::new());
        for &set in routes.last_sets() {
            let columns = members(odd.all() ^ set).map(|bit| odd.line(bit) as u64 / 2);
            open_columns.push(columns.zip(0..).map(|(column, place)| column << (4 * place)).sum());
            targets.extend(pairs_in(odd.all() ^ set).map(|pair| {
                // PerColour as far apart as the columns attack each other; a gap of 0 is no set.
                let gaps = 0xfffe ^ 1 << odd.gap(pair);
                routes.number_of(set | pair).map_or(0, |cell| (cell as u32) << 16 | gaps)
            }));
            targets.resize(targets.len().next_multiple_of(2), 0);
        }
        self.open_columns.upload(&open_columns)?;
        self.targets.upload(&targets)
    }

    fn upload_steps(&mut self, routes: &Routes, odd: &Lines) -> Result<(), DriverError> {
        let [first_sum, first_difference] =
            odd.diagonals(self.star_rows.parity(), 1).map(|diagonal| diagonal as u32);
        let only_seeds = Step {
            sets: 1,
            parent_sets: 1,
            parents_per_set: 1,
            first_sum,
            first_difference,
            ..Step::default()
        };
        let mut parents = vec![Parent { number: 0, column: NO_COLUMN }];
        let mut steps = Vec::new();
        for (depth, level) in (0..).zip(routes.levels()) {
            let (sets, parent_sets) = (level.parents().len() / level.size(), level.parent_sets());
            let [sets, parent_sets, parents_per_set] =
                [sets, parent_sets, level.size()].map(|number| number as u32);
            steps.push((
                parents.len(),
                Step { depth, sets, parent_sets, parents_per_set, ..only_seeds },
            ));
            parents.extend(level.parents().iter().map(|parent| Parent {
                number: parent.number,
                column: odd.line(parent.column.into()) as u16 / 2,
            }));
        }
        if steps.is_empty() {
            steps.push((0, only_seeds));
        }
        self.parents.upload(&parents)?;
        let placed = |(first, step)| Step { parents: self.parents.address_of(first), ..step };
        self.steps = steps.into_iter().map(placed).collect();
        Ok(())
    }

    pub(super) fn finish_into(&self, cells: u64) -> Finish {
        let (open_columns, targets) = (self.open_columns.address(), self.targets.address());
        Finish { open_columns, targets, cells, stage_room: 0 }
    }

    pub(super) fn describe(&self, star: &Star) -> launch::Star {
        let mut described = launch::Star::default();
        for (row, &bit) in described.path.iter_mut().zip(&star.path) {
            *row = self.star_rows.line(bit) as u8 / 2;
        }
        for (place, set) in (0..STAR_SETS).zip(&star.sets) {
            let rows = self.star_rows.both(set ^ star.shared).map(|row| row as u8 / 2);
            [described.last_rows[0][place], described.last_rows[1][place]] = rows;
        }
        described
    }
}
