//! Counts sets. Frozen plans number their units with this, and the choice of a method rests on it.

/// How many sets of `k` there are among `n`.
pub(crate) fn binomial(n: u32, k: u32) -> u64 {
    (0..k).fold(1, |ways, i| ways * u64::from(n.saturating_sub(i)) / u64::from(i + 1))
}
