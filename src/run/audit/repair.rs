//! Copies the records that can still be trusted after an audit.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::state::Audit;
use crate::checkpoint::{Checkpoint, Finding, Ledger, Record};
use queencount_board::Error;

impl Audit {
    /// Writes a new checkpoint at `path`, with the records that the audit has not discredited.
    ///
    /// One wrong record discredits its whole run, and the records of its file that name no run. A
    /// block of such a run stays only if another run, or this audit, has the same subtotal. The
    /// audit's word alone settles no block, since its own machine may be the faulty one.
    ///
    /// # Errors
    /// [`Error::Inconsistent`] if what is left has a wrong answer, so that the audit has missed a
    /// wrong record; [`Error::BadCheckpoint`] if the file exists; [`Error::CannotSave`].
    pub fn repair(&self, path: impl AsRef<Path>) -> Result<Checkpoint, Error> {
        Checkpoint::must_be_new(&path)?;
        let trusted = self.trusted();
        if let Finding::Wrong(_) = trusted.finding() {
            return Err(Error::Inconsistent(
                "nothing was repaired, since the wrong records were not found: audit all of them"
                    .into(),
            ));
        }
        let mut repaired = trusted.open_checkpoint(path)?;
        repaired.write(trusted.entries(trusted.by_block().flatten()))?;
        repaired.sync().map(|()| repaired)
    }

    fn trusted(&self) -> Ledger {
        let (mut bad_runs, mut bad_files) = (HashSet::new(), HashSet::new());
        for (record, _) in self.wrong_records() {
            bad_runs.extend(record.run);
            bad_files.insert(record.file);
        }
        let is_bad = |record: &Record| match record.run {
            Some(run) => bad_runs.contains(&run),
            None => bad_files.contains(&record.file),
        };
        let (mut kept, mut confirmed) = (Vec::new(), Vec::new());
        for records in self.ledger.by_block() {
            // A copy in another file is no better than its original.
            let (bad, mut good): (Vec<&Record>, Vec<_>) = records.iter().partition(|it| is_bad(it));
            good.retain(|record| !bad.iter().any(|bad| record.is_copy_of(bad)));
            if good.is_empty() {
                let again = self.recomputed.records_of(records[0].block).first();
                let agrees =
                    |again: &&Record| records.iter().any(|it| it.subtotal == again.subtotal);
                confirmed.extend(again.filter(agrees));
            } else if good.iter().all(|record| record.subtotal == good[0].subtotal) {
                kept.extend(good);
            }
        }
        let mut trusted = Ledger::empty(Arc::clone(&self.ledger.plan));
        trusted.insert(self.ledger.entries(kept.into_iter()), 0);
        trusted.insert(self.recomputed.entries(confirmed.into_iter()), 0);
        trusted
    }
}
