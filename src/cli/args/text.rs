//! Turns the bytes of a file or of standard input into text. Every input passes through here.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::cli::failure::Failure;

/// The name of `path` in messages; `-` is standard input.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// The text at `path`, if it has at most `mebibytes`.
pub(crate) fn read(path: &Path, mebibytes: u64) -> Result<String, Failure> {
    let fault = |cause: &str| Failure::Input(format!("{}: {cause}", name(path)));
    let text = read_up_to(path, mebibytes << 20).map_err(|error| fault(&error.to_string()))?;
    text.ok_or_else(|| fault(&format!("too large: the limit is {mebibytes} MiB")))
}

fn read_up_to(path: &Path, limit: u64) -> io::Result<Option<String>> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        let file = File::open(path)?;
        if file.metadata()?.len() > limit {
            return Ok(None);
        }
        Box::new(file)
    };
    let mut source = source.take(limit + 1);
    let text = decode(BufReader::with_capacity(1 << 16, &mut source)).collect::<io::Result<_>>()?;
    Ok((source.limit() > 0).then_some(text))
}

/// The text at `path`, however long, as [`decode`] gives it.
pub(crate) fn pieces(path: &Path) -> io::Result<impl Iterator<Item = io::Result<String>> + use<>> {
    let source: Box<dyn Read + Send> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    Ok(decode(BufReader::with_capacity(1 << 16, source)))
}

/// The text of `input`, piece by piece as its bytes arrive. It is UTF-8, or UTF-16 if it starts
/// with a byte order mark.
pub(crate) fn decode(mut input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    let mut decoder = Some(encoding_rs::UTF_8.new_decoder());
    std::iter::from_fn(move || {
        let mut current = decoder.take()?;
        let bytes = match input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                decoder = Some(current);
                return Some(Ok(String::new()));
            }
            Err(error) => return Some(Err(error)),
            Ok(bytes) => bytes,
        };
        let is_last = bytes.is_empty();
        let mut piece = String::with_capacity(current.max_utf8_buffer_length(bytes.len())?);
        let (_, length, _) = current.decode_to_string(bytes, &mut piece, is_last);
        input.consume(length);
        if piece.contains('\0') {
            return Some(Err(io::Error::other("this is not text; save it as UTF-8 text or CSV")));
        }
        decoder = (!is_last).then_some(current);
        Some(Ok(piece))
    })
}
