//! A bound on how many queens fit on one colour, which rules out the most lopsided terms.

/// Returns false only if this many queens cannot all stand on one colour of a board of `n`.
///
/// Measure rows and columns from the centre. Then (r + c)² + (r - c)² = 2r² + 2c² for each queen.
/// Diagonals of one colour are two apart, so over q queens the left side sums to at least
/// 2(q³ - q)/3. The right side sums to at most what the q outermost lines give.
pub fn can_share_a_colour(n: usize, queens: usize) -> bool {
    let twice_the_distance = |rank: usize| n - 1 - rank / 2 * 2;
    let most: usize = (0..queens).map(|rank| twice_the_distance(rank).pow(2)).sum();
    2 * (queens.pow(3) - queens) <= 3 * most
}
