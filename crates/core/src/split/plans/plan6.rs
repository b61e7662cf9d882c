//! Plan 6 of the colour split, for the solutions that a half turn leaves unchanged on a board of
//! even size. It counts them on the [folded](crate::split::fold) board.
//!
//! Most rows are *free*, and a few are *fixed*. A unit has one set of fixed rows, and every set of
//! free rows of one size, so that its stars are nearly full. Transposing a term swaps its rows with
//! its columns, so its columns on the fixed lines need not outrank its fixed rows.

use std::cmp::Ordering;

use super::bound::can_share_a_colour;
use crate::split::job::{Job, RowRun, RowWeights, SplitPlan};
use crate::split::layout::{Layout, PerColour};
use crate::split::seam::Seams;
use crate::split::sets::{Lines, Set};
use crate::{Units, binomial};

pub struct Plan6 {
    /// The fixed rows take the place of the even rows, and the free rows that of the odd ones.
    layout: Layout,
    /// For each unit, how many queens black has, and its fixed rows.
    units: Vec<(usize, Set)>,
}

impl Plan6 {
    pub fn serves(n: usize) -> bool {
        n.is_multiple_of(2) && n >= 8
    }

    pub fn new(n: usize) -> Self {
        assert!(Self::serves(n));
        let (lines, line_of) = (n / 2, |row: usize| row.min(n - 1 - row));
        // The pair counter needs rows of one parity, so the even row of a line stands for it. Its
        // diagonals must have bits in the masks, and on large boards those of the last rows do not.
        let mut free: Vec<usize> = (0..lines.min(33 - lines)).map(|i| 2 * i).collect();
        // Outer rows rule out the least, so they are the best ones to leave to the pair counter.
        free.sort_by_key(|&row| line_of(row));
        free.truncate(free_rows(n));
        let fixed = (0..lines).filter(|&line| free.iter().all(|&row| line_of(row) != line));
        let (fixed, free) = (Lines::of(fixed, n), Lines::of(free.into_iter(), n));

        let mut units = Vec::new();
        for queens in (lines.div_ceil(2)..=lines).filter(|&it| can_share_a_colour(n, 2 * it)) {
            let fits = |rows: &Set| (rows.len()..=rows.len() + free.count()).contains(&queens);
            // Swapping the colours changes no term.
            let is_kept = |rows: &Set| 2 * queens > lines || rows.has(fixed.count() - 1);
            let kept = fixed.all().and_all_below().filter(fits).filter(is_kept);
            units.extend(kept.map(|rows| (queens, rows)));
        }
        Self { layout: Layout { even_rows: fixed, odd_rows: free, ..Layout::folded(n) }, units }
    }

    /// The weight that transposing gives to the terms with these fixed rows and these columns.
    fn weight(&self, rows: Set, columns: Set) -> u32 {
        let Layout { even_rows: fixed, table_columns, .. } = &self.layout;
        let is_taken = |&bit: &usize| columns.has(fixed.line(bit));
        let mut image: Set = fixed.all().members().filter(is_taken).collect();
        if 2 * columns.len() == table_columns.count() {
            image = image.max(fixed.all() ^ image);
        }
        match image.cmp(&rows) {
            Ordering::Less => 2,
            Ordering::Equal => 1,
            Ordering::Greater => 0,
        }
    }
}

/// A worker holds a table for each set of free rows, so large boards have fewer of those rows.
fn free_rows(n: usize) -> usize {
    match n {
        ..=32 => n / 2 - 3,
        34 => 13,
        36 => 12,
        38..=42 => 11,
        _ => 10,
    }
}

impl SplitPlan for Plan6 {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn job(&self, unit: u64) -> Job {
        let Layout { even_rows: fixed, odd_rows: free, table_columns, .. } = &self.layout;
        let (queens, rows) = self.units[unit as usize];
        let sets = PerColour {
            black: free.sets_of_size(queens - rows.len()),
            white: vec![fixed.all() ^ rows],
        };
        let columns = table_columns.sets_of_size(queens).into_iter();
        Job {
            ce: Set::EMPTY,
            units: unit..unit + 1,
            runs: sets.map(|sets| vec![RowRun::Sets(sets)]),
            columns: columns.map(|co| (co, self.weight(rows, co))).filter(|it| it.1 > 0).collect(),
            row_weights: RowWeights { untied: 2, ties: PerColour { black: vec![], white: vec![] } },
            seams: Seams::NONE,
        }
    }
}

impl Units for Plan6 {
    fn units(&self) -> u64 {
        self.units.len() as u64
    }

    /// Work is measured in sets of free rows.
    fn work(&self, unit: u64) -> f64 {
        let ((queens, rows), free) = (self.units[unit as usize], self.layout.odd_rows.count());
        binomial(free as u32, (queens - rows.len()) as u32) as f64
    }

    fn total_work(&self) -> f64 {
        (0..self.units()).map(|unit| self.work(unit)).sum()
    }
}
