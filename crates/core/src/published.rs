//! Published counts. They are used only to check a result, and never stand in for one.

use std::fmt;
use std::str::FromStr;

use crate::{Classes, Problem, Question};
use queencount_simd::names::{self, UnknownName};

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

/// <https://oeis.org/A032522>, from n = 1.
const A032522: [u128; 32] = [
    1,
    0,
    0,
    2,
    2,
    4,
    8,
    4,
    16,
    12,
    48,
    80,
    136,
    420,
    1240,
    3000,
    8152,
    18_104,
    44_184,
    144_620,
    375_664,
    1_250_692,
    3_581_240,
    11_675_080,
    34_132_592,
    115_718_268,
    320_403_024,
    1_250_901_440,
    3_600_075_088,
    14_589_438_024,
    43_266_334_696,
    181_254_386_312,
];

/// <https://oeis.org/A033148>, from n = 0.
const A033148: [u128; 64] = [
    1,
    1,
    0,
    0,
    2,
    2,
    0,
    0,
    0,
    0,
    0,
    0,
    8,
    8,
    0,
    0,
    64,
    128,
    0,
    0,
    480,
    704,
    0,
    0,
    3328,
    3264,
    0,
    0,
    32_896,
    43_776,
    0,
    0,
    406_784,
    667_904,
    0,
    0,
    5_845_504,
    8_650_752,
    0,
    0,
    77_184_000,
    101_492_736,
    0,
    0,
    1_261_588_480,
    1_795_233_792,
    0,
    0,
    21_517_426_688,
    35_028_172_800,
    0,
    0,
    406_875_119_616,
    652_044_443_648,
    0,
    0,
    8_613_581_094_912,
    12_530_550_128_640,
    0,
    0,
    194_409_626_533_888,
    291_826_098_503_680,
    0,
    0,
];

/// <https://oeis.org/A059963>, a triangle whose rows are n = 1 to 12. The entry lists the left half
/// of row 12, and the right half is its mirror image.
#[rustfmt::skip]
const A059963: [u128; 78] = [
    1,
    0, 0,
    0, 0, 0,
    0, 1, 1, 0,
    2, 2, 2, 2, 2,
    0, 1, 1, 1, 1, 0,
    4, 7, 6, 6, 6, 7, 4,
    4, 8, 16, 18, 18, 16, 8, 4,
    28, 30, 47, 44, 54, 44, 47, 30, 28,
    64, 48, 65, 93, 92, 92, 93, 65, 48, 64,
    96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96,
    500, 806, 1165, 1359, 1631, 1639, 1639, 1631, 1359, 1165, 806, 500,
];

