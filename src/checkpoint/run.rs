//! What a checkpoint says about each run that computed some of its records.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::str::FromStr;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::text::serde_as_text;

/// Every record repeats its run's id, so the id is short. Should two runs ever share one, they
/// would merely fail to confirm each other.
const ID_DIGITS: usize = 12;

/// Twelve random hexadecimal digits that tell one [`Run`] from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(u64);

impl RunId {
    /// The keys of a `RandomState` come from the operating system, so cloned machines that start
    /// at the same moment still get different ids. Forked processes inherit the keys.
    pub(crate) fn random() -> Self {
        let process = (std::process::id(), SystemTime::now());
        Self(RandomState::new().hash_one(process) >> (64 - 4 * ID_DIGITS))
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:0ID_DIGITS$x}", self.0)
    }
}

impl FromStr for RunId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let id = u64::from_str_radix(text, 16).ok().filter(|_| text.len() == ID_DIGITS);
        id.map(Self).ok_or("a run's id has twelve hexadecimal digits")
    }
}

serde_as_text!(RunId);

/// One start of a count or of an audit that saved records. It names no host and no user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// What its records name it by.
    pub id: RunId,
    /// The version of queencount.
    pub version: String,
    /// When it started, in UTC, such as `2026-03-01T12:00:00Z`.
    pub date: String,
    /// The model of the CPU.
    pub cpu: String,
    /// The model of each GPU that it was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gpus: Vec<String>,
    /// Whether it was an audit, which recomputed the records of other files.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub audit: bool,
    /// The seed of an audit's sample, with which that audit can be resumed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
}

impl Run {
    /// A count that starts now, on this machine.
    pub(crate) fn starting(gpus: Vec<String>) -> Self {
        let now = SystemTime::now().max(UNIX_EPOCH);
        Self {
            id: RunId::random(),
            version: env!("CARGO_PKG_VERSION").into(),
            date: humantime::format_rfc3339_seconds(now).to_string(),
            cpu: cpu_model(),
            gpus,
            audit: false,
            seed: None,
        }
    }
}

fn cpu_model() -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|it| !it.is_empty());
    brand.map_or_else(|| format!("unknown {}", std::env::consts::ARCH), str::to_string)
}
