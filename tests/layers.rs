//! Each folder of the library imports only from the layers below it, so there are no circles.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 10] = [
    "names",
    "simd",
    "error",
    "board",
    "plan",
    "backtrack",
    "split",
    "catalog",
    "checkpoint",
    "run",
];

fn rust_files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then_some(path)),
    }
}

#[test]
fn imports_point_only_to_lower_layers() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports = 0;
    for file in rust_files(source.clone()) {
        let first = file.strip_prefix(&source).unwrap().iter().next().unwrap().to_str().unwrap();
        let layer = first.trim_end_matches(".rs");
        if ["lib", "main", "cli"].contains(&layer) || file.ends_with("tests.rs") {
            continue;
        }
        let height = LAYERS.iter().position(|it| *it == layer).expect("every folder has a layer");
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        for line in code.filter(|line| !line.trim_start().starts_with("//")) {
            for path in line.split("crate::").skip(1).filter(|_| !line.contains("$crate")) {
                let name = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                assert!(LAYERS[..=height].contains(&name), "{}: {line}", file.display());
                // The two methods check each other, so neither may lean on the other.
                assert!((layer, name) != ("split", "backtrack"), "{}: {line}", file.display());
                imports += 1;
            }
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}
