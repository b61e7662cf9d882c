//! The versions of a method's plan.

use std::fmt;

use crate::Error;

/// A version of a method's plan. docs/units.md defines each, and a released one never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Version {
    /// For the total and the classes of a plain board; by backtracking, also for its columns.
    V1 = 1,
    /// For every board and every question.
    V2,
    /// For the total and the classes of a plain board of even size from 10 to 30, by split.
    V3,
    /// For the symmetric solutions, by split.
    V4,
    /// For the solutions that a quarter turn leaves unchanged, by split.
    V5,
}

impl Version {
    const ALL: [Self; 5] = [Self::V1, Self::V2, Self::V3, Self::V4, Self::V5];

    /// The number by which files and options name it.
    pub fn number(self) -> u32 {
        self as u32
    }
}

impl TryFrom<u32> for Version {
    type Error = Error;

    fn try_from(number: u32) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|version| version.number() == number).ok_or_else(|| {
            let newest = Self::ALL.len();
            Error::Unsupported(format!(
                "there is no plan {number}: this release has plans 1 to {newest}"
            ))
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}
