//! Sets scores against an earlier result, and says what else differs besides the CPU.

use serde::{Deserialize, Serialize};

use super::scores::{Row, Scores};
use super::setup::Setup;

#[derive(Serialize, Deserialize)]
pub(super) struct Comparison {
    /// The setup of the earlier result.
    pub(super) saved: Setup,
    differences: Vec<Difference>,
}

/// A part of the setup that changes the scores of one and the same CPU.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Difference {
    Kernel,
    Threads,
    Compiler,
}

impl Difference {
    /// A sentence that describes the difference, if the two setups are known to have it.
    fn between(self, here: &Setup, saved: &Setup) -> Option<String> {
        let (subject, here, saved, effect) = match self {
            Self::Kernel => {
                ("kernels", here.kernel.clone(), saved.kernel.clone(), "the vector scores")
            }
            Self::Threads => (
                "thread counts",
                here.threads.to_string(),
                saved.threads.to_string(),
                "the scores on all threads",
            ),
            Self::Compiler => {
                ("compilers", here.compiler.clone()?, saved.compiler.clone()?, "all scores")
            }
        };
        (here != saved).then(|| {
            format!(
                "The {subject} differ: {here} here, and {saved} in the saved result. \
                 This affects {effect}."
            )
        })
    }
}

impl Scores {
    /// Gives each row its ratio to `earlier`, which must have the same signature.
    pub(super) fn compare_with(&mut self, earlier: Scores) {
        for row in &mut self.rows {
            let counterpart = earlier.counterpart_of(row, self.setup.threads);
            row.to_saved = counterpart.map(|saved| row.score / saved.score);
        }
        let mut differences = vec![Difference::Kernel, Difference::Threads, Difference::Compiler];
        differences.retain(|it| it.between(&self.setup, &earlier.setup).is_some());
        self.against = Some(Comparison { saved: earlier.setup, differences });
    }

    /// A row on all threads is compared with all threads here, however many those were. Any other
    /// row is compared with the same number of threads.
    fn counterpart_of(&self, row: &Row, all_threads: usize) -> Option<&Row> {
        let mut of_load = self.rows.iter().filter(|own| own.load == row.load);
        if row.threads > 1 && row.threads == all_threads {
            of_load.max_by_key(|own| own.threads)
        } else {
            of_load.find(|own| own.threads == row.threads)
        }
    }

    /// What a reader must know before trusting the ratios.
    pub(super) fn notes(&self) -> Vec<String> {
        let Some(Comparison { saved, differences }) = &self.against else { return Vec::new() };
        let mut notes: Vec<String> =
            differences.iter().filter_map(|it| it.between(&self.setup, saved)).collect();
        if self.setup.compiler.is_none() || saved.compiler.is_none() {
            notes.push(
                "The compilers may differ: at least one result does not record its own.".into(),
            );
        }
        notes
    }
}
