//! The formats in which solutions are written.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use queencount::{MAX_GRID_N, Solution};

use crate::cli::failure::Failure;
use crate::cli::output::Output;
use crate::cli::output::sheet;

#[derive(Args)]
pub(crate) struct FormatOptions {
    /// How to write a solution [default: vector]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Draw boards with Q and . in place of Unicode; selects the board format
    #[arg(long)]
    ascii: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The queen's column in each row: 1 3 0 2
    Vector,
    /// A numbered board with labels
    Board,
    /// Rows of 0 and 1
    Matrix,
    /// Pairs of row and column
    Coords,
    /// One sheet of boards, for a browser
    Svg,
    #[value(skip)]
    Json,
}

/// A solution, with the size of its class if it stands for one.
pub(crate) struct Entry {
    pub(crate) solution: Solution,
    pub(crate) class_size: Option<u32>,
}

impl FormatOptions {
    /// A printer for solutions of size `n`, whose rows and columns count from `base`.
    pub(crate) fn printer(&self, n: u32, base: u32, output: Output) -> Result<Printer, Failure> {
        let format = match (self.format.or(self.ascii.then_some(Format::Board)), output.json) {
            (None | Some(Format::Vector), true) => Format::Json,
            (Some(_), true) => {
                return Err(Failure::Input(
                    "--json writes vectors: drop --format or --ascii".into(),
                ));
            }
            (format, false) => format.unwrap_or(Format::Vector),
        };
        if matches!(format, Format::Board | Format::Matrix | Format::Svg) && n > MAX_GRID_N {
            return Err(Failure::Input(format!(
                "size {n} is too large to draw: the largest is {MAX_GRID_N}; \
                 use --format vector or coords"
            )));
        }
        Ok(Printer { format, ascii: self.ascii, base, written: 0, sheet: Vec::new() })
    }
}

pub(crate) struct Printer {
    format: Format,
    ascii: bool,
    base: u32,
    written: u64,
    /// A sheet starts with its height, so its boards wait for the end.
    sheet: Vec<Entry>,
}

impl Printer {
    pub(crate) fn written(&self) -> u64 {
        self.written
    }

    pub(crate) fn write(&mut self, entry: Entry, out: &mut impl Write) -> Result<(), Failure> {
        self.written += 1;
        let columns = entry.solution.columns();
        if matches!(self.format, Format::Board | Format::Matrix) && self.written > 1 {
            writeln!(out)?;
        }
        match self.format {
            Format::Vector => self.numbers(columns, b" ", out)?,
            Format::Coords => self.coords(columns, out)?,
            Format::Board => return Ok(self.board(&entry, out)?),
            Format::Matrix => return Ok(matrix(&entry, out)?),
            Format::Json => return Ok(self.json(&entry, out)?),
            Format::Svg if self.sheet.len() == sheet::MOST_BOARDS => {
                let most = sheet::MOST_BOARDS;
                return Err(Failure::Input(format!("a sheet holds {most} boards: use --limit")));
            }
            Format::Svg => {
                self.sheet.push(entry);
                return Ok(());
            }
        }
        if let Some(size) = entry.class_size {
            write!(out, " # class of {size}")?;
        }
        Ok(out.write_all(b"\n")?)
    }

    pub(crate) fn finish(&self, n: u32, out: &mut impl Write) -> io::Result<()> {
        if self.format == Format::Svg {
            sheet::draw(n, &self.sheet, self.base, out)?;
        }
        out.flush()
    }

    fn number(&self, value: u32, out: &mut impl Write) -> io::Result<()> {
        out.write_all(itoa::Buffer::new().format(value + self.base).as_bytes())
    }

    fn numbers(&self, columns: &[u32], between: &[u8; 1], out: &mut impl Write) -> io::Result<()> {
        for (row, &column) in columns.iter().enumerate() {
            if row > 0 {
                out.write_all(between)?;
            }
            self.number(column, out)?;
        }
        Ok(())
    }

    /// The outer brackets tell one pair from a vector of two.
    fn coords(&self, columns: &[u32], out: &mut impl Write) -> io::Result<()> {
        out.write_all(b"[")?;
        for (row, &column) in (0..).zip(columns) {
            out.write_all(if row == 0 { b"(" } else { b", (" })?;
            self.numbers(&[row, column], b",", out)?;
            out.write_all(b")")?;
        }
        out.write_all(b"]")
    }

    // Not by serde_json's `Value`, which takes 32 bytes or more for each of millions of queens.
    fn json(&self, entry: &Entry, out: &mut impl Write) -> io::Result<()> {
        let columns = entry.solution.columns();
        write!(out, "{{\"n\":{},\"solution\":[", columns.len())?;
        self.numbers(columns, b",", out)?;
        match entry.class_size {
            Some(size) => writeln!(out, "],\"class_size\":{size}}}"),
            None => writeln!(out, "]}}"),
        }
    }

    fn board(&self, entry: &Entry, out: &mut impl Write) -> io::Result<()> {
        let columns = entry.solution.columns();
        let labels = self.base..self.base + columns.len() as u32;
        let width = labels.end.saturating_sub(1).to_string().len();
        let (queen, empty) = if self.ascii { ('Q', '.') } else { ('♛', '·') };
        writeln!(out, "{}", entry.caption(self.written))?;
        write!(out, "{:width$}", "")?;
        labels.clone().try_for_each(|label| write!(out, " {label:width$}"))?;
        for (label, &queen_column) in labels.clone().zip(columns) {
            write!(out, "\n{label:width$}")?;
            for column in 0..columns.len() as u32 {
                write!(out, " {:>width$}", if column == queen_column { queen } else { empty })?;
            }
        }
        writeln!(out)
    }
}

impl Entry {
    pub(crate) fn caption(&self, number: u64) -> String {
        match self.class_size {
            Some(size) => format!("Solution {number}, class of {size}"),
            None => format!("Solution {number}"),
        }
    }
}

fn matrix(entry: &Entry, out: &mut impl Write) -> io::Result<()> {
    if let Some(size) = entry.class_size {
        writeln!(out, "# class of {size}")?;
    }
    let columns = entry.solution.columns();
    for &column in columns {
        let mut row = b"0 ".repeat(columns.len());
        row[2 * column as usize] = b'1';
        row[2 * columns.len() - 1] = b'\n';
        out.write_all(&row)?;
    }
    Ok(())
}
