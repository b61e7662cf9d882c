//! Published counts. They only ever check a result.

use super::failure::Failure;
use super::output::remark;

/// <https://oeis.org/A000170>, from n = 0.
const OEIS: [u128; 28] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
];

struct Published {
    count: u128,
    source: &'static str,
    /// By a second, independent computation.
    is_confirmed: bool,
}

fn published(n: u32) -> Option<Published> {
    let (count, source, is_confirmed) = match n {
        28 => (2_564_269_152_506_723_832, "pnqueens and ColorSplit, 2026", true),
        29 => (28_898_919_943_828_158_328, "pnqueens, 2026", false),
        _ => (*OEIS.get(n as usize)?, "OEIS A000170", true),
    };
    Some(Published { count, source, is_confirmed })
}

/// Fails if `total` contradicts a confirmed value, and warns if an unconfirmed one.
pub(super) fn check(n: u32, total: u128) -> Result<(), Failure> {
    let Some(Published { count, source, is_confirmed }) = published(n) else { return Ok(()) };
    let differs = format!("the total for n = {n} is {total}, but {count} is published ({source})");
    match (count == total, is_confirmed) {
        (true, _) => {}
        (false, true) => return Err(Failure::Work(differs)),
        (false, false) => remark(&format!("warning: {differs}; that value is unconfirmed")),
    }
    Ok(())
}
