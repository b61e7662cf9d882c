//! Reads a grid: a row of marks for each row of the board.

use super::cells::{self, Cell};
use super::figures::{Figure, Figures};
use super::record::{Gap, Kind, Record};
use super::structure::Source;
use super::words::{is_counting, quoted};
use super::{Form, fault};
use crate::board::{BoardError, Numbering, Placement, Square};

/// The largest board that is read or drawn as a grid.
pub const MAX_GRID_N: u32 = 1000;

const UNCOUNTED: &str = "the row has a label, but the labels do not count every row from 0 or 1";

/// Whether `record` can be a row of the grid that the record before it belongs to.
pub(super) fn goes_on(record: &Record) -> bool {
    record.gap != Gap::Break && !record.cells.is_empty()
}

/// Rows of 0 and 1 are numbers too, so it takes two of them to start a grid.
pub(super) fn starts(first: &Record, next: &Record) -> bool {
    let is_pair = first.values.len() == 2 && !cells::has_blank_squares(&first.cells);
    first.kind == Kind::Marks
        || !is_pair && first.cells.len() > 2 && goes_on(next) && next.cells.len() > 2
}

/// Whether `record` is a line of dots that is too long to be a row beside `neighbour`.
pub(super) fn is_dotted_rule(record: &Record, neighbour: &Record) -> bool {
    let is_dots = |word: &str| ['.', '_', '·'].iter().any(|&dot| word.chars().all(|c| c == dot));
    let (width, is_parted) =
        (record.cells.len(), neighbour.gap == Gap::Break && neighbour.line > record.line);
    let is_too_long = is_parted || width > neighbour.cells.len() + 1;
    let has_fellow = record.above.iter().chain(&record.below).any(|cells| cells.len() == width);
    let is_dotted = record.word.as_deref().is_some_and(is_dots) && width <= MAX_GRID_N as usize;
    is_dotted && is_too_long && !has_fellow
}

/// How many cells of each row are labels: none, the first, or the first and the last.
fn label_count(rows: &[Record]) -> usize {
    let (start, width) = (&rows[..rows.len().min(3)], rows[0].cells.len());
    let has_label = |row: &Record| matches!(row.cells.first(), Some(Cell::Label(_)));
    // A board of one or two rows has only the labels 0 and 1, which look like marks.
    let has_one_digit =
        |row: &Record| row.cells.iter().rposition(|cell| cell.as_label().is_some()) == Some(0);
    let is_labelled =
        start.iter().any(has_label) || (2..=3).contains(&width) && start.iter().all(has_one_digit);
    let is_twice = width > 3 && start.iter().all(|row| row.cells.first() == row.cells.last());
    usize::from(is_labelled) * (1 + usize::from(is_twice))
}

impl Figures<'_> {
    /// Reads the grid that starts with `first`, and the labels under it.
    pub(super) fn grid(
        &mut self,
        first: Record,
        header: Option<&[u32]>,
    ) -> Result<Figure, BoardError> {
        let (line, source) = (first.line, &mut self.source);
        let rows = gather(first, source)?;
        let (width, labels, last) =
            (rows[0].cells.len(), label_count(&rows), &rows[rows.len() - 1]);
        let n = width.saturating_sub(labels);
        if n > MAX_GRID_N as usize {
            let cause = format!("the grid is too wide: the largest has {MAX_GRID_N} columns");
            return Err(fault(line, cause));
        }
        if let Some(row) = rows.iter().find(|row| row.cells.len() != width) {
            let found = row.cells.len().saturating_sub(labels);
            let cause = format!("the row has {found} cells, but line {line} has {n}");
            return Err(fault(row.line, cause));
        }
        // Doubtful lines are rows only if that makes the grid square.
        let readings = [(false, false), (true, false), (true, true)];
        let square =
            readings.iter().map(|&with| lines(&rows, width, with)).find(|it| it.len() == n);
        let mut all = square.ok_or_else(|| too_short(&rows, n, source))?;
        source.queue.passed_over = source.queue.passed_over.saturating_sub(n - rows.len());

        let [next, _] = source.ahead();
        let is_row = next.cells.len() >= n.min(3) && !is_counting(&next.values);
        if is_row && next.gap == Gap::None && !is_dotted_rule(next, last) {
            return Err(fault(next.line, format!("the grid has more rows than its {n} columns")));
        }
        self.take_footer(n, last, labels > 0 || header.is_some())?;
        let numbering = match header {
            _ if labels > 0 => sort_by_labels(&mut all)?,
            Some([1, ..]) => Numbering::OneBased,
            _ => self.numbering,
        };
        all.iter_mut().for_each(|(_, cells)| *cells = &cells[labels.min(1)..][..n]);
        let [queens, blocked] = squares(&all)?;
        let placement = Placement::new(n as u32, queens, numbering)?;
        Ok(Figure { line, form: Form::Grid, placement, blocked })
    }
}

