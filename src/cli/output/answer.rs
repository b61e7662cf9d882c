//! Prints the answer of a finished count, as text, as a picture or as part of a JSON object.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use queencount::{Answer, Board, Numbering, Problem, Question};
use serde::Serialize;

use crate::cli::args::b_file::first_index_of_row;
use crate::cli::failure::Failure;
use crate::cli::output::{Output, Text, result};

/// Counts pass 2^53, where many readers of JSON would round a number.
type Decimal = Text<u128>;

#[derive(Args)]
pub(crate) struct AnswerFormat {
    /// How to show the answer; a count by square is a table by default
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A line of counts for each row of the board, for --by-square
    Table,
    /// A heat map, for --by-square
    Svg,
    /// An index and a term on each line, as in the OEIS; --by-column gives the triangle A059963
    BFile,
}

impl AnswerFormat {
    pub(crate) fn is_svg(&self) -> bool {
        self.format == Some(Format::Svg)
    }

    /// Refuses a format that cannot show the answer to `question`.
    pub(crate) fn check(&self, question: Question, output: Output) -> Result<(), Failure> {
        match self.format {
            Some(Format::Table | Format::Svg) if question != Question::BySquare => {
                Err(Failure::Input("that --format is only for a count --by-square".into()))
            }
            Some(Format::BFile) if matches!(question, Question::BySquare | Question::ByClass) => {
                Err(Failure::Input(format!("a count --{question} has no b-file")))
            }
            Some(_) if output.json => {
                Err(Failure::Input("--format does not go with --json".into()))
            }
            _ => Ok(()),
        }
    }
}

/// A problem and its answer.
pub(crate) struct Solved<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) total: u128,
    pub(crate) answer: &'a Answer,
    /// The count up to symmetry, if it was asked for. It is then shown in place of the total.
    pub(crate) unique: Option<u128>,
}

/// The fields that `count` and `merge` have in common.
#[derive(Serialize)]
pub(crate) struct AnswerFields {
    count: Decimal,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_column: Option<Vec<Decimal>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_square: Option<Vec<Vec<Decimal>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_class: Option<Vec<ClassFields>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    all: Option<Decimal>,
}

#[derive(Serialize)]
struct ClassFields {
    size: u32,
    count: Decimal,
}

impl Solved<'_> {
    pub(crate) fn fields(&self) -> AnswerFields {
        let decimals = |counts: &Vec<u128>| counts.iter().copied().map(Text).collect();
        let mut fields = AnswerFields {
            count: Text(self.unique.unwrap_or(self.total)),
            by_column: None,
            by_square: None,
            by_class: None,
            unique: self.unique.map(|_| true),
            all: self.unique.map(|_| Text(self.total)),
        };
        match self.answer {
            Answer::ByColumn(columns) => fields.by_column = Some(decimals(columns)),
            Answer::BySquare(rows) => fields.by_square = Some(rows.iter().map(decimals).collect()),
            Answer::ByClass(classes) => {
                let class = |(size, count)| ClassFields { size, count: Text(count) };
                fields.by_class = Some(classes.by_size().map(class).into());
            }
            _ => {}
        }
        fields
    }

    /// If `with_size`, each line of text begins with the size of the board.
    pub(crate) fn print(
        &self,
        format: &AnswerFormat,
        numbering: Numbering,
        with_size: bool,
    ) -> Result<(), Failure> {
        let (n, is_b_file) = (self.problem.size(), format.format == Some(Format::BFile));
        let (first_column, with_size) = match self.answer {
            Answer::ByColumn(_) if is_b_file => (first_index_of_row(n), false),
            _ => (u32::from(numbering != Numbering::ZeroBased), with_size || is_b_file),
        };
        let pair = |(label, count): (u32, u128)| format!("{label} {count}");
        let lines: Vec<String> = match self.answer {
            _ if self.unique.is_some() => self.unique.iter().map(u128::to_string).collect(),
            Answer::BySquare(rows) if format.is_svg() => {
                let board = self.problem.constraints().cloned().map_or(Board::new(n), Ok)?;
                return Ok(io::stdout().write_all(board.heat_map(rows, numbering)?.as_bytes())?);
            }
            Answer::BySquare(rows) => table(rows),
            Answer::ByColumn(columns) => {
                (first_column..).zip(columns.iter().copied()).map(pair).collect()
            }
            Answer::ByClass(classes) => classes.by_size().map(pair).into(),
            _ => vec![self.total.to_string()],
        };
        let size = if with_size { format!("{n} ") } else { String::new() };
        Ok(lines.iter().try_for_each(|line| result(format_args!("{size}{line}")))?)
    }
}

/// The counts, with their columns lined up.
fn table(rows: &[Vec<u128>]) -> Vec<String> {
    let width = rows.iter().flatten().max().map_or(0, |most| most.to_string().len());
    let line =
        |row: &Vec<u128>| row.iter().map(|count| format!("{count:>width$}")).collect::<Vec<_>>();
    rows.iter().map(|row| line(row).join(" ")).collect()
}
