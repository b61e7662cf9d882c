//! Writes the verdicts as they come, and sums them up at the end.

use std::io::{self, BufWriter, Write};

use clap::{Args, ValueEnum};
use queencount::{Error, MAX_GRID_N, MAX_SHEET_BOARDS, Placement};

use super::solutions::{Duplicates, Solutions};
use super::verdict::Verdict;
use crate::cli::failure::Failure;
use crate::cli::output::Output;

#[derive(Args, Clone, Copy)]
pub(super) struct Style {
    /// Draw each placement, with its conflicts marked
    #[arg(long, value_enum)]
    format: Option<Drawing>,
    /// Draw each placement as a board, with Q and . in place of Unicode characters
    #[arg(long)]
    ascii: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Drawing {
    /// A board below each verdict, with ! after each queen that is attacked
    Board,
    /// One picture of all the boards, with a red line for each conflict
    Svg,
}

pub(super) struct Report {
    out: BufWriter<io::Stdout>,
    output: Output,
    drawing: Option<Drawing>,
    is_ascii: bool,
    /// The first verdict, which gets a number only if it is not the only one.
    first: Option<Vec<u8>>,
    /// A sheet starts with its height, so its placements are kept until the end.
    sheet: Vec<Placement>,
    checked: u64,
    invalid: u64,
    solutions: Solutions,
    pub(super) passed_over: usize,
}

impl Report {
    pub(super) fn new(style: Style, output: Output) -> Result<Self, Failure> {
        let drawing = style.format.or(style.ascii.then_some(Drawing::Board));
        if output.json && drawing.is_some() {
            return Err(Failure::Input("--json draws nothing: drop --format or --ascii".into()));
        }
        Ok(Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            output,
            drawing,
            is_ascii: style.ascii,
            first: None,
            sheet: Vec::new(),
            checked: 0,
            invalid: 0,
            solutions: Solutions::default(),
            passed_over: 0,
        })
    }

    pub(super) fn add(&mut self, placement: Placement) -> Result<(), Failure> {
        let (verdict, n) = (Verdict::on(&placement), placement.size());
        self.checked += 1;
        self.invalid += u64::from(!verdict.is_valid);
        self.solutions.add(&placement, verdict.is_valid, self.checked);
        match self.drawing {
            None if self.output.json => Ok(verdict.write_json(&mut self.out)?),
            None => Ok(self.write(&verdict, "")?),
            Some(_) if n > MAX_GRID_N => Err(Failure::Input(format!(
                "size {n} is too large to draw: the largest is {MAX_GRID_N}"
            ))),
            Some(Drawing::Board) => {
                Ok(self.write(&verdict, &placement.to_diagram(self.is_ascii)?)?)
            }
            Some(Drawing::Svg) if self.sheet.len() == MAX_SHEET_BOARDS => Err(Failure::Input(
                format!("a sheet holds {MAX_SHEET_BOARDS} boards: use --format board"),
            )),
            Some(Drawing::Svg) => {
                self.sheet.push(placement);
                Ok(())
            }
        }
    }

    fn write(&mut self, verdict: &Verdict, diagram: &str) -> io::Result<()> {
        if self.checked == 1 {
            let text = self.first.insert(Vec::new());
            verdict.write(text)?;
            return text.write_all(diagram.as_bytes());
        }
        self.release_first(true)?;
        let gap = if diagram.is_empty() { "" } else { "\n" };
        write!(self.out, "{gap}{}: ", self.checked)?;
        verdict.write(&mut self.out)?;
        self.out.write_all(diagram.as_bytes())
    }

    /// Writes the first verdict if it still waits, with its number if more `may_follow`.
    pub(super) fn release_first(&mut self, may_follow: bool) -> io::Result<()> {
        let Some(first) = self.first.take() else { return Ok(()) };
        self.out.write_all(if may_follow { b"1: " } else { b"" })?;
        self.out.write_all(&first)
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Ends the output, and gives the verdict on all that was read with this `outcome`.
    pub(super) fn end(
        mut self,
        outcome: Result<(), Failure>,
        must_be_complete: bool,
    ) -> Result<(), Failure> {
        let written = self.write_rest(outcome.is_ok());
        match outcome.and(written) {
            Err(Failure::ClosedPipe) if self.invalid > 0 => Err(Failure::Work(self.tally())),
            outcome => outcome.and_then(|()| self.sum_up(must_be_complete)),
        }
    }

    /// A sheet that lacks the placements after an error would mislead, so it needs a `whole` text.
    fn write_rest(&mut self, is_whole: bool) -> Result<(), Failure> {
        self.release_first(!is_whole)?;
        if self.drawing == Some(Drawing::Svg) && is_whole {
            self.out.write_all(Placement::to_sheet(&self.sheet)?.as_bytes())?;
        }
        Ok(self.out.flush()?)
    }

    fn sum_up(&mut self, must_be_complete: bool) -> Result<(), Failure> {
        let (mut parts, mut has_failed) = (vec![self.tally()], self.invalid > 0);
        match self.passed_over {
            0 => {}
            1 => parts.push("1 line was passed over".into()),
            lines => parts.push(format!("{lines} lines were passed over")),
        }
        if let Some(Duplicates { count, first: (repeat, original) }) = self.solutions.duplicates() {
            let are = if count == 1 { "is a duplicate" } else { "are duplicates" };
            parts.push(format!("{count} {are} (placement {repeat} repeats placement {original})"));
            has_failed |= must_be_complete;
        }
        if must_be_complete {
            let missing = self.solutions.first_missing().map_err(too_large_to_list)?;
            has_failed |= missing.is_some();
            parts.push(missing.map_or("no solution is missing".into(), |missing| {
                format!("the first solution that is missing is {missing}")
            }));
        }
        if has_failed {
            return Err(Failure::Work(parts.join("; ")));
        }
        if self.checked > 1 || parts.len() > 1 {
            self.output.aside(&parts.join("; "));
        }
        Ok(())
    }

    fn tally(&self) -> String {
        match (self.checked, self.invalid) {
            (1, 0) => "the placement is a solution".into(),
            (1, _) => "the placement is not a solution".into(),
            (checked, 0) => format!("all {checked} placements are solutions"),
            (checked, invalid) => format!("invalid: {invalid} of {checked} placements"),
        }
    }
}

fn too_large_to_list(error: Error) -> Failure {
    Failure::Input(format!("--complete cannot list the solutions to compare with: {error}"))
}
