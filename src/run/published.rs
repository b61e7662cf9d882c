//! Published counts. They only ever check a result.

use crate::plan::{Problem, Question};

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

/// A sequence of the OEIS whose published terms are built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sequence {
    /// A000170: all solutions.
    All,
    /// A002562: the solutions up to rotation and reflection.
    Unique,
}

/// A count that somebody has published.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Published {
    /// The value.
    pub count: u128,
    /// Who published it.
    pub source: &'static str,
    /// Whether it is in the OEIS, or was found by two independent computations.
    pub is_confirmed: bool,
}

impl Sequence {
    /// Its number in the OEIS, such as `A000170`.
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "A000170",
            Self::Unique => "A002562",
        }
    }

    /// The term for a board of `n`, if one is published.
    pub fn published(self, n: u32) -> Option<Published> {
        let (count, source, is_confirmed) = match (self, n as usize) {
            (Self::All, 28) => (2_564_269_152_506_723_832, "pnqueens and ColorSplit, 2026", true),
            (Self::All, 29) => (28_898_919_943_828_158_328, "pnqueens, 2026; unconfirmed", false),
            (Self::All, n) => (*A000170.get(n)?, "OEIS A000170", true),
            (Self::Unique, n) => (*A002562.get(n.checked_sub(1)?)?, "OEIS A002562", true),
        };
        Some(Published { count, source, is_confirmed })
    }
}

impl Problem {
    /// The published value with which [`Count::total`](crate::Count::total) should agree, if any.
    pub fn published_total(&self) -> Option<Published> {
        let sequence = match self.question() {
            _ if !self.board().is_plain() => return None,
            Question::HalfTurn | Question::QuarterTurn => return None,
            _ => Sequence::All,
        };
        sequence.published(self.board().size())
    }
}
