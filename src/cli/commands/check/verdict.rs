//! The verdict on one placement, in words and in JSON.

use std::io::{self, Write};

use queencount::{Conflict, Numbering, Placement};
use serde::Serialize;

/// Further conflicts are only counted, because a large board may have millions.
const NAMED_CONFLICTS: usize = 100;

pub(super) struct Verdict {
    pub(super) is_valid: bool,
    n: u32,
    queens: usize,
    numbering: Numbering,
    named: Vec<Conflict>,
    unnamed: usize,
    has_unused_entry: bool,
}

impl Verdict {
    pub(super) fn on(placement: &Placement) -> Self {
        let mut verdict = Self {
            is_valid: placement.is_solution(),
            n: placement.size(),
            queens: placement.queens().len(),
            numbering: placement.numbering(),
            named: Vec::new(),
            unnamed: 0,
            has_unused_entry: false,
        };
        if !verdict.is_valid {
            let mut conflicts = placement.conflicts();
            verdict.named = conflicts.by_ref().take(NAMED_CONFLICTS).collect();
            verdict.unnamed = conflicts.count();
            verdict.has_unused_entry = placement.is_solution_without_first_entry();
        }
        verdict
    }

    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { n, queens, numbering, .. } = *self;
        let word = if self.is_valid { "valid" } else { "invalid" };
        let plural = if queens == 1 { "" } else { "s" };
        let base = if numbering == Numbering::OneBased { " (one-based)" } else { "" };
        write!(out, "{word}: {queens} queen{plural} on a board of {n} by {n}{base}")?;
        if queens != n as usize {
            write!(out, ", which needs {n}")?;
        }
        writeln!(out)?;
        for conflict in &self.named {
            writeln!(out, "  {}", conflict.describe(numbering))?;
        }
        if self.unnamed > 0 {
            writeln!(out, "  and {} more", self.unnamed)?;
        }
        if self.has_unused_entry {
            writeln!(
                out,
                "  it is a solution without its first entry, which an array indexed from 1 leaves 0"
            )?;
        }
        Ok(())
    }

    pub(super) fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, &self.to_json())?;
        writeln!(out)
    }

    fn to_json(&self) -> JsonVerdict {
        let one_based = self.numbering != Numbering::ZeroBased;
        let base = u32::from(one_based);
        let to_json = |conflict: &Conflict| JsonConflict {
            queens: conflict.queens.map(|queen| [queen.row + base, queen.column + base]),
            line: conflict.line.to_string(),
        };
        JsonVerdict {
            n: self.n,
            valid: self.is_valid,
            queens: self.queens,
            one_based,
            conflicts: self.named.iter().map(to_json).collect(),
            more_conflicts: self.unnamed,
        }
    }
}

#[derive(Serialize)]
struct JsonVerdict {
    n: u32,
    valid: bool,
    queens: usize,
    one_based: bool,
    conflicts: Vec<JsonConflict>,
    more_conflicts: usize,
}

#[derive(Serialize)]
struct JsonConflict {
    /// The row and the column of both queens.
    queens: [[u32; 2]; 2],
    line: String,
}
