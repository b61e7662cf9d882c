//! What a result records about the machine and the program. It holds no host or user name.

use std::env::consts::{ARCH, OS};
use std::time::{SystemTime, UNIX_EPOCH};

use queencount::Counter;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// The optional fields are those that release 0.1.0 did not always record.
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) cpu: String,
    pub(super) kernel: String,
    pub(super) threads: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) compiler: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system: Option<String>,
    /// When the benchmark started, in UTC, as RFC 3339 writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<String>,
}

impl Setup {
    /// The setup of a benchmark that starts now, with the kernel and the threads of `counter`.
    pub(super) fn of(counter: &Counter) -> Self {
        // A clock that is set before 1970 cannot be formatted.
        let now = SystemTime::now().max(UNIX_EPOCH);
        Self {
            cpu: cpu_model(),
            kernel: counter.kernel().to_string(),
            threads: counter.threads(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            compiler: Some(env!("QUEENCOUNT_COMPILER").into()),
            system: Some(operating_system()),
            date: Some(humantime::format_rfc3339_seconds(now).to_string()),
        }
    }

    /// The name and the value of each field, for a table.
    pub(super) fn facts(&self) -> [(&'static str, String); 7] {
        let recorded = |field: &Option<String>| field.clone().unwrap_or("not recorded".into());
        [
            ("cpu", self.cpu.clone()),
            ("kernel", self.kernel.clone()),
            ("threads", self.threads.to_string()),
            ("version", recorded(&self.version)),
            ("compiler", recorded(&self.compiler)),
            ("system", recorded(&self.system)),
            ("date", recorded(&self.date)),
        ]
    }
}

fn cpu_model() -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|it| !it.is_empty());
    brand.map_or_else(|| format!("unknown {ARCH}"), str::to_string)
}

fn operating_system() -> String {
    let name = System::long_os_version().unwrap_or(OS.into());
    // Only the numbers of the release are kept. Whoever builds a kernel can put a name after them.
    let release = System::kernel_version().unwrap_or_default();
    match release.split(|c: char| !c.is_ascii_digit() && c != '.').next() {
        None | Some("") => format!("{name}, {ARCH}"),
        Some(numbers) => format!("{name}, release {numbers}, {ARCH}"),
    }
}
