//! Reads placements and boards as people and programs write them. docs/boards.md has the forms.

mod cells;
mod draw;
mod grid;
mod numbers;
mod records;
mod svg;

use std::str::FromStr;

use crate::board::{Board, BoardError, MAX_PLACEMENT_N, Numbering, Placement, Square};
use cells::Cell;
pub use draw::{Format, MAX_SHEET_BOARDS, SolutionWriter};
use grid::Grid;
pub use grid::MAX_GRID_N;
use records::{Content, Record, Records};

impl Placement {
    /// Each placement in `text`: vectors, pairs of row and column, chess squares or grids. Numbers
    /// count as `numbering` says, unless the text shows that they count from 1.
    ///
    /// It ends after the first error. A text without a placement gives an error too.
    ///
    /// ```
    /// use queencount::{Numbering, Placement};
    ///
    /// let text = "Two ways\n[1, 3, 0, 2]\n3 1 4 2\n";
    /// for placement in Placement::read_all(text, Numbering::ZeroBased) {
    ///     assert!(placement?.is_solution());
    /// }
    /// # Ok::<(), queencount::BoardError>(())
    /// ```
    pub fn read_all(
        text: &str,
        numbering: Numbering,
    ) -> impl Iterator<Item = Result<Self, BoardError>> {
        let mut drawn = svg::placements(text, numbering);
        let mut reader = Reader { records: Records::new(text), numbering };
        let (mut is_first, mut has_failed) = (true, false);
        std::iter::from_fn(move || {
            if has_failed {
                return None;
            }
            let mut next = match &mut drawn {
                Some(placements) => placements.next(),
                None => reader.placement().transpose(),
            };
            if std::mem::take(&mut is_first) && next.is_none() {
                next = Some(Err(reader.records.lack_of("placement, such as 1 3 0 2")));
            }
            has_failed = matches!(next, Some(Err(_)));
            next
        })
    }
}

/// Reads a text that holds exactly one placement.
impl FromStr for Placement {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let placements = Self::read_all(text, Numbering::ZeroBased).take(2);
        let one = <[Self; 1]>::try_from(placements.collect::<Result<Vec<_>, _>>()?);
        let cause = "there is more than one placement".into();
        one.map(|[only]| only).map_err(|_| BoardError::Unreadable { line: None, cause })
    }
}

/// Reads a grid with `Q` for a queen, `x` for a blocked square and `.` for an open one.
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let mut reader = Reader { records: Records::new(text), numbering: Numbering::ZeroBased };
        let grid = match reader.figure()? {
            Some((_, Figure::Grid(grid))) => grid,
            Some((line, Figure::Queens(_))) => {
                return Err(fault(line, "expected a grid, with rows such as . Q . x"));
            }
            None => return Err(reader.records.lack_of("grid, with rows such as . Q . x")),
        };
        if let Some((line, _)) = reader.figure()? {
            return Err(fault(line, "a second board starts here: give one"));
        }
        let board = grid.blocked.into_iter().try_fold(Self::new(grid.n)?, Self::with_block)?;
        grid.queens.into_iter().try_fold(board, Self::with_queen)
    }
}

fn fault(line: usize, cause: impl Into<String>) -> BoardError {
    BoardError::Unreadable { line: Some(line), cause: cause.into() }
}

enum Figure {
    Grid(Grid),
    Queens(Placement),
}

struct Reader<'a> {
    records: Records<'a>,
    numbering: Numbering,
}

impl<'a> Reader<'a> {
    fn placement(&mut self) -> Result<Option<Placement>, BoardError> {
        match self.figure()? {
            None => Ok(None),
            Some((_, Figure::Queens(placement))) => Ok(Some(placement)),
            Some((line, Figure::Grid(grid))) => {
                if grid.queens.is_empty() && !grid.blocked.is_empty() {
                    let cause = "the grid has no queen: x and # are blocked squares, so write Q";
                    return Err(fault(line, cause));
                }
                Placement::new(grid.n, grid.queens, grid.numbering).map(Some)
            }
        }
    }

    /// The next figure, and the line on which it starts.
    fn figure(&mut self) -> Result<Option<(usize, Figure)>, BoardError> {
        let stated_size = self.size_line()?;
        let Some(mut first) = self.records.next()? else { return Ok(None) };
        let mut numbering = self.numbering;
        if self.is_column_labels(&first)? {
            if first.numbers()[0] == 1 {
                numbering = Numbering::OneBased;
            }
            first = self.records.next()?.expect("a row follows the labels");
        }
        let line = first.line;
        let figure = if self.starts_grid(&first)? {
            Figure::Grid(grid::read(first, &mut self.records, numbering)?)
        } else {
            Figure::Queens(self.queens(first)?)
        };
        let n = match &figure {
            Figure::Grid(grid) => grid.n,
            Figure::Queens(placement) => placement.size(),
        };
        match stated_size {
            Some(stated) if stated != n => {
                Err(fault(line, format!("this has size {n}, but the line before says {stated}")))
            }
            _ => Ok(Some((line, figure))),
        }
    }

