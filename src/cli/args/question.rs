//! The options that say what to count, and by which plan.

use clap::{Args, ValueEnum};
use queencount::{Board, Counter, MAX_BOARD_N, Problem, Question};

use crate::cli::args::constraints::Constraints;
use crate::cli::args::machine::MethodChoice;
use crate::cli::failure::Failure;

#[derive(Args)]
#[command(next_help_heading = "What to count")]
pub(crate) struct QuestionOptions {
    /// Give the count for each column in which the first row's queen can stand
    #[arg(long)]
    by_column: bool,
    /// Give the number of solutions that have a queen on each square
    #[arg(long)]
    by_square: bool,
    /// Count solutions as one if a rotation or a reflection turns one into the other
    ///
    /// With --symmetry, this gives the classes that have at least that symmetry.
    #[arg(long)]
    pub(crate) unique: bool,
    /// Say how many of those classes hold 1, 2, 4 and 8 solutions
    #[arg(long)]
    by_class: bool,
    /// Count only the solutions that this rotation leaves unchanged
    #[arg(long, value_enum, value_name = "ROTATION")]
    symmetry: Option<Rotation>,
    #[command(flatten)]
    pub(crate) constraints: Constraints,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Rotation {
    HalfTurn,
    QuarterTurn,
}

impl From<Rotation> for Question {
    fn from(rotation: Rotation) -> Self {
        match rotation {
            Rotation::HalfTurn => Self::HalfTurn,
            Rotation::QuarterTurn => Self::QuarterTurn,
        }
    }
}

impl QuestionOptions {
    /// With `--unique` this is a total, from which the classes are worked out afterwards.
    pub(crate) fn question(&self) -> Result<Question, Failure> {
        let rotation = self.symmetry.map(Question::from);
        let options = [
            ("--unique", (self.unique && rotation.is_none()).then_some(Question::Total)),
            ("--by-class", self.by_class.then_some(Question::ByClass)),
            ("--symmetry", rotation),
            ("--by-column", self.by_column.then_some(Question::ByColumn)),
            ("--by-square", self.by_square.then_some(Question::BySquare)),
        ];
        let mut given = options.into_iter().filter_map(|(option, it)| Some((option, it?)));
        let Some((option, question)) = given.next() else { return Ok(Question::Total) };
        if let Some((other, _)) = given.next() {
            let cause = format!("{option} does not go with {other}: a count answers one question");
            return Err(Failure::Input(cause));
        }
        let needs_symmetry = !matches!(question, Question::ByColumn | Question::BySquare);
        self.constraints.refuse(
            needs_symmetry,
            option,
            "they break the symmetries that it counts by",
        )?;
        Ok(question)
    }

    /// The largest size that the user may give.
    pub(crate) fn largest_size(&self) -> u32 {
        if self.constraints.are_given() {
            return MAX_BOARD_N;
        }
        self.symmetry.map_or(Question::Total, Question::from).largest_size()
    }

    /// The problem on a board of `n`, or else of the size of `file`, the board from `--board`.
    pub(crate) fn problem(&self, n: Option<u32>, file: Option<&Board>) -> Result<Problem, Failure> {
        match n {
            Some(n) if !self.constraints.are_given() => Ok(Problem::plain(n, self.question()?)?),
            _ => Ok(Problem::new(self.constraints.board_of(n, file)?, self.question()?)?),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "How to count")]
pub(crate) struct PlanOptions {
    /// The method of counting [default: the faster one for this board]
    #[arg(long, value_enum)]
    method: Option<MethodChoice>,
    /// The version of the plan that cuts the count into blocks; shards must share one
    #[arg(long, value_name = "VERSION", allow_negative_numbers = true)]
    plan: Option<u32>,
}

impl PlanOptions {
    pub(crate) fn apply_to(&self, mut counter: Counter) -> Counter {
        if let Some(method) = self.method {
            counter = counter.with_method(method.into());
        }
        self.plan.into_iter().fold(counter, Counter::with_plan)
    }
}
