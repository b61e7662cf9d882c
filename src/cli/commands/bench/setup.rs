//! What a result records about the machine and the program. It holds no host or user name.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::time::{SystemTime, UNIX_EPOCH};

use queencount::Counter;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};

/// A saved result may lack the optional fields.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) cpu: String,
    cores: Option<usize>,
    /// The bytes in each cache of the first core.
    caches: Option<BTreeMap<String, u64>>,
    memory: Option<u64>,
    pub(super) kernel: String,
    pub(super) threads: usize,
    version: Option<String>,
    compiler: Option<String>,
    system: Option<String>,
    date: Option<String>,
}

impl Setup {
    /// The setup of a benchmark that starts now, with the kernel and the threads of `counter`.
    pub(super) fn of(counter: &Counter) -> Self {
        let mut machine = System::new();
        machine.refresh_cpu_list(CpuRefreshKind::nothing());
        machine.refresh_memory();
        let brand = machine.cpus().first().map_or("", |cpu| cpu.brand().trim());
        let system = System::long_os_version().unwrap_or(OS.into());
        // Only the numbers of the release are kept. Whoever builds a kernel can add a name to them.
        let mut release = System::kernel_version().unwrap_or_default();
        release.truncate(release.find(|c| !"0123456789.".contains(c)).unwrap_or(release.len()));
        // A clock that is set before 1970 cannot be formatted.
        let now = SystemTime::now().max(UNIX_EPOCH);
        Self {
            cpu: if brand.is_empty() { format!("unknown {ARCH}") } else { brand.into() },
            cores: System::physical_core_count(),
            caches: Some((0..).map_while(cache).collect())
                .filter(|it: &BTreeMap<_, _>| !it.is_empty()),
            memory: Some(machine.total_memory()),
            kernel: counter.kernel().to_string(),
            threads: counter.threads(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            compiler: Some(env!("QUEENCOUNT_COMPILER").into()),
            system: Some(format!("{system}, release {release}, {ARCH}")),
            date: Some(humantime::format_rfc3339_seconds(now).to_string()),
        }
    }

    /// The name and the value of each field, for a table.
    pub(super) fn facts(&self) -> [(&'static str, Option<String>); 10] {
        let cache = |(name, bytes): (&String, &u64)| format!("{name} {} KiB", bytes >> 10);
        let caches = self.caches.as_ref().map(|all| all.iter().map(cache).collect::<Vec<_>>());
        [
            ("cpu", Some(self.cpu.clone())),
            ("cores", self.cores.map(|cores| cores.to_string())),
            ("caches", caches.map(|caches| caches.join(", "))),
            ("memory", self.memory.map(|bytes| indicatif::HumanBytes(bytes).to_string())),
            ("kernel", Some(self.kernel.clone())),
            ("threads", Some(self.threads.to_string())),
            ("version", self.version.clone()),
            ("compiler", self.compiler.clone()),
            ("system", self.system.clone()),
            ("date", self.date.clone()),
        ]
    }
}

/// The name and the size of a cache, as Linux gives them.
fn cache(index: u32) -> Option<(String, u64)> {
    let folder = format!("/sys/devices/system/cpu/cpu0/cache/index{index}");
    let read = |name| std::fs::read_to_string(format!("{folder}/{name}")).ok();
    let kind = match read("type")?.trim() {
        "Data" => "d",
        "Instruction" => "i",
        _ => "",
    };
    let kibibytes: u64 = read("size")?.trim().strip_suffix('K')?.parse().ok()?;
    Some((format!("L{}{kind}", read("level")?.trim()), kibibytes << 10))
}
