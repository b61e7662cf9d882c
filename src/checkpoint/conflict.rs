//! Blocks whose records disagree.

use std::path::PathBuf;

use super::ledger::Ledger;
use super::record::Record;
use queencount_board::Error;

/// A block that has records with different subtotals, so that at least one of them is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockConflict {
    /// The number of the block.
    pub block: u64,
    /// If the totals agree, the first column that does not. The claims are then for that column.
    pub column: Option<u32>,
    /// What each record of the block says.
    pub claims: Vec<Claim>,
}

/// What one record in a [`BlockConflict`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// The file that holds the record.
    pub file: PathBuf,
    /// Its subtotal.
    pub subtotal: u128,
}

impl Record {
    /// Whether these records of one block are in conflict.
    pub(crate) fn disagree(records: &[Self]) -> bool {
        records.windows(2).any(|pair| pair[0].subtotal != pair[1].subtotal)
    }
}

impl Ledger {
    /// The blocks whose records disagree, in order. Only [`Ledger::read_with_conflicts`] gives a
    /// ledger that has any.
    pub fn conflicts(&self) -> impl Iterator<Item = BlockConflict> {
        self.by_block().filter_map(|records| {
            let (first, others) = records.split_first()?;
            let differences =
                others.iter().filter_map(|it| first.subtotal.difference_from(&it.subtotal));
            let column = differences.map(|(column, _)| column).min()?;
            let claim = |record: &Record| Claim {
                file: self.path_of(record).into(),
                subtotal: column
                    .map_or(record.subtotal.total, |it| record.subtotal.by_column[it as usize]),
            };
            let claims = records.iter().map(claim).collect();
            Some(BlockConflict { block: first.block, column, claims })
        })
    }

    /// Fails with the first conflict, if there is one.
    pub(super) fn refuse_conflicts(&self) -> Result<(), Error> {
        self.by_block().try_for_each(|records| {
            records[1..].iter().try_for_each(|other| must_agree((self, &records[0]), (self, other)))
        })
    }

    /// Fails with the first block for which `other` has a different subtotal.
    pub(super) fn refuse_conflicts_with(&self, other: &Self) -> Result<(), Error> {
        other.by_block().try_for_each(|theirs| {
            let own = self.records_of(theirs[0].block).first();
            own.map_or(Ok(()), |own| must_agree((self, own), (other, &theirs[0])))
        })
    }
}

/// Compares two records of one block, each with its ledger.
fn must_agree(first: (&Ledger, &Record), second: (&Ledger, &Record)) -> Result<(), Error> {
    let Some((_, subtotals)) = first.1.subtotal.difference_from(&second.1.subtotal) else {
        return Ok(());
    };
    let files = [first, second].map(|(ledger, record)| ledger.path_of(record).into());
    Err(Error::Conflict { block: first.1.block, subtotals, files })
}
