//! Adds up the weight of the tours whose solution has a queen on each square.

use queencount_core::sampling::{SampledBoard, Tour};

pub(super) struct Shares {
    is_symmetric: bool,
    /// The logarithm of the first weight. All are divided by that one, so that floats hold them.
    log_unit: Option<f64>,
    total: f64,
    rows: Vec<Vec<f64>>,
}

impl Shares {
    pub(super) fn new(board: &SampledBoard) -> Self {
        let n = board.size() as usize;
        let rows = vec![vec![0.0; n]; n];
        Self { is_symmetric: board.is_plain(), log_unit: None, total: 0.0, rows }
    }

    pub(super) fn add(&mut self, tour: &Tour) {
        let Some(solution) = &tour.solution else { return };
        let weight = (tour.log_weight - *self.log_unit.get_or_insert(tour.log_weight)).exp();
        self.total += weight;
        for (row, &column) in self.rows.iter_mut().zip(solution.columns()) {
            row[column as usize] += weight;
        }
    }

    /// A plain board looks the same when turned or mirrored, so eight squares share their samples.
    pub(super) fn into_rows(self) -> Vec<Vec<f64>> {
        let (rows, n) = (&self.rows, self.rows.len());
        let mirrored = |r: usize, c: usize| {
            rows[r][c] + rows[r][n - 1 - c] + rows[n - 1 - r][c] + rows[n - 1 - r][n - 1 - c]
        };
        let weight = |row: usize, column: usize| match self.is_symmetric {
            true => (mirrored(row, column) + mirrored(column, row)) / 8.0,
            false => rows[row][column],
        };
        let total = self.total.max(f64::MIN_POSITIVE);
        (0..n).map(|row| (0..n).map(|column| weight(row, column) / total).collect()).collect()
    }
}
