//! The versions of a method's plan.

use std::fmt;

use crate::split::{Plan3, Plan6};
use crate::{Error, Method, Problem, Question};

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
    /// For the solutions that a half turn leaves unchanged on a board of even size from 8, by split.
    V6,
}

impl Version {
    const ALL: [Self; 6] = [Self::V1, Self::V2, Self::V3, Self::V4, Self::V5, Self::V6];

    /// The number by which files and options name it.
    pub fn number(self) -> u32 {
        self as u32
    }

    /// The fastest one that can count `problem` by `method`.
    pub(super) fn fastest(problem: &Problem, method: Method) -> Self {
        let special = [Self::V6, Self::V5, Self::V4, Self::V3, Self::V1];
        special.into_iter().find(|it| it.serves(problem, method)).unwrap_or(Self::V2)
    }

    /// Whether it can count `problem` by `method`, as long as the method can take a board so large.
    pub(super) fn serves(self, problem: &Problem, method: Method) -> bool {
        let (n, question) = (problem.size() as usize, problem.question());
        let is_total =
            problem.is_plain() && matches!(question, Question::Total | Question::ByClass);
        match (method, self) {
            (Method::Backtrack, Self::V1) => {
                is_total || problem.is_plain() && question == Question::ByColumn
            }
            (Method::Backtrack, _) => self == Self::V2,
            (Method::Split, Self::V1) => is_total,
            (Method::Split, Self::V2) => !question.is_of_a_turn(),
            (Method::Split, Self::V3) => is_total && Plan3::serves(n),
            (Method::Split, Self::V4) => question.is_of_a_turn(),
            (Method::Split, Self::V5) => question == Question::QuarterTurn,
            (Method::Split, Self::V6) => question == Question::HalfTurn && Plan6::serves(n),
        }
    }

    /// What it serves, in words.
    pub(super) fn purpose(self) -> &'static str {
        match self {
            Self::V1 => "the total of a plain board, and by backtrack for its columns",
            Self::V2 => "every count but the symmetric solutions by split",
            Self::V3 => {
                "the total and the classes by split, on plain boards of even size from 10 to 30"
            }
            Self::V4 => "symmetric solutions, by split",
            Self::V5 => "the quarter turn, by split",
            Self::V6 => "the half turn by split, on boards of even size from 8",
        }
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
