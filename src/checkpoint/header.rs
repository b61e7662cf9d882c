//! The first line of a checkpoint, which names the problem and the plan.

use crate::board::{Board, Square};
use crate::catalog::{Computation, PlanName};
use crate::plan::{Plan, Problem, Question, bits};

const MAGIC: &str = "queencount checkpoint";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    format: u32,
    pub(super) plan: PlanName,
    pub(super) units: u64,
    pub(super) units_per_block: u64,
}

impl Header {
    pub(super) fn of(computation: &Computation) -> Self {
        let (plan, units) = (computation.name().clone(), computation.units());
        let is_format_1 = plan.version() == 1 && plan.problem().question() == Question::Total;
        let format = if is_format_1 { 1 } else { 2 };
        Self { format, plan, units, units_per_block: computation.units_per_block() }
    }

    /// Says why a file with this header cannot be used with `expected`, if it cannot.
    pub(super) fn difference_from(&self, expected: &Self) -> Option<String> {
        let shape = |it: &Self| format!("{} units in blocks of {}", it.units, it.units_per_block);
        let (own, wanted) = (shape(self), shape(expected));
        let other_shape = (own != wanted).then(|| format!("its plan has {own}, not {wanted}"));
        self.plan.difference_from(&expected.plan).or(other_shape)
    }

    pub(super) fn text(&self) -> String {
        let Self { format, plan, units, units_per_block } = self;
        let (board, question) = (plan.problem().board(), plan.problem().question());
        let mut problem = format!("n={}", board.size());
        if *format > 1 {
            problem += &format!(" question={question}");
        }
        let queens = board.queens().iter().map(|queen| format!("{},{}", queen.row, queen.column));
        if !board.queens().is_empty() {
            problem += &format!(" queens={}", queens.collect::<Vec<_>>().join(";"));
        }
        let blocked = board.blocked_by_row().iter().map(|row| format!("{row:x}"));
        if board.blocked_by_row().iter().any(|&row| row != 0) {
            problem += &format!(" blocked={}", blocked.collect::<Vec<_>>().join(","));
        }
        format!(
            "{MAGIC} {format} {problem} method={} plan={} units={units} \
             units-per-block={units_per_block}",
            plan.method(),
            plan.version()
        )
    }

    /// Returns `None` if the text is damaged, and an error if it names a plan that does not exist.
    pub(super) fn parse(text: &str) -> Option<Result<Self, String>> {
        let field = |name: &str| {
            text.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
        };
        let mut board = Board::new(field("n")?.parse().ok()?).ok()?;
        for queen in field("queens").into_iter().flat_map(|it| it.split(';')) {
            let (row, column) = queen.split_once(',')?;
            board = board.with_queen(Square::new(row.parse().ok()?, column.parse().ok()?)).ok()?;
        }
        for (row, mask) in (0..).zip(field("blocked").into_iter().flat_map(|it| it.split(','))) {
            for column in bits(u64::from_str_radix(mask, 16).ok()?) {
                board = board.with_block(Square::new(row, column as u32)).ok()?;
            }
        }
        let problem =
            Problem::new(board, field("question").unwrap_or("total").parse().ok()?).ok()?;
        let (method, version) = (field("method")?.parse().ok()?, field("plan")?.parse().ok()?);
        let header = Self {
            format: text
                .strip_prefix(MAGIC)?
                .split(' ')
                .nth(1)?
                .parse()
                .ok()
                .filter(|&it| it > 0)?,
            plan: match PlanName::new(problem, method, version) {
                Ok(plan) => plan,
                Err(cause) => return Some(Err(cause.to_string())),
            },
            units: field("units")?.parse().ok()?,
            units_per_block: field("units-per-block")?.parse().ok().filter(|&units| units > 0)?,
        };
        (header.text() == text).then_some(Ok(header))
    }
}