/// A sequence of the OEIS whose published terms are built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sequence {
    /// A000170: all solutions.
    All,
    /// A002562: the solutions up to rotation and reflection.
    Unique,
    /// A032522: the solutions that a half turn leaves unchanged.
    HalfTurn,
    /// A033148: the solutions that a quarter turn leaves unchanged.
    QuarterTurn,
    /// A059963: the triangle T(n, k) of solutions with the first row's queen in column k, from 1.
    ByColumn,
    /// A260318: the classes of 2 solutions, and the one class of n = 1.
    ClassesOf2,
    /// A260319: the classes of 4 solutions.
    ClassesOf4,
    /// A260320: the classes of 8 solutions.
    ClassesOf8,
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
    const KNOWN: [Self; 8] = [
        Self::All,
        Self::Unique,
        Self::HalfTurn,
        Self::QuarterTurn,
        Self::ByColumn,
        Self::ClassesOf2,
        Self::ClassesOf4,
        Self::ClassesOf8,
    ];

    /// Its number in the OEIS, such as `A000170`.
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "A000170",
            Self::Unique => "A002562",
            Self::HalfTurn => "A032522",
            Self::QuarterTurn => "A033148",
            Self::ByColumn => "A059963",
            Self::ClassesOf2 => "A260318",
            Self::ClassesOf4 => "A260319",
            Self::ClassesOf8 => "A260320",
        }
    }

    /// The cheapest question whose answer, or whose [`Classes`], give its terms.
    pub fn question(self) -> Question {
        match self {
            Self::All | Self::Unique | Self::ClassesOf8 => Question::Total,
            Self::HalfTurn | Self::ClassesOf4 => Question::HalfTurn,
            Self::QuarterTurn | Self::ClassesOf2 => Question::QuarterTurn,
            Self::ByColumn => Question::ByColumn,
        }
    }

    /// The sizes of the classes that it counts. There are none if it counts solutions.
    pub fn class_sizes(self) -> &'static [u32] {
        match self {
            Self::Unique => &[1, 2, 4, 8],
            Self::ClassesOf2 => &[1, 2],
            Self::ClassesOf4 => &[4],
            Self::ClassesOf8 => &[8],
            Self::All | Self::HalfTurn | Self::QuarterTurn | Self::ByColumn => &[],
        }
    }

    /// The term with this index in the OEIS, if it is built in. The index is the size n of the
    /// board, except in [`Sequence::ByColumn`], where T(n, k) has the index n(n - 1)/2 + k.
    pub fn published(self, index: u32) -> Option<Published> {
        let (count, source, is_confirmed) = match (self, index as usize) {
            (Self::All, 28) => (2_564_269_152_506_723_832, "pnqueens and ColorSplit, 2026", true),
            (Self::All, 29) => (28_898_919_943_828_158_328, "pnqueens, 2026; unconfirmed", false),
            (Self::All, n) => (*A000170.get(n)?, "OEIS A000170", true),
            (Self::Unique, n) => (*A002562.get(n.checked_sub(1)?)?, "OEIS A002562", true),
            (Self::HalfTurn, n) => (*A032522.get(n.checked_sub(1)?)?, "OEIS A032522", true),
            (Self::QuarterTurn, n) => (*A033148.get(n)?, "OEIS A033148", true),
            (Self::ByColumn, index) => (*A059963.get(index.checked_sub(1)?)?, "OEIS A059963", true),
            (Self::ClassesOf2, 1..=63) => (self.by_formula(index)?, "OEIS A260318", true),
            (Self::ClassesOf4, 1..=26) => (self.by_formula(index)?, "OEIS A260319", true),
            (Self::ClassesOf8, 1..=26) => (self.by_formula(index)?, "OEIS A260320", true),
            (Self::ClassesOf2 | Self::ClassesOf4 | Self::ClassesOf8, _) => return None,
        };
        Some(Published { count, source, is_confirmed })
    }

    /// The published classes follow from the published solutions, so they need no tables.
    fn by_formula(self, n: u32) -> Option<u128> {
        let problem = Problem::plain(n, self.question()).ok()?;
        let all = problem.published_total()?.count;
        let quarter = Self::QuarterTurn.published(n)?.count;
        let half = if self == Self::ClassesOf2 { all } else { Self::HalfTurn.published(n)?.count };
        Some(Classes::of(&problem, [all, half, quarter]).ok()?.of_sizes(self.class_sizes()))
    }
}

/// Writes [`Sequence::name`].
impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Sequence {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        names::parse("known sequence", text, &Self::KNOWN)
    }
}

impl Problem {
    /// The published value with which the total should agree, if any.
    pub fn published_total(&self) -> Option<Published> {
        let sequence = match self.question() {
            _ if !self.is_plain() => return None,
            Question::HalfTurn => Sequence::HalfTurn,
            Question::QuarterTurn => Sequence::QuarterTurn,
            _ => Sequence::All,
        };
        sequence.published(self.size())
    }

    /// The row of A059963 with which [`Answer::ByColumn`](crate::Answer::ByColumn) should agree, if
    /// that is the question and the row is built in.
    pub fn published_columns(&self) -> Option<Vec<u128>> {
        let is_asked = self.is_plain() && self.question() == Question::ByColumn;
        let n = self.size() as usize;
        let first: usize = (0..n).sum();
        A059963.get(first..first + n).filter(|_| is_asked).map(<[u128]>::to_vec)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// These identities tie the tables to each other, so a mistyped or shifted term fails them.
    #[test]
    fn the_sequences_agree_with_each_other() {
        let total = |n, question| Problem::plain(n, question).unwrap().published_total().unwrap();
        for n in 2..=27 {
            let [all, half, quarter] = [Question::Total, Question::HalfTurn, Question::QuarterTurn]
                .map(|question| total(n, question).count);
            assert_eq!(8 * Sequence::Unique.published(n).unwrap().count, all + half + 2 * quarter);
        }
        let row = |n, question| Problem::plain(n, question).unwrap().published_columns();
        for n in 1..=12 {
            let sum: u128 = row(n, Question::ByColumn).unwrap().iter().sum();
            assert_eq!(sum, total(n, Question::ByColumn).count);
        }
        assert_eq!([row(13, Question::ByColumn), row(8, Question::Total)], [None, None]);
    }
}
