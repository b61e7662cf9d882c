//! What `verify` prints: a table or JSON.

use std::fmt::Display;
use std::io;

use queencount::Published;
use serde::Serialize;

use crate::cli::output::result;

/// The verdict on a size that fails the check.
pub(super) const DIFFERS: &str = "DIFFERS";

/// Prints a line. If nobody reads on, the check goes on all the same, since the exit status is its
/// verdict.
pub(super) fn print(line: impl Display) -> io::Result<()> {
    match result(line) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

pub(super) fn print_json(fields: &impl Serialize) -> io::Result<()> {
    print(serde_json::to_string(fields)?)
}

/// A table with a row for each size.
pub(super) struct Table {
    /// The width of a column of counts.
    pub(super) width: usize,
}

impl Table {
    pub(super) fn print_heading(&self, names: &[&str]) -> io::Result<()> {
        print(format_args!(" n{}", self.cells(names.iter())))
    }

    pub(super) fn print_row(
        &self,
        n: u32,
        counts: &[Option<u128>],
        verdict: &str,
    ) -> io::Result<()> {
        let cells = counts.iter().map(|count| count.map_or("-".into(), |it| it.to_string()));
        print(format_args!("{n:>2}{}  {verdict}", self.cells(cells)))
    }

    fn cells(&self, cells: impl Iterator<Item = impl Display>) -> String {
        cells.map(|cell| format!(" {cell:>width$}", width = self.width)).collect()
    }
}

/// The verdict on a total that contradicts no confirmed value. It names any source but the OEIS.
pub(super) fn verdict_on(total: u128, published: Option<Published>) -> String {
    let Some(Published { count, source, .. }) = published else { return "unpublished".into() };
    match count == total {
        true if source.starts_with("OEIS") => "ok".into(),
        true => format!("ok ({source})"),
        false => format!("differs from the unconfirmed value ({source})"),
    }
}
