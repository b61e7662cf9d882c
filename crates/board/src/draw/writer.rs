//! Writes a series of solutions in one of the formats of `queencount list`.

use std::fmt;
use std::io::{self, Write};
use std::str::FromStr;

use super::diagram::{self, ASCII, UNICODE};
use super::sheet::{self, MAX_SHEET_BOARDS, Picture};
use super::to_text;
use crate::{Board, Error, MAX_GRID_N, Numbering, Solution, Square};
use queencount_simd::names::{self, UnknownName};

/// The ways to write a solution. [`Placement::read_all`](crate::Placement::read_all) reads all of
/// them back. Each displays and parses as its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The queen's column in each row: `1 3 0 2`.
    #[default]
    Vector,
    /// Pairs of row and column: `[(0,1), (1,3), (2,0), (3,2)]`.
    Coords,
    /// Rows of `0` and `1`. Blocked squares are `0` too, so that programs can load the rows.
    Matrix,
    /// A numbered board with labels, drawn with `♛`, `·` and `×` for a blocked square.
    Board,
    /// The same board, drawn with `Q`, `.` and `x`.
    Ascii,
    /// One SVG sheet of up to [`MAX_SHEET_BOARDS`] boards.
    Svg,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vector => "vector",
            Self::Coords => "coords",
            Self::Matrix => "matrix",
            Self::Board => "board",
            Self::Ascii => "ascii",
            Self::Svg => "svg",
        })
    }
}

impl FromStr for Format {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let all = [Self::Vector, Self::Coords, Self::Matrix, Self::Board, Self::Ascii, Self::Svg];
        names::parse("format", text, &all)
    }
}

/// Writes solutions of one size, one after another, as `queencount list` does.
///
/// ```
/// use queencount_board::{Board, Format, Numbering, SolutionWriter};
///
/// let mut writer = SolutionWriter::new(4, Format::Vector, Numbering::OneBased)?;
/// let mut out = Vec::new();
/// for solution in Board::new(4)?.solutions() {
///     writer.write(&solution, None, &mut out)?;
/// }
/// writer.finish(&mut out)?;
/// assert_eq!(out, b"2 4 1 3\n3 1 4 2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SolutionWriter {
    n: u32,
    format: Format,
    /// The number of the first row and column.
    base: u32,
    /// In reading order.
    blocked: Vec<Square>,
    written: u64,
    /// A sheet starts with its height, so its boards are kept until the end.
    sheet: Vec<Picture>,
}

impl SolutionWriter {
    /// A writer for solutions of size `n`. [`Numbering::Chess`] writes numbers from 1.
    ///
    /// # Errors
    /// [`Error::TooLarge`] if the format draws every square and `n` is above [`MAX_GRID_N`].
    pub fn new(n: u32, format: Format, numbering: Numbering) -> Result<Self, Error> {
        if n > MAX_GRID_N && !matches!(format, Format::Vector | Format::Coords) {
            return Err(Error::TooLarge { n, largest: MAX_GRID_N });
        }
        let base = numbering.first();
        Ok(Self { n, format, base, blocked: Vec::new(), written: 0, sheet: Vec::new() })
    }

    /// A writer for the solutions of `board`, whose drawings show its blocked squares.
    pub fn for_board(board: &Board, format: Format, numbering: Numbering) -> Self {
        let plain = Self::new(board.size(), format, numbering).expect("every board can be drawn");
        Self { blocked: board.blocked().collect(), ..plain }
    }

    /// Writes the next solution. A `class_size` is written beside it, for a solution that stands
    /// for its rotations and reflections.
    ///
    /// # Errors
    /// The errors of `out`, and [`io::ErrorKind::InvalidInput`] if the solution has another size or
    /// the sheet is full.
    pub fn write(
        &mut self,
        solution: &Solution,
        class_size: Option<u32>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let columns = solution.columns();
        let refusal = |cause| Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        if columns.len() != self.n as usize {
            return refusal(format!("the solution has size {}, not {}", columns.len(), self.n));
        }
        if self.sheet.len() == MAX_SHEET_BOARDS {
            return refusal(format!("a sheet holds {MAX_SHEET_BOARDS} boards"));
        }
        self.written += 1;
        match self.format {
            Format::Vector => self.numbers(columns, b" ", out)?,
            Format::Coords => self.coords(columns, out)?,
            Format::Matrix => return self.matrix(columns, class_size, out),
            Format::Board | Format::Ascii => return self.diagram(solution, class_size, out),
            Format::Svg => {
                let picture = Picture::new(self.n, self.base, solution.queens().collect());
                self.sheet.push(Picture { caption: self.caption(class_size), ..picture });
                return Ok(());
            }
        }
        if let Some(size) = class_size {
            write!(out, " # class of {size}")?;
        }
        out.write_all(b"\n")
    }

