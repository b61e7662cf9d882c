//! The two ways to count.

use std::fmt;
use std::str::FromStr;

use queencount_simd::names::{self, UnknownName};

/// How to count. The methods share no counting logic, so each checks the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Counts the black and the white squares apart, and multiplies; for the quarter turn, the outer
    /// and the inner queens. It is far faster, unless the board is nearly full or has few open
    /// squares.
    #[default]
    Split,
    /// Visits every solution by bitmask backtracking.
    Backtrack,
}

impl Method {
    pub const ALL: [Self; 2] = [Self::Split, Self::Backtrack];
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Split => "split",
            Self::Backtrack => "backtrack",
        })
    }
}

impl FromStr for Method {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        names::parse("method", text, &Self::ALL)
    }
}
