//! Builds the stand-in for NVIDIA's driver; see driver.cpp. It needs a C++ compiler: `CXX`, or `c++`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Holds `libcuda.so`. It is kept beside the test programs, under the hash of its sources.
pub static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join(super::SHIM_SOURCES);
    let mut hasher = DefaultHasher::new();
    for name in ["mod.rs", "warp.h", "warp.cpp", "kernels.cpp", "driver.cpp", "../src/kernel.cu"] {
        std::fs::read(sources.join(name)).unwrap().hash(&mut hasher);
    }
    compiler().hash(&mut hasher);
    let folder =
        std::env::current_exe().unwrap().with_file_name(format!("shim-{:x}", hasher.finish()));
    if !folder.exists() {
        let scratch = tempfile::tempdir_in(folder.parent().unwrap()).unwrap();
        build(&sources, scratch.path());
        // This fails if another test program was quicker, which is as good.
        let _ = std::fs::rename(scratch.path(), &folder);
    }
    folder
});

fn compiler() -> String {
    std::env::var("CXX").unwrap_or("c++".into())
}

fn build(sources: &Path, folder: &Path) {
    let compile = |options: &str, files: &[&str]| {
        let mut command = Command::new(compiler());
        command
            .args("-std=gnu++17 -O2 -fPIC -fvisibility=hidden -ftls-model=initial-exec".split(' '));
        command.args("-Wall -Wextra -Wno-unknown-pragmas".split(' ')).args(options.split(' '));
        command.args(files.iter().map(|file| sources.join(file))).current_dir(folder);
        let status = command.status().expect("the tests of the GPU kernel need a C++ compiler");
        assert!(status.success(), "the shim does not compile");
    };
    compile("-c -fsanitize=thread", &["kernels.cpp"]);
    let link = "-shared -pthread -Wl,-soname,libcuda.so,-z,defs -o libcuda.so kernels.o";
    compile(link, &["warp.cpp", "driver.cpp"]);
}