    /// Ends the series. An SVG sheet is written only now.
    ///
    /// # Errors
    /// The errors of `out`.
    pub fn finish(self, out: &mut impl Write) -> io::Result<()> {
        if self.format != Format::Svg {
            return Ok(());
        }
        let title = format!("Solutions of the {}-queens problem", self.n);
        sheet::draw(&title, &self.blocked, &self.sheet, out)
    }

    fn caption(&self, class_size: Option<u32>) -> String {
        match class_size {
            Some(size) => format!("Solution {}, class of {size}", self.written),
            None => format!("Solution {}", self.written),
        }
    }

    fn numbers(&self, values: &[u32], between: &[u8; 1], out: &mut impl Write) -> io::Result<()> {
        for (place, &value) in values.iter().enumerate() {
            if place > 0 {
                out.write_all(between)?;
            }
            out.write_all(itoa::Buffer::new().format(value + self.base).as_bytes())?;
        }
        Ok(())
    }

    /// Without the outer brackets, a single pair would look like a vector of two.
    fn coords(&self, columns: &[u32], out: &mut impl Write) -> io::Result<()> {
        out.write_all(b"[")?;
        for (row, &column) in (0..).zip(columns) {
            out.write_all(if row == 0 { b"(" } else { b", (" })?;
            self.numbers(&[row, column], b",", out)?;
            out.write_all(b")")?;
        }
        out.write_all(b"]")
    }

    fn matrix(&self, columns: &[u32], class: Option<u32>, out: &mut impl Write) -> io::Result<()> {
        if self.written > 1 {
            writeln!(out)?;
        }
        if let Some(size) = class {
            writeln!(out, "# class of {size}")?;
        }
        for &column in columns {
            let mut row = b"0 ".repeat(columns.len());
            row[2 * column as usize] = b'1';
            row[2 * columns.len() - 1] = b'\n';
            out.write_all(&row)?;
        }
        Ok(())
    }

    fn diagram(&self, one: &Solution, class: Option<u32>, out: &mut impl Write) -> io::Result<()> {
        if self.written > 1 {
            writeln!(out)?;
        }
        writeln!(out, "{}", self.caption(class))?;
        let marks = if self.format == Format::Ascii { ASCII } else { UNICODE };
        diagram::draw(self.n, one.queens(), &self.blocked, &[], marks, self.base, out)
    }
}

impl Solution {
    /// This solution alone in `format`, without a caption.
    ///
    /// ```
    /// use queencount_board::{Format, Numbering, Solution};
    ///
    /// let solution = Solution::construct(4)?.unwrap();
    /// let drawing = solution.draw(Format::Ascii, Numbering::ZeroBased)?;
    /// assert!(drawing.starts_with("  0 1 2 3\n0 . Q . .\n"));
    /// # Ok::<(), queencount_board::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`SolutionWriter::new`].
    pub fn draw(&self, format: Format, numbering: Numbering) -> Result<String, Error> {
        let mut writer = SolutionWriter::new(self.columns().len() as u32, format, numbering)?;
        let (n, base) = (writer.n, writer.base);
        Ok(to_text(|out| match format {
            Format::Board => diagram::draw(n, self.queens(), &[], &[], UNICODE, base, out),
            Format::Ascii => diagram::draw(n, self.queens(), &[], &[], ASCII, base, out),
            Format::Svg => {
                let picture = Picture::new(n, base, self.queens().collect());
                let title = format!("A solution of the {n}-queens problem");
                sheet::draw(&title, &[], &[picture], out)
            }
            Format::Vector | Format::Coords | Format::Matrix => writer.write(self, None, out),
        }))
    }
}
