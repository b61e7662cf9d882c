//! Reads a text that the user names, from a file or standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::cli::failure::Failure;

/// The name of `path` in messages; `-` is standard input.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// The text at `path`, if it has at most `mebibytes`. UTF-16 is known by its byte order mark,
/// and no such mark is left at the start.
pub(crate) fn read(path: &Path, mebibytes: u64) -> Result<String, Failure> {
    let fault = |cause: &str| Failure::Input(format!("{}: {cause}", name(path)));
    let bytes = read_up_to(path, mebibytes << 20).map_err(|error| fault(&error.to_string()))?;
    let bytes = bytes.ok_or_else(|| fault(&format!("too large: the limit is {mebibytes} MiB")))?;
    let mut text = String::from_utf8(bytes)
        .unwrap_or_else(|other| encoding_rs::UTF_8.decode(other.as_bytes()).0.into_owned());
    if text.contains('\0') {
        return Err(fault("this is not text; save it as UTF-8 text or CSV"));
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}

fn read_up_to(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        let file = File::open(path)?;
        if file.metadata()?.len() > limit {
            return Ok(None);
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    let length = source.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= limit).then_some(bytes))
}
