//! What a finished count says.

use crate::{Error, Problem};

/// The answer to a [`Question`](crate::Question).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The number of solutions; for a half or a quarter turn, of those that it leaves unchanged.
    Total(u128),
    /// Entry c is the number of solutions with the first row's queen in column c.
    ByColumn(Vec<u128>),
    /// Entry `[r][c]` is the number of solutions with a queen in row r and column c.
    BySquare(Vec<Vec<u128>>),
    /// The classes of solutions under rotation and reflection.
    ByClass(Classes),
}

/// The classes that the solutions of a plain board form under rotation and reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classes([u128; 4]);

impl Classes {
    /// From the number of `all` solutions of `problem`, and of those among them that a `half` and a
    /// `quarter` turn leave unchanged.
    ///
    /// Above n = 1 no solution is its own reflection. So a class has 2 solutions if a quarter turn
    /// leaves them unchanged, 4 if only a half turn does, and 8 otherwise.
    ///
    /// # Errors
    /// [`Error::Inconsistent`] if no board can have these three counts.
    pub fn of(problem: &Problem, [all, half, quarter]: [u128; 3]) -> Result<Self, Error> {
        if problem.size() <= 1 {
            return Ok(Self([all, 0, 0, 0]));
        }
        let of_size = |size, solutions: Option<u128>| {
            solutions.filter(|it| it.is_multiple_of(size)).map(|it| it / size).ok_or_else(|| {
                Error::Inconsistent(format!(
                    "the count of {problem} is wrong: {all} solutions, with {half} unchanged by a \
                     half turn and {quarter} by a quarter turn, make no whole classes"
                ))
            })
        };
        let (only_half, neither) = (half.checked_sub(quarter), all.checked_sub(half));
        Ok(Self([0, of_size(2, Some(quarter))?, of_size(4, only_half)?, of_size(8, neither)?]))
    }

    /// For the sizes 1, 2, 4 and 8 in turn: the size, and how many classes have it.
    pub fn by_size(&self) -> [(u32, u128); 4] {
        std::array::from_fn(|i| (1 << i, self.0[i]))
    }

    /// The number of classes that have one of these sizes.
    pub fn of_sizes(&self, sizes: &[u32]) -> u128 {
        self.by_size().iter().filter(|(size, _)| sizes.contains(size)).map(|(_, count)| count).sum()
    }

    /// The number of classes, which is the number of solutions up to symmetry (OEIS A002562).
    pub fn unique(&self) -> u128 {
        self.0.iter().sum()
    }
}
