//! The first line of a checkpoint, which names the problem and the plan.

use queencount_board::{Board, Square};
use queencount_core::{Plan, PlanName};
use queencount_core::{Problem, Units, bits};

/// Every header begins with this.
pub(super) const MAGIC: &str = "queencount checkpoint ";
/// New files are written in this format.
pub(super) const NEWEST_FORMAT: u32 = 2;
/// The name of the last field, after which only the checksum follows.
pub(super) const LAST_FIELD: &str = "units-per-block";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    format: u32,
    plan: PlanName,
    units: u64,
    units_per_block: u64,
}

impl Header {
    /// The header of a new file.
    pub(super) fn of(computation: &Plan) -> Self {
        Self {
            format: NEWEST_FORMAT,
            plan: computation.name().clone(),
            units: computation.units(),
            units_per_block: computation.units_per_block(),
        }
    }

    pub(super) fn plan(&self) -> &PlanName {
        &self.plan
    }

    /// Format 1 has no lines for runs or for ranges of shards.
    pub(super) fn is_format_1(&self) -> bool {
        self.format == 1
    }

    pub(super) fn blocks(&self) -> u64 {
        self.units.div_ceil(self.units_per_block)
    }

    /// Says why a file with this header cannot be used with `expected`, if it cannot.
    pub(super) fn difference_from(&self, expected: &Self) -> Option<String> {
        if let Some(cause) = plan_difference(&self.plan, &expected.plan) {
            return Some(cause);
        }
        let shape = |it: &Self| format!("{} units in blocks of {}", it.units, it.units_per_block);
        let (own, wanted) = (shape(self), shape(expected));
        (own != wanted).then(|| format!("its plan has {own}, not {wanted}"))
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
            "{MAGIC}{format} {problem} method={} plan={} units={units} \
             {LAST_FIELD}={units_per_block}",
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
        (header.text() == text).then_some(Ok(header))
    }
}

/// Says why the records of `own` do not serve `wanted`. If only the plans differ, and not the
/// problems, it also says how to go on.
pub(super) fn plan_difference(own: &PlanName, wanted: &PlanName) -> Option<String> {
    let mut cause = own.difference_from(wanted)?;
    if own.problem() == wanted.problem() {
        let (method, version) = (own.method(), own.version());
        cause += &format!(
            "; keep to one plan: `--method {method} --plan {version}` counts more blocks that go \
             with this file"
        );
    }
    Some(cause)
}
