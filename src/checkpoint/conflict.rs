//! Blocks whose records disagree.

use serde::Serialize;

use super::ledger::Ledger;
use super::record::Record;
use crate::text::Text;
use queencount_board::Error;

/// A block that has records with different subtotals, so that at least one of them is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BlockConflict {
    /// The number of the block.
    pub block: Text<u64>,
    /// If the totals agree, the first column that does not. The claims are then for that column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// What each record of the block says.
    pub records: Vec<Claim>,
}

/// What one record in a [`BlockConflict`] says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// The file that holds the record.
    pub file: String,
    /// Its subtotal.
    pub subtotal: Text<u128>,
}

impl Ledger {
    /// The blocks whose records disagree, in order.
    pub fn conflicts(&self) -> impl Iterator<Item = BlockConflict> {
        self.by_block().filter_map(|records| {
            let (first, others) = records.split_first()?;
            let differences =
                others.iter().filter_map(|it| first.subtotal.difference_from(&it.subtotal));
            let column = differences.map(|(column, _)| column).min()?;
            let claim = |record: &Record| Claim {
                file: self.path_of(record).display().to_string(),
                subtotal: Text(match column {
                    Some(column) => record.subtotal.by_column[column as usize],
                    None => record.subtotal.total,
                }),
            };
            let records = records.iter().map(claim).collect();
            Some(BlockConflict { block: Text(first.block), column, records })
        })
    }

    /// Fails with the first record of `other` that differs from this ledger's first record of its
    /// block. `other` may be this ledger itself.
    pub(crate) fn must_agree_with(&self, other: &Self) -> Result<(), Error> {
        for theirs in other.by_block().flatten() {
            if let Some(own) = self.records_of(theirs.block).first()
                && let Some((_, subtotals)) = own.subtotal.difference_from(&theirs.subtotal)
            {
                let files = [self.path_of(own).into(), other.path_of(theirs).into()];
                return Err(Error::Conflict { block: own.block, subtotals, files });
            }
        }
        Ok(())
    }
}
