//! The mean of independent samples, its error, and whether those can be trusted.

/// An error is believed only from this many samples,
const FEWEST_SAMPLES: u64 = 100;
/// and only if their weight is spread as if over this many equal ones.
const FEWEST_EFFECTIVE_SAMPLES: f64 = 30.0;

/// The sums of some samples. They are kept as natural logarithms, since counts pass 10^2000.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    samples: u64,
    log_sum: f64,
    log_sum_of_squares: f64,
}

impl Default for Tally {
    fn default() -> Self {
        Self { samples: 0, log_sum: f64::NEG_INFINITY, log_sum_of_squares: f64::NEG_INFINITY }
    }
}

impl Tally {
    pub fn add(&mut self, log_weight: f64) {
        self.samples += 1;
        self.log_sum = log_sum(self.log_sum, log_weight);
        self.log_sum_of_squares = log_sum(self.log_sum_of_squares, 2.0 * log_weight);
    }

    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// Whether every sample was zero.
    pub fn found_nothing(&self) -> bool {
        self.log_sum == f64::NEG_INFINITY
    }

    pub fn log_mean(&self) -> f64 {
        self.log_sum - (self.samples as f64).ln()
    }

    /// The standard error of the mean, as a share of it.
    pub fn relative_error(&self) -> f64 {
        let samples = self.samples as f64;
        ((samples / self.effective_samples() - 1.0).max(0.0) / (samples - 1.0)).sqrt()
    }

    /// The logarithm of the weight of a sample that is picked by weight, on average.
    pub fn log_typical_weight(&self) -> f64 {
        self.log_sum_of_squares - self.log_sum
    }

    /// Whether the samples are many enough, and even enough, for the error to be believed.
    pub fn is_trusted(&self) -> bool {
        self.samples >= FEWEST_SAMPLES && self.effective_samples() >= FEWEST_EFFECTIVE_SAMPLES
    }

    fn effective_samples(&self) -> f64 {
        (2.0 * self.log_sum - self.log_sum_of_squares).exp()
    }
}

/// The logarithm of the sum of two numbers, from their logarithms.
pub(super) fn log_sum(a: f64, b: f64) -> f64 {
    let (low, high) = (a.min(b), a.max(b));
    if low == f64::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() }
}
