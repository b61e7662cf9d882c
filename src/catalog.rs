//! The two ways to count, and the plan that each makes for a size.

use std::fmt;

use crate::backtrack::BacktrackPlan;
use crate::error::{Error, MAX_N};
use crate::plan::Plan;
use crate::split::SplitPlan;

/// How to count. The methods share no counting logic, so each checks the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Counts the black and the white squares apart, and multiplies. Far faster.
    #[default]
    Split,
    /// Visits every solution by bitmask backtracking.
    Backtrack,
}

impl Method {
    pub(crate) const ALL: [Self; 2] = [Self::Split, Self::Backtrack];

    pub(crate) fn plan(self, n: u32) -> Result<Box<dyn Plan>, Error> {
        match self {
            _ if n > MAX_N => Err(Error::SizeTooLarge(n)),
            Self::Split => Ok(Box::new(SplitPlan::new(n as usize))),
            Self::Backtrack => Ok(Box::new(BacktrackPlan::new(n as usize))),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Split => "split",
            Self::Backtrack => "backtrack",
        })
    }
}
