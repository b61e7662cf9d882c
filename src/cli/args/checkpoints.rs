//! The names of checkpoints to read, which may be patterns.
//!
//! The shells of Windows hand `q26-*.ckpt` to a program as it is. Elsewhere a quoted pattern lets
//! one `--skip` name many files, and gets around the limit on the length of a command.

use std::path::{Path, PathBuf};

use glob::MatchOptions;

use crate::cli::failure::Failure;

/// Replaces each pattern by the files that match it. A name that exists is never a pattern.
pub(crate) fn expand(names: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for name in names {
        match name.to_str().filter(|text| text.contains(['*', '?', '['])) {
            Some(pattern) if name.symlink_metadata().is_err() => files.extend(matches(pattern)?),
            _ => files.push(name.clone()),
        }
    }
    Ok(files)
}

fn matches(pattern: &str) -> Result<Vec<PathBuf>, Failure> {
    let refuse = |cause: String| Failure::Input(format!("cannot use {pattern}: {cause}"));
    let options = MatchOptions { case_sensitive: !cfg!(windows), ..MatchOptions::new() };
    let found = glob::glob_with(pattern, options);
    let found = found.map_err(|cause| refuse(format!("no file has this name, and {cause}")))?;
    let mut found: Vec<PathBuf> =
        found.collect::<Result<_, _>>().map_err(|cause| refuse(cause.to_string()))?;
    // Lock files are hidden. The option of `glob` for this panics on a name that is not Unicode.
    found.retain(|path| !is_hidden(path) || is_hidden(Path::new(pattern)));
    if found.is_empty() {
        return Err(refuse("no file has this name or matches it".into()));
    }
    Ok(found)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// A name in `folder` that no file has yet, since one that is there may be of another count.
pub(crate) fn unused_name(folder: &Path, stem: &str) -> PathBuf {
    let numbered = (2_u64..).map(|number| format!("{stem}.{number}.ckpt"));
    let mut paths = [format!("{stem}.ckpt")].into_iter().chain(numbered).map(|it| folder.join(it));
    paths.find(|path| path.symlink_metadata().is_err()).expect("the numbers do not end")
}

/// Whether both names lead to one file.
pub(crate) fn is_same(first: &Path, second: &Path) -> bool {
    // Opening a pipe to find out could wait for ever.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}
