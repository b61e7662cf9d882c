//! Bounds the memory of the lists on an even folded board.
//!
//! Such a board has a single seed, so batches of seeds cannot do that. Instead the first queen is
//! kept to one share of the columns at a time. That makes the lists short and slow, so there are as
//! few shares as can be.

use crate::split::layout::{Fold, Layout};
use crate::split::routes::Routes;

/// The nodes that the stored lists of a typical star may have. Outer rows give up to three times more.
/// The tests beside this file have so few that small boards get shares too.
const MOST_NODES: f64 = if cfg!(test) { 100.0 } else { 4e7 };

#[derive(Clone, Copy)]
pub(super) struct Share {
    number: usize,
    shares: usize,
}

impl Share {
    pub(super) fn all(layout: &Layout, routes: &Routes) -> Vec<Self> {
        let (Fold::Even, [stored @ .., _]) = (layout.fold, routes.levels()) else {
            return vec![Self { number: 0, shares: 1 }];
        };
        let columns = layout.table_columns.count();
        let (mut in_a_list, mut nodes) = (1.0, 0.0);
        for level in stored {
            // The chance that a diagonal is free of the queens before is fitted to n = 32.
            let free = 1.0 - 1.43 * (level.size() - 1) as f64 / columns as f64;
            in_a_list *= level.size() as f64 * free * free;
            nodes += in_a_list * level.sets() as f64;
        }
        let shares = ((nodes / MOST_NODES).ceil() as usize).min(columns).max(1);
        (0..shares).map(|number| Self { number, shares }).collect()
    }

    /// Whether it has the column with this number in the first level of the routes.
    pub(super) fn has(self, column: usize) -> bool {
        column % self.shares == self.number
    }
}
