//! Puts rows together into a grid.

use super::cells::{self, Cell};
use super::fault;
use super::records::{Record, Records};
use crate::board::{BoardError, Numbering, Square};

/// The largest board that is read as a grid.
pub const MAX_GRID_N: u32 = 1000;

pub(super) struct Grid {
    pub(super) n: u32,
    pub(super) queens: Vec<Square>,
    pub(super) blocked: Vec<Square>,
    pub(super) numbering: Numbering,
}

#[derive(Clone)]
struct Row {
    line: usize,
    cells: Vec<Cell>,
    /// False for a row of blank cells, which is no record.
    is_record: bool,
}

impl Row {
    fn has_label(&self) -> bool {
        self.cells.iter().any(|cell| matches!(cell, Cell::Label(_)))
    }
}

/// Whether `record` can be a row of a grid that is larger than one square.
pub(super) fn is_row(record: &Record) -> bool {
    record.could_be_row() && cells::split(record.text).is_some_and(|cells| cells.len() > 2)
}

/// Whether `numbers` count up from 0 or 1, as the labels of columns do.
pub(super) fn is_counting(numbers: &[u32]) -> bool {
    matches!(numbers, [0 | 1, ..]) && numbers.windows(2).all(|pair| pair[0] + 1 == pair[1])
}

/// Reads the grid that starts with `first`, and the labels under it.
pub(super) fn read(
    first: Record,
    records: &mut Records,
    numbering: Numbering,
) -> Result<Grid, BoardError> {
    let mut rows = gather(&first, records)?;
    let numbering = strip_labels(&mut rows).unwrap_or(numbering);
    if let Some(row) = rows.iter().find(|row| row.has_label()) {
        let cause = "the row has a label, but the labels do not count every row from 0 or 1";
        return Err(fault(row.line, cause));
    }
    let n = rows[0].cells.len();
    if n > MAX_GRID_N as usize {
        return Err(fault(first.line, too_wide()));
    }
    if let Some(row) = rows.iter().find(|row| row.cells.len() != n) {
        let (width, other) = (row.cells.len(), rows[0].line);
        return Err(fault(
            row.line,
            format!("the row has {width} cells, but line {other} has {n}"),
        ));
    }
    for _ in rows.iter().filter(|row| row.is_record).skip(1) {
        records.next()?;
    }
    if rows.len() < n {
        return Err(too_short(&first, rows.len(), n, records));
    }
    if let Some(next) = records.peek(0)?.filter(|next| !next.follows_title) {
        if is_counting(next.numbers()) && next.numbers().len() == n {
            records.next()?;
        } else if !next.follows_blank && is_row(next) {
            return Err(fault(next.line, format!("the grid has more rows than its {n} columns")));
        }
    }
    squares(&rows, numbering)
}

/// The rows that follow, as many as the first has cells or fewer. They stay in `records`.
fn gather(first: &Record, records: &mut Records) -> Result<Vec<Row>, BoardError> {
    let blanks_count = first.has_blank_squares();
    let as_row = |record: &Record| {
        let mut cells = cells::split(record.text).filter(|_| record.could_be_row())?;
        cells.retain(|&cell| blanks_count || cell != Cell::Blank);
        Some(Row { line: record.line, cells, is_record: true })
    };
    let mut rows = Vec::from_iter(as_row(first));
    let width = rows.first().map_or(0, |row| row.cells.len());
    if !(1..=MAX_GRID_N as usize + 2).contains(&width) {
        return Err(fault(first.line, too_wide()));
    }
    let blank_rows = |count: usize| {
        let row = Row { line: first.line, cells: vec![Cell::Blank; width], is_record: false };
        std::iter::repeat_n(row, if blanks_count { count.min(width) } else { 0 })
    };
    let mut below = 0;
    for ahead in 0..width - 1 {
        below = records.blank_rows_after(ahead)?;
        let next = records.peek(ahead)?.filter(|next| !next.follows_title);
        let Some(row) = next.and_then(as_row) else { break };
        if rows.len() + blank_rows(below).len() >= width {
            break;
        }
        rows.extend(blank_rows(std::mem::take(&mut below)).chain([row]));
    }
    // Blank rows at the edges are the board's only if that makes it square.
    if first.blank_rows_before + rows.len() + below == width {
        rows = blank_rows(first.blank_rows_before).chain(rows).chain(blank_rows(below)).collect();
    }
    Ok(rows)
}

/// If the rows are labelled: drops the labels and any rows past them, puts the rows in the order
/// of their labels, and says how these count.
fn strip_labels(rows: &mut Vec<Row>) -> Option<Numbering> {
    let width = rows[0].cells.len();
    // The labels 0 and 1 alone are taken for marks, if the grid is square so or is all digits.
    let is_digits = |row: &Row| row.cells.iter().all(|cell| cell.as_label().is_some());
    if !rows.iter().any(Row::has_label) && (rows.len() == width || rows.iter().all(is_digits)) {
        return None;
    }
    let has_both_sides = width > 3 && rows.iter().all(|row| row.cells.first() == row.cells.last());
    let n = width - 1 - usize::from(has_both_sides);
    let labels = rows.iter().take(n).map(|row| row.cells.first()?.as_label());
    let mut labels: Vec<u32> = labels.collect::<Option<_>>()?;
    let runs_upward = labels.first() > labels.last();
    if runs_upward {
        labels.reverse();
    }
    if !is_counting(&labels) {
        return None;
    }
    rows.truncate(n);
    for row in rows.iter_mut() {
        row.cells.remove(0);
        row.cells.truncate(row.cells.len().saturating_sub(has_both_sides.into()));
    }
    if runs_upward {
        rows.reverse();
    }
    Some(match (labels[0], runs_upward) {
        (0, _) => Numbering::ZeroBased,
        (_, false) => Numbering::OneBased,
        (_, true) => Numbering::Chess,
    })
}

fn squares(rows: &[Row], numbering: Numbering) -> Result<Grid, BoardError> {
    let mut grid = Grid { n: rows.len() as u32, queens: vec![], blocked: vec![], numbering };
    let mut queen_mark = None;
    for (row, Row { line, cells, .. }) in (0..).zip(rows) {
        for (column, &cell) in (0..).zip(cells) {
            match cell {
                Cell::Mark(mark) if cell.is_queen() => {
                    let other = *queen_mark.get_or_insert(mark);
                    if other != mark && [other, mark].iter().any(|mark| "■1".contains(*mark)) {
                        let cause = format!("both {other} and {mark} can mean a queen: use one");
                        return Err(fault(*line, cause));
                    }
                    grid.queens.push(Square::new(row, column));
                }
                _ if cell.is_blocked() => grid.blocked.push(Square::new(row, column)),
                _ => {}
            }
        }
    }
    Ok(grid)
}

pub(super) fn too_wide() -> String {
    format!("the grid is too wide: the largest has {MAX_GRID_N} columns")
}

fn too_short(first: &Record, rows: usize, columns: usize, records: &Records) -> BoardError {
    let plural = if rows == 1 { "" } else { "s" };
    let hint = match records.last_title() {
        Some((line, text)) if line > first.line => format!("; line {line}, {text}, is no row"),
        _ if first.has_blank_squares() => "; blank cells hide its edges, so write . in them".into(),
        _ => String::new(),
    };
    let shape = format!("the grid has {rows} row{plural} of {columns} cells, but must be square");
    fault(first.line, shape + &hint)
}
