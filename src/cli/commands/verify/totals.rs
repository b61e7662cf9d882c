//! Verifies A000170 and A002562 together: the total by both methods, and the unique solutions.

use queencount::{Method, Problem, Question, Sequence};
use serde::Serialize;

use super::report::{DIFFERS, print_json, verdict_on};
use super::{Computed, Verifier, contradicts};
use crate::cli::failure::Failure;
use crate::cli::output::Text;

/// The counts of one size. A method that was not used has none.
struct Row {
    n: u32,
    total: u128,
    split: Option<u128>,
    backtrack: Option<u128>,
    /// There is none if the total is so wrong that it makes no whole number of classes.
    unique: Option<u128>,
}

#[derive(Serialize)]
struct RowFields {
    n: u32,
    split: Option<Text<u128>>,
    backtrack: Option<Text<u128>>,
    published: Option<Text<u128>>,
    unique: Option<Text<u128>>,
    published_unique: Option<Text<u128>>,
    source: Option<&'static str>,
    passed: bool,
}

/// Prints a row for each size, and returns the terms of `sequence`, which is one of the two.
pub(super) fn verify(verifier: &Verifier, sequence: Sequence) -> Result<Computed, Failure> {
    let mut methods = verifier.method.map_or(vec![Method::Split, Method::Backtrack], |it| vec![it]);
    if methods == [Method::Backtrack] {
        verifier.devices.need_cpu_for("backtracking")?;
    }
    let [all, unique] = [Sequence::All, Sequence::Unique].map(Sequence::name);
    verifier.print_heading(&["split", "backtrack", all, "unique", unique])?;

    let mut computed = Computed::default();
    for n in verifier.sizes.clone() {
        let Some(row) = Row::count(verifier, n, &mut methods)? else { break };
        row.print(verifier)?;
        let term = if sequence == Sequence::Unique { row.unique } else { Some(row.total) };
        computed.terms.extend(term.map(|term| (n, term)));
        computed.wrong_sizes += usize::from(row.differs());
    }
    Ok(computed)
}

impl Row {
    /// Counts by each of `methods`, and removes those that have no time for the next size. Returns
    /// `None` if no method is left.
    fn count(
        verifier: &Verifier,
        n: u32,
        methods: &mut Vec<Method>,
    ) -> Result<Option<Self>, Failure> {
        let (problem, mut split, mut backtrack) = (Problem::plain(n, Question::Total)?, None, None);
        for method in methods.clone() {
            let mut counter = verifier.counter.clone().with_method(method);
            if method == Method::Split {
                counter = verifier.devices.equip(&counter, n, verifier.output)?;
            }
            let count = verifier.count(&counter, &problem)?;
            *(if method == Method::Split { &mut split } else { &mut backtrack }) =
                Some(count.total);
            if !verifier.has_time_after(&count) {
                methods.retain(|&other| other != method);
            }
        }
        let Some(total) = split.or(backtrack) else { return Ok(None) };
        let unique = verifier.classes(&problem, total)?.map(|classes| classes.unique());
        Ok(Some(Self { n, total, split, backtrack, unique }))
    }

    /// Whether the methods disagree with each other, or with a confirmed value.
    fn differs(&self) -> bool {
        self.split.zip(self.backtrack).is_some_and(|(split, backtrack)| split != backtrack)
            || contradicts(Some(self.total), Sequence::All.published(self.n))
            || contradicts(self.unique, Sequence::Unique.published(self.n))
    }

    fn print(&self, verifier: &Verifier) -> std::io::Result<()> {
        let &Self { n, total, split, backtrack, unique } = self;
        let of_all = Sequence::All.published(n);
        let published = of_all.map(|it| it.count);
        let published_unique = Sequence::Unique.published(n).map(|it| it.count);
        if verifier.output.json {
            return print_json(&RowFields {
                n,
                split: split.map(Text),
                backtrack: backtrack.map(Text),
                published: published.map(Text),
                unique: unique.map(Text),
                published_unique: published_unique.map(Text),
                source: of_all.map(|it| it.source),
                passed: !self.differs(),
            });
        }
        let verdict = if self.differs() { DIFFERS.into() } else { verdict_on(total, of_all) };
        verifier.table.print_row(
            n,
            &[split, backtrack, published, unique, published_unique],
            &verdict,
        )
    }
}