/// Takes rows until they are as many as the first has squares, or until they end.
fn gather(first: Record, source: &mut Source) -> Result<Vec<Record>, BoardError> {
    let has_blanks = cells::has_blank_squares(&first.cells);
    let without_padding = |mut row: Record| {
        let all = row.above.iter_mut().chain(&mut row.below).chain([&mut row.cells]);
        all.for_each(|cells| cells.retain(|&cell| has_blanks || cell != Cell::Blank));
        row
    };
    let mut rows = vec![without_padding(first)];
    let width = rows[0].cells.len();
    let fitting = |lines: &[Vec<Cell>]| lines.iter().filter(|cells| cells.len() == width).count();
    let (mut doubtful, mut is_double_spaced) = (fitting(&rows[0].above), true);
    while rows.len() + label_count(&rows) < width && width <= MAX_GRID_N as usize + 2 {
        let next = source.peek()?;
        doubtful += fitting(&rows[rows.len() - 1].below);
        is_double_spaced &= next.gap == Gap::Blank;
        let is_apart = next.gap == Gap::Blank && !is_double_spaced;
        if !goes_on(next) || is_apart && rows.len() + doubtful >= width {
            break;
        }
        rows.extend(source.take()?.map(without_padding));
    }
    Ok(rows)
}

/// The queens and the blocked squares of `rows`, each of which has its line number.
fn squares(rows: &[(usize, &[Cell])]) -> Result<[Vec<Square>; 2], BoardError> {
    let (mut queens, mut blocked, mut queen_mark) = (Vec::new(), Vec::new(), None);
    for (row, &(line, cells)) in (0..).zip(rows) {
        for (column, &cell) in (0..).zip(cells) {
            match cell {
                Cell::Label(_) => return Err(fault(line, UNCOUNTED)),
                Cell::Mark(mark) if cell.is_queen() => {
                    let other = *queen_mark.get_or_insert(mark);
                    // Beside another mark for a queen, these two may be dark squares.
                    if other != mark && [other, mark].iter().any(|&it| "■1".contains(it)) {
                        let cause = format!("both {other} and {mark} can mean a queen: use one");
                        return Err(fault(line, cause));
                    }
                    queens.push(Square::new(row, column));
                }
                _ if cell.is_blocked() => blocked.push(Square::new(row, column)),
                _ => {}
            }
        }
    }
    Ok([queens, blocked])
}

/// The rows with their line numbers, and with the doubtful lines between them or around them too.
fn lines(rows: &[Record], width: usize, (between, around): (bool, bool)) -> Vec<(usize, &[Cell])> {
    let mut all = Vec::new();
    for (place, row) in rows.iter().enumerate() {
        let above = row.above.iter().filter(|_| around && place == 0);
        let is_last = place + 1 == rows.len();
        let below = row.below.iter().filter(|_| if is_last { around } else { between });
        let lines = above.chain([&row.cells]).chain(below).filter(|cells| cells.len() == width);
        all.extend(lines.map(|cells| (row.line, &cells[..])));
    }
    all
}

/// Puts the rows in the order of their labels, and says how the labels count.
fn sort_by_labels(rows: &mut [(usize, &[Cell])]) -> Result<Numbering, BoardError> {
    let label = |row: &(usize, &[Cell])| row.1[0].as_label().unwrap_or(MAX_GRID_N + 1);
    let (line, runs_upward) = (rows[0].0, label(&rows[0]) > label(&rows[rows.len() - 1]));
    if runs_upward {
        rows.reverse();
    }
    let labels: Vec<u32> = rows.iter().map(label).collect();
    let ends_agree = |&(_, cells): &(usize, &[Cell])| {
        cells.len() == rows.len() + 1 || cells.first() == cells.last()
    };
    match (labels[0], runs_upward) {
        _ if !is_counting(&labels) || !rows.iter().all(ends_agree) => Err(fault(line, UNCOUNTED)),
        (0, _) => Ok(Numbering::ZeroBased),
        (_, false) => Ok(Numbering::OneBased),
        (_, true) => Ok(Numbering::Chess),
    }
}

fn too_short(rows: &[Record], n: usize, source: &Source) -> BoardError {
    let (line, has_blanks, rows) = (rows[0].line, rows[0].cells.contains(&Cell::Blank), rows.len());
    let hint = match (source.queue.prose.title_line, &source.queue.prose.title) {
        (title, text) if title > line => format!("; line {title}, {}, is no row", quoted(text)),
        _ if has_blanks => "; blank cells hide its edges, so write . in them".into(),
        _ => String::new(),
    };
    let plural = if rows == 1 { "" } else { "s" };
    fault(line, format!("the grid has {rows} row{plural} of {n} cells, but must be square{hint}"))
}
