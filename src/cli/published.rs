//! Holds a result to the published value.

use queencount::Published;

use crate::cli::failure::Failure;
use crate::cli::output::remark;

/// Fails if `total` contradicts a confirmed value, and warns if it contradicts an unconfirmed one.
pub(crate) fn check(n: u32, total: u128, published: Option<Published>) -> Result<(), Failure> {
    let Some(Published { count, source, is_confirmed, .. }) = published else { return Ok(()) };
    let differs = format!("the total for n = {n} is {total}, but {count} is published ({source})");
    match (count == total, is_confirmed) {
        (true, _) => {}
        (false, true) => return Err(Failure::Work(differs)),
        (false, false) => remark(&format!("warning: {differs}")),
    }
    Ok(())
}
