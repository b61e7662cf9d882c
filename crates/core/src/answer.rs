//! What a finished count says.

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
    /// From the number of `all` solutions, and of those that a `half` and a `quarter` turn leave
    /// unchanged. Returns `None` if no board can have these three counts.
    ///
    /// Above n = 1 no solution is its own reflection. So a class has 2 solutions if a quarter turn
    /// leaves them unchanged, 4 if only a half turn does, and 8 otherwise.
    pub fn new(n: u32, all: u128, half: u128, quarter: u128) -> Option<Self> {
        if n <= 1 {
            return Some(Self([all, 0, 0, 0]));
        }
        let of_size =
            |size, solutions: u128| solutions.is_multiple_of(size).then(|| solutions / size);
        let (only_half, neither) = (half.checked_sub(quarter)?, all.checked_sub(half)?);
        Some(Self([0, of_size(2, quarter)?, of_size(4, only_half)?, of_size(8, neither)?]))
    }

    /// For the sizes 1, 2, 4 and 8 in turn: the size, and how many classes have it.
    pub fn by_size(&self) -> [(u32, u128); 4] {
        std::array::from_fn(|i| (1 << i, self.0[i]))
    }

    /// The number of classes, which is the number of solutions up to symmetry (OEIS A002562).
    pub fn unique(&self) -> u128 {
        self.0.iter().sum()
    }
}
