//! Groups the row sets of a run into stars. No subtotal depends on how, so this may be tuned.

use std::borrow::Cow;
use std::convert::identity;

use super::job::RowRun;
use super::plans::plan1::stars::{choose_paths, cut_into_stars};
use super::sets::Lines;
use super::star::Star;

/// Stars that hold each set of `run` once. The sets are of `rows`.
pub fn stars_of<'a>(run: &'a RowRun, rows: &Lines) -> Cow<'a, [Star]> {
    match run {
        RowRun::Stars(stars) => Cow::Borrowed(stars),
        RowRun::Sets(sets) => {
            let mut stars = cut_into_stars(sets, rows.all(), identity);
            choose_paths(&mut stars);
            Cow::Owned(stars)
        }
    }
}
