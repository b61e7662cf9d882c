//! The first line of a checkpoint, which names the problem and the plan.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use queencount_board::{Board, Error, Square};
use queencount_core::{Plan, PlanName, Problem, Units, bits};

/// Every header begins with this.
pub(super) const MAGIC: &str = "queencount checkpoint ";
/// New files are written in this format.
pub(super) const NEWEST_FORMAT: u32 = 2;
/// The name of the last field, after which only the checksum follows.
pub(super) const LAST_FIELD: &str = "units-per-block";

/// Names a plan in one line of text, which it displays and parses as. It is the first line of a
/// checkpoint, without the checksum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    format: u32,
    plan: PlanName,
    units: u64,
    units_per_block: u64,
}

impl Header {
    /// The header of a new file for `plan`.
    pub fn of(plan: &Plan) -> Self {
        Self {
            format: NEWEST_FORMAT,
            plan: plan.name().clone(),
            units: plan.units(),
            units_per_block: plan.units_per_block(),
        }
    }

    /// The plan that it names.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if this release would divide that plan into other blocks.
    pub fn plan(&self) -> Result<Plan, Error> {
        let plan = Plan::new(self.plan.clone());
        match self.difference_from(&Self::of(&plan)) {
            Some(cause) => Err(unknown_plan(self, &cause)),
            None => Ok(plan),
        }
    }

    pub(super) fn name(&self) -> &PlanName {
        &self.plan
    }

    pub(super) fn has_newest_format(&self) -> bool {
        self.format == NEWEST_FORMAT
    }

    pub(super) fn in_newest_format(&self) -> Self {
        Self { format: NEWEST_FORMAT, ..self.clone() }
    }

    /// Says why a file with this header cannot be used with `expected`, if it cannot.
    pub(super) fn difference_from(&self, expected: &Self) -> Option<String> {
        if let Some(cause) = self.plan.difference_from(&expected.plan) {
            return Some(cause);
        }
        let shape = |it: &Self| format!("{} units in blocks of {}", it.units, it.units_per_block);
        let (own, wanted) = (shape(self), shape(expected));
        (own != wanted).then(|| format!("its plan has {own}, not {wanted}"))
    }

    /// Returns `None` if the text is damaged, and an error if it names a plan that does not exist.
    pub(super) fn parse(text: &str) -> Option<Result<Self, String>> {
        let field = |name: &str| {
            text.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
        };
        let n = field("n")?.parse().ok()?;
        let question = field("question").unwrap_or("total").parse().ok()?;
        let problem = match (field("queens"), field("blocked")) {
            (None, None) => Problem::plain(n, question).ok()?,
            (queens, blocked) => Problem::new(parse_board(n, queens, blocked)?, question).ok()?,
        };
        let (method, version) =
            (field("method")?.parse().ok()?, field("plan")?.parse::<u32>().ok()?);
        let format = text.strip_prefix(MAGIC)?.split(' ').next()?.parse().ok();
        let header = Self {
            format: format.filter(|it| (1..=NEWEST_FORMAT).contains(it))?,
            plan: match version
                .try_into()
                .and_then(|version| PlanName::new(problem, method, version))
            {
                Ok(plan) => plan,
                Err(cause) => return Some(Err(cause.to_string())),
            },
            units: field("units")?.parse().ok()?,
            units_per_block: field(LAST_FIELD)?.parse().ok().filter(|&units| units > 0)?,
        };
        // A header has one spelling, since the checksums of all other lines rest on its text.
        (header.to_string() == text).then_some(Ok(header))
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { format, plan, units, units_per_block } = self;
        let mut problem = format!("n={}", plan.problem().size());
        if *format > 1 {
            problem += &format!(" question={}", plan.problem().question());
        }
        if let Some(board) = plan.problem().constraints() {
            let queens = board.queens().iter().map(|it| format!("{},{}", it.row, it.column));
            if !board.queens().is_empty() {
                problem += &format!(" queens={}", queens.collect::<Vec<_>>().join(";"));
            }
            let blocked = board.blocked_by_row().iter().map(|row| format!("{row:x}"));
            if board.blocked().next().is_some() {
                problem += &format!(" blocked={}", blocked.collect::<Vec<_>>().join(","));
            }
        }
        write!(
            f,
            "{MAGIC}{format} {problem} method={} plan={} units={units} \
             {LAST_FIELD}={units_per_block}",
            plan.method(),
            plan.version()
        )
    }
}

impl FromStr for Header {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parsed = Self::parse(text).unwrap_or_else(|| Err("it is not a known header".into()));
        parsed.map_err(|cause| unknown_plan(&text, &cause))
    }
}

fn parse_board(n: u32, queens: Option<&str>, blocked: Option<&str>) -> Option<Board> {
    let mut board = Board::new(n).ok()?;
    for queen in queens.into_iter().flat_map(|it| it.split(';')) {
        let (row, column) = queen.split_once(',')?;
        board = board.with_queen(Square::new(row.parse().ok()?, column.parse().ok()?)).ok()?;
    }
    for (row, mask) in (0..).zip(blocked.into_iter().flat_map(|it| it.split(','))) {
        for column in bits(u64::from_str_radix(mask, 16).ok()?) {
            board = board.with_block(Square::new(row, column as u32)).ok()?;
        }
    }
    Some(board)
}

fn unknown_plan(header: &dyn fmt::Display, cause: &str) -> Error {
    let release = env!("CARGO_PKG_VERSION");
    Error::Unsupported(format!("queencount {release} lacks the plan '{header}': {cause}"))
}

/// Fails unless the records of the file at `path`, which follow the plan `own`, serve `wanted`.
pub(crate) fn must_serve(path: &Path, own: &PlanName, wanted: &PlanName) -> Result<(), Error> {
    let Some(mut cause) = own.difference_from(wanted) else { return Ok(()) };
    if own.problem() == wanted.problem() {
        cause += &keep_to(own, "this file");
    }
    Err(Error::bad_file(path)(cause))
}

/// The end of a message that says how to go on with `plan`, which is that of `files`.
pub(super) fn keep_to(plan: &PlanName, files: &str) -> String {
    let options = format!("--method {} --plan {}", plan.method(), plan.version());
    format!("; keep to one plan: `{options}` counts more blocks that go with {files}")
}