    /// Takes a line that holds only the size of what follows, as contest programs write it.
    fn size_line(&mut self) -> Result<Option<u32>, BoardError> {
        let Some(first) = self.records.peek(0)? else { return Ok(None) };
        let &[size @ 2..=u32::MAX] = first.numbers() else { return Ok(None) };
        if digits(first).is_some() || grid::is_row(first) {
            return Ok(None);
        }
        let is_size = self.records.peek(1)?.is_some_and(|next| next.numbers().len() != 1);
        if is_size {
            self.records.next()?;
        }
        Ok(is_size.then_some(size))
    }

    fn is_column_labels(&mut self, record: &Record) -> Result<bool, BoardError> {
        let count = record.numbers().len();
        if !grid::is_counting(record.numbers()) || record.has_blank_squares() {
            return Ok(false);
        }
        let Some(row) = self.records.peek(0)?.filter(|row| !row.follows_title) else {
            return Ok(false);
        };
        Ok(matches!(row.content, Content::Marks)
            || count >= 3 && grid::is_row(row) && self.records.peek(1)?.is_some_and(grid::is_row))
    }

    /// Rows of 0 and 1 are numbers too, so it takes two of them to make a grid.
    fn starts_grid(&mut self, record: &Record) -> Result<bool, BoardError> {
        Ok(matches!(record.content, Content::Marks)
            || grid::is_row(record)
                && (record.numbers().len() != 2 || record.has_blank_squares())
                && self.records.peek(0)?.is_some_and(|row| !row.follows_title && grid::is_row(row)))
    }

    fn queens(&mut self, first: Record<'a>) -> Result<Placement, BoardError> {
        let (line, numbering) = (first.line, self.numbering);
        if let Some(digits) = self.digit_vector(&first)? {
            return numbers::vector(line, &digits, numbering);
        }
        let width = first.numbers().len();
        match first.content {
            Content::Pairs(values) => numbers::pairs(line, &values, numbering),
            Content::Squares(squares) if squares.len() > 1 => chess(squares),
            Content::Squares(_) => chess(self.down_the_page(first, Record::squares, |at| at.row)?),
            Content::Numbers(values) if !(1..=2).contains(&width) => {
                numbers::vector(line, &values, numbering)
            }
            _ => match self.down_the_page(first, Record::numbers, |&value| value)? {
                values if width == 2 && values.len() > 2 => {
                    numbers::pairs(line, &values, numbering)
                }
                values => numbers::vector(line, &values, numbering),
            },
        }
    }

    /// A vector without separators, such as 15863724, unless it heads a column of large numbers.
    fn digit_vector(&mut self, record: &Record) -> Result<Option<Vec<u32>>, BoardError> {
        let Some(values) = digits(record) else { return Ok(None) };
        let fits = |values: &[u32]| values.iter().all(|&value| value as usize <= values.len());
        let is_column = self.records.peek(0)?.is_some_and(|next| {
            next.numbers().len() == 1
                && !(fits(&values) && digits(next).is_some_and(|next| fits(&next)))
        });
        Ok((!is_column).then_some(values))
    }

    /// Joins lines that hold a queen each. A blank line ends them if they could be complete,
    /// unless the text is double-spaced.
    fn down_the_page<T: Copy>(
        &mut self,
        first: Record<'a>,
        items: impl for<'r> Fn(&'r Record<'a>) -> &'r [T],
        place: impl Fn(&T) -> u32,
    ) -> Result<Vec<T>, BoardError> {
        let mut all = items(&first).to_vec();
        let (width, mut furthest) = (all.len(), all.iter().map(&place).fold(0, u32::max));
        let is_double_spaced = self.records.peek(0)?.is_some_and(|next| next.follows_blank);
        for count in 1.. {
            let could_be_complete = count >= 4 && furthest <= count && !is_double_spaced;
            let Some(next) = self.records.peek(0)?.filter(|next| {
                items(next).len() == width
                    && !next.follows_title
                    && !(next.follows_blank && could_be_complete)
            }) else {
                break;
            };
            if count == MAX_PLACEMENT_N {
                return Err(fault(next.line, numbers::too_many_queens()));
            }
            all.extend_from_slice(items(next));
            furthest = items(next).iter().map(&place).fold(furthest, u32::max);
            self.records.next()?;
        }
        Ok(all)
    }
}

/// The digits of a line that is one number, if they are enough for a solution.
fn digits(record: &Record) -> Option<Vec<u32>> {
    let [_] = record.numbers() else { return None };
    let whole_part = record.text.split('.').next()?;
    let digits: Vec<u32> = whole_part.chars().filter_map(|digit| digit.to_digit(10)).collect();
    (digits.len() >= 4).then_some(digits)
}

/// The board is the smallest that has all the squares, and a row for each queen.
fn chess(squares: Vec<Square>) -> Result<Placement, BoardError> {
    let sides = squares.iter().map(|square| square.row.max(square.column) + 1);
    Placement::new(sides.fold(squares.len() as u32, u32::max), squares, Numbering::Chess)
}

impl Record<'_> {
    /// Whether it is a row of a table that leaves its empty squares blank.
    fn has_blank_squares(&self) -> bool {
        cells::split(self.text).is_some_and(|row| {
            row.contains(&Cell::Blank) && !row.iter().skip(1).any(|cell| cell.is_empty_mark())
        })
    }
}
