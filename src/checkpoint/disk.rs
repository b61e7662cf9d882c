//! A file that only grows, and that notices when its name no longer leads to what it wrote.
//!
//! Every write appends. Where locks hold only within one node, two runs can have the file open at
//! once, and neither may overwrite the lines of the other.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::contents;
use super::line::LONGEST_LINE;

/// This many bytes hold the checksum and the run id of the last record.
const TAIL_LEN: usize = 64;

#[derive(Debug)]
pub(super) struct AppendFile {
    file: Handle,
    /// It is absolute, so that it keeps its meaning if the process changes its folder.
    path: PathBuf,
    /// The last bytes that were read or written here, and the offset at which they end.
    tail: Vec<u8>,
    tail_end: u64,
}

impl AppendFile {
    /// Opens the file, or makes an empty one.
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe could wait for ever, and a device would keep nothing.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::options().read(true).append(true).create(true).open(path)?;
        let (file, path) = (Handle::from_file(file)?, std::path::absolute(path)?);
        Ok(Self { file, path, tail: Vec::new(), tail_end: 0 })
    }

    pub(super) fn file(&self) -> &File {
        self.file.as_file()
    }

    pub(super) fn absolute_path(&self) -> &Path {
        &self.path
    }

    pub(super) fn read(&self) -> io::Result<Vec<u8>> {
        self.file().rewind()?;
        contents::read(self.file())
    }

    /// Of the `bytes` that were read, keeps the first `intact_len`, and ends them with a newline.
    pub(super) fn keep(&mut self, bytes: &[u8], intact_len: usize) -> io::Result<()> {
        let intact = &bytes[..intact_len];
        self.remember(intact, intact_len as u64);
        // If the file has grown, its last line was not torn: another run was still writing it.
        if self.file().metadata()?.len() != bytes.len() as u64 {
            return Ok(());
        }
        if intact_len < bytes.len() {
            self.truncate(self.tail_end)?;
        }
        if intact.last().is_some_and(|&byte| byte != b'\n') { self.append("\n") } else { Ok(()) }
    }

    pub(super) fn append(&mut self, lines: &str) -> io::Result<()> {
        if let Err(cause) = self.file().write_all(lines.as_bytes()) {
            // A later line must not follow half a line. If this fails too, the next run cuts it off.
            let _ = self.cut_off_torn_line();
            return Err(cause);
        }
        let end = self.file().stream_position()?;
        self.remember(lines.as_bytes(), end);
        Ok(())
    }

    fn remember(&mut self, bytes: &[u8], end: u64) {
        self.tail = bytes[bytes.len().saturating_sub(TAIL_LEN)..].into();
        self.tail_end = end;
    }

    fn read_at(&self, start: u64, len: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file().seek(SeekFrom::Start(start))?;
        self.file().take(len).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn cut_off_torn_line(&self) -> io::Result<()> {
        let len = self.file().metadata()?.len();
        let start = len.saturating_sub(LONGEST_LINE as u64).max(self.tail_end);
        let bytes = self.read_at(start, LONGEST_LINE as u64)?;
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        if whole < bytes.len() { self.truncate(start + whole as u64) } else { Ok(()) }
    }

    /// Windows cannot shorten a file through a handle that appends.
    fn truncate(&self, len: u64) -> io::Result<()> {
        let file = Handle::from_file(File::options().write(true).open(&self.path)?)?;
        if file == self.file { file.as_file().set_len(len) } else { Ok(()) }
    }

    /// Whether the path still leads to this file, and nobody has written over it.
    pub(super) fn is_in_place(&self) -> bool {
        let len = self.tail.len() as u64;
        is_at(&self.file, &self.path)
            && self.read_at(self.tail_end.saturating_sub(len), len).is_ok_and(|it| it == self.tail)
    }

    /// Returns once the disk has all that was written.
    pub(super) fn sync(&self) -> io::Result<()> {
        self.file().sync_data().or_else(|refusal| sync_less_fully(self.file(), refusal))
    }

    /// Makes a new file's name last. Not every system can open or sync a folder, and the rest works
    /// without it.
    pub(super) fn sync_folder(&self) {
        let folder = self.path.canonicalize().ok().and_then(|it| File::open(it.parent()?).ok());
        let _ = folder.map(|folder| folder.sync_all());
    }
}

/// Whether `path` leads to the open `file`.
pub(super) fn is_at(file: &Handle, path: &Path) -> bool {
    path.is_file() && Handle::from_path(path).is_ok_and(|found| found == *file)
}

/// On macOS the standard library asks the drive to empty its cache, which network volumes refuse.
/// They still take a plain `fsync`. Any other error means lost data, which a second try would hide.
#[cfg(unix)]
fn sync_less_fully(file: &File, error: io::Error) -> io::Result<()> {
    use rustix::io::Errno;

    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY];
    match Errno::from_io_error(&error) {
        Some(errno) if refusals.contains(&errno) => Ok(rustix::fs::fsync(file)?),
        _ => Err(error),
    }
}

#[cfg(not(unix))]
fn sync_less_fully(_: &File, error: io::Error) -> io::Result<()> {
    Err(error)
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::sync_less_fully;

    #[test]
    fn a_refused_sync_is_tried_another_way_and_a_failed_one_is_not() {
        let file = tempfile::tempfile().unwrap();
        let outcomes = [Errno::NOTSUP, Errno::INVAL, Errno::IO, Errno::NOSPC]
            .map(|errno| sync_less_fully(&file, errno.into()).is_ok());
        assert_eq!(outcomes, [true, true, false, false]);
    }
}
