//! The names of the forms in which a placement is written.

use std::fmt;
use std::str::FromStr;

use queencount_simd::names::{self, UnknownName};

/// How a text writes its placements. Each form displays and parses as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// The queen's column in each row: `1 3 0 2`.
    Vector,
    /// A serial number and then a vector: `7 1 3 0 2`.
    Numbered,
    /// The row and the column of each queen: `0 1 1 3 2 0 3 2`.
    Pairs,
    /// Squares by their names in chess: `b1 d2 a3 c4`.
    Chess,
    /// A mark for every square.
    Grid,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Form {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let all = [Self::Vector, Self::Numbered, Self::Pairs, Self::Chess, Self::Grid];
        names::parse("form", text, &all)
    }
}
