//! Published counts. They only ever check a result.

use crate::cli::failure::Failure;
use crate::cli::output::remark;

/// <https://oeis.org/A000170>, from n = 0.
const A000170: [u128; 28] = [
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

/// <https://oeis.org/A002562>, from n = 1.
const A002562: [u128; 27] = [
    1,
    0,
    0,
    1,
    2,
    1,
    6,
    12,
    46,
    92,
    341,
    1787,
    9233,
    45_752,
    285_053,
    1_846_955,
    11_977_939,
    83_263_591,
    621_012_754,
    4_878_666_808,
    39_333_324_973,
    336_376_244_042,
    3_029_242_658_210,
    28_439_272_956_934,
    275_986_683_743_434,
    2_789_712_466_510_289,
    29_363_495_934_315_694,
];

#[derive(Clone, Copy)]
pub(crate) enum Sequence {
    All,
    /// Up to rotation and reflection.
    Unique,
}

pub(crate) struct Published {
    pub(crate) count: u128,
    pub(crate) source: &'static str,
    /// By OEIS, or by a second, independent computation.
    pub(crate) is_confirmed: bool,
}

impl Sequence {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::All => "A000170",
            Self::Unique => "A002562",
        }
    }

    pub(crate) fn published(self, n: u32) -> Option<Published> {
        let (count, source, is_confirmed) = match (self, n as usize) {
            (Self::All, 28) => (2_564_269_152_506_723_832, "pnqueens and ColorSplit, 2026", true),
            (Self::All, 29) => (28_898_919_943_828_158_328, "pnqueens, 2026; unconfirmed", false),
            (Self::All, n) => (*A000170.get(n)?, "OEIS A000170", true),
            (Self::Unique, n) => (*A002562.get(n.checked_sub(1)?)?, "OEIS A002562", true),
        };
        Some(Published { count, source, is_confirmed })
    }

    /// Fails if `total` contradicts a confirmed value, and warns if an unconfirmed one.
    pub(crate) fn check(self, n: u32, total: u128) -> Result<(), Failure> {
        let Some(Published { count, source, is_confirmed }) = self.published(n) else {
            return Ok(());
        };
        let differs =
            format!("the total for n = {n} is {total}, but {count} is published ({source})");
        match (count == total, is_confirmed) {
            (true, _) => {}
            (false, true) => return Err(Failure::Work(differs)),
            (false, false) => remark(&format!("warning: {differs}")),
        }
        Ok(())
    }
}
