//! An estimated count, and how it is written.

use std::f64::consts::LN_10;
use std::fmt;

use queencount_core::sampling::Tally;

/// What is known of a number of solutions. It displays as `about 2.39e117 ± 1.0%`, or as the
/// reason why there is no figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EstimatedCount {
    /// It was counted.
    Exact(u128),
    /// It is the mean of samples that can be trusted.
    Sampled {
        /// The count's logarithm to base 10.
        log10: f64,
        /// One standard error, as a share of the count.
        relative_error: f64,
    },
    /// The samples are too few or too uneven to trust.
    Untrusted,
    /// No sample was a solution, but there may be some.
    NoneFound,
}

impl EstimatedCount {
    pub(super) fn of(tally: &Tally) -> Self {
        if tally.is_trusted() {
            Self::Sampled {
                log10: tally.log_mean() / LN_10,
                relative_error: tally.relative_error(),
            }
        } else if tally.found_nothing() && tally.samples() > 0 {
            Self::NoneFound
        } else {
            Self::Untrusted
        }
    }

    /// The logarithm to base 10, if there is a figure. That of 0 is minus infinity.
    pub fn log10(self) -> Option<f64> {
        match self {
            Self::Exact(count) => Some((count as f64).log10()),
            Self::Sampled { log10, .. } => Some(log10),
            Self::Untrusted | Self::NoneFound => None,
        }
    }

    /// One standard error as a share of the count, if there is a figure.
    pub fn relative_error(self) -> Option<f64> {
        match self {
            Self::Exact(_) => Some(0.0),
            Self::Sampled { relative_error, .. } => Some(relative_error),
            Self::Untrusted | Self::NoneFound => None,
        }
    }

    /// The count and its standard error as whole numbers in decimal, if there is a figure.
    pub fn in_decimal(self) -> Option<(String, String)> {
        match self {
            Self::Exact(count) => Some((count.to_string(), "0".into())),
            Self::Sampled { log10, relative_error } => {
                // A float holds 15 digits, and the rest are written as zeros.
                let zeros = (log10.floor() - 14.0).max(0.0);
                let count = 10_f64.powf(log10 - zeros);
                let write = |digits: f64| format!("{digits:.0}{}", "0".repeat(zeros as usize));
                Some((write(count.max(1.0)), write((count * relative_error).ceil().max(1.0))))
            }
            Self::Untrusted | Self::NoneFound => None,
        }
    }
}

impl fmt::Display for EstimatedCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exact(count) => write!(f, "{count}, by counting"),
            Self::Sampled { log10, relative_error } => {
                // The figure ends about where the error begins, and the error has two digits.
                let decimals = (-relative_error.log10()).ceil().clamp(1.0, 6.0) as usize;
                let scale = 10_f64.powi(decimals as i32);
                let mut exponent = log10.floor();
                let mut figure = (10_f64.powf(log10 - exponent) * scale).round() / scale;
                if figure >= 10.0 {
                    (figure, exponent) = (figure / 10.0, exponent + 1.0);
                }
                let percent = 100.0 * relative_error;
                write!(f, "about {figure:.decimals$}e{exponent} ± {percent:.*}%", decimals - 1)
            }
            Self::Untrusted => {
                f.write_str("unknown: the samples are too few or too uneven to trust")
            }
            Self::NoneFound => {
                f.write_str("unknown: no sample was a solution, but there may be some")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_is_written_to_the_digits_that_its_error_allows() {
        let sampled = |figure: f64, exponent: f64, relative_error| EstimatedCount::Sampled {
            log10: figure.log10() + exponent,
            relative_error,
        };
        assert_eq!(sampled(2.4012, 117.0, 0.003).to_string(), "about 2.401e117 ± 0.30%");
        assert_eq!(sampled(9.999, 2157.0, 0.07).to_string(), "about 1.00e2158 ± 7.0%");
        assert_eq!(sampled(9.6, -1.0, 0.15).to_string(), "about 9.6e-1 ± 15%");
        assert_eq!(sampled(2.5, 3.0, 0.0101).in_decimal(), Some(("2500".into(), "26".into())));
        let (count, error) = sampled(2.5678, 400.0, 0.05).in_decimal().unwrap();
        assert_eq!(
            (&count[..4], count.len(), &error[..4], error.len()),
            ("2567", 401, "1283", 400)
        );
    }
}
