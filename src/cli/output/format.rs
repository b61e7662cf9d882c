//! The options that choose how `list` and `first` write solutions.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use queencount::{
    Board, Format, MAX_GRID_N, MAX_SHEET_BOARDS, Numbering, Solution, SolutionWriter,
};
use serde::{Serialize, Serializer};

use crate::cli::failure::Failure;
use crate::cli::output::Output;

#[derive(Args)]
pub(crate) struct FormatOptions {
    /// Choose how each solution is written [default: vector]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// Draw each solution as a board, with Q, . and x in place of Unicode characters
    #[arg(long)]
    ascii: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum FormatName {
    /// The queen's column in each row, such as 1 3 0 2
    Vector,
    /// A drawing of the board, with labels for its rows and columns
    Board,
    /// Rows of 0 and 1, where 1 is a queen
    Matrix,
    /// The row and the column of each queen, such as (0,1)
    Coords,
    /// One picture of all the boards, to open in a browser
    Svg,
    /// For 'first' only: the terms of OEIS A141843, one to a line, each after its index
    BFile,
}

/// A solution, with the size of its class if it stands for its rotations and reflections.
pub(crate) struct Entry {
    pub(crate) solution: Solution,
    pub(crate) class_size: Option<u32>,
}

impl FormatOptions {
    pub(crate) fn is(&self, name: FormatName) -> bool {
        self.format == Some(name)
    }

    pub(crate) fn takes_several_lines(&self) -> bool {
        self.format.map_or(self.ascii, |it| matches!(it, FormatName::Board | FormatName::Matrix))
    }

    /// A printer for solutions of size `n`. Its drawings show the blocked squares of `board`.
    pub(crate) fn printer(
        &self,
        n: u32,
        board: Option<&Board>,
        numbering: Numbering,
        output: Output,
    ) -> Result<Printer, Failure> {
        let format = match (self.format, self.ascii) {
            (None, false) | (Some(FormatName::Vector), _) => Format::Vector,
            (None | Some(FormatName::Board), true) => Format::Ascii,
            (Some(FormatName::Board), false) => Format::Board,
            (Some(FormatName::Matrix), _) => Format::Matrix,
            (Some(FormatName::Coords), _) => Format::Coords,
            (Some(FormatName::Svg), _) => Format::Svg,
            (Some(FormatName::BFile), _) => {
                return Err(Failure::Input("only 'first' writes solutions as a b-file".into()));
            }
        };
        if output.json && format != Format::Vector {
            return Err(Failure::Input("--json writes vectors: drop --format or --ascii".into()));
        }
        let writer = match board {
            Some(board) => SolutionWriter::for_board(board, format, numbering),
            None => SolutionWriter::new(n, format, numbering).map_err(|_| {
                Failure::Input(format!(
                    "size {n} is too large to draw: the largest is {MAX_GRID_N}; \
                     use --format vector or coords"
                ))
            })?,
        };
        let writer = (!output.json).then_some(writer);
        let base = u32::from(numbering != Numbering::ZeroBased);
        Ok(Printer { writer, is_sheet: format == Format::Svg, base, written: 0 })
    }
}

pub(crate) struct Printer {
    /// `None` for JSON.
    writer: Option<SolutionWriter>,
    is_sheet: bool,
    base: u32,
    written: u64,
}

#[derive(Serialize)]
struct JsonSolution<'a> {
    n: usize,
    solution: ColumnsFrom<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class_size: Option<u32>,
}

/// Columns that are written as counted from `base`, without a copy of what may be millions.
struct ColumnsFrom<'a> {
    columns: &'a [u32],
    base: u32,
}

impl Serialize for ColumnsFrom<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.columns.iter().map(|column| column + self.base))
    }
}

impl Printer {
    pub(crate) fn write(&mut self, entry: &Entry, out: &mut impl Write) -> Result<(), Failure> {
        if self.is_sheet && self.written == MAX_SHEET_BOARDS as u64 {
            let cause = format!("a sheet holds {MAX_SHEET_BOARDS} boards: use --limit");
            return Err(Failure::Input(cause));
        }
        self.written += 1;
        let &Entry { ref solution, class_size } = entry;
        if let Some(writer) = &mut self.writer {
            return Ok(writer.write(solution, class_size, out)?);
        }
        let columns = solution.columns();
        let solution = ColumnsFrom { columns, base: self.base };
        let object = JsonSolution { n: columns.len(), solution, class_size };
        serde_json::to_writer(&mut *out, &object).map_err(io::Error::from)?;
        Ok(out.write_all(b"\n")?)
    }

    /// Ends the output, and returns the number of solutions in it.
    pub(crate) fn finish(self, out: &mut impl Write) -> io::Result<u64> {
        self.writer.map_or(Ok(()), |writer| writer.finish(out))?;
        out.flush().map(|()| self.written)
    }
}
