//! A file that grows by appends, and that notices when it is not as it was left.
//!
//! It is opened anew for each step. That finds whatever has its name by then, and it makes a network
//! file system look at the server's copy instead of its cache.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::contents;

/// This many bytes hold the checksum and the run id of the last record.
const TAIL_LEN: usize = 64;

#[derive(Debug)]
pub(super) struct GrowingFile {
    /// It is absolute, so that it keeps its meaning if the process changes its folder.
    path: PathBuf,
    /// The length that the file was left with, and its last bytes.
    len: u64,
    tail: Vec<u8>,
    /// The handle of the first append since the last sync. It is told of any write that fails.
    unsynced: Option<File>,
}

impl GrowingFile {
    /// Makes an empty file if there is none. Fails unless the file can be written.
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe could wait for ever, and a device would keep nothing.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        File::options().append(true).create(true).open(path)?;
        Ok(Self { path: std::path::absolute(path)?, len: 0, tail: Vec::new(), unsynced: None })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn read(&self) -> io::Result<Vec<u8>> {
        contents::read(File::open(&self.path)?)
    }

    /// Of the `bytes` that were read, keeps the first `intact_len`, and ends them with a newline.
    pub(super) fn keep(&mut self, bytes: &[u8], intact_len: usize) -> io::Result<()> {
        let intact = &bytes[..intact_len];
        self.note_growth(intact);
        // If the file has grown, its last line was not torn: another run was still writing it.
        if self.path.metadata()?.len() != bytes.len() as u64 {
            return Ok(());
        }
        if intact_len < bytes.len() {
            self.cut_back()?;
        }
        if intact.last().is_some_and(|&byte| byte != b'\n') { self.append("\n") } else { Ok(()) }
    }

    pub(super) fn append(&mut self, lines: &str) -> io::Result<()> {
        let mut file = File::options().append(true).create(true).open(&self.path)?;
        if let Err(cause) = file.write_all(lines.as_bytes()) {
            // A later line must not follow half a line. If this fails too, the next run cuts it off.
            let _ = self.cut_back();
            return Err(cause);
        }
        self.unsynced.get_or_insert(file);
        self.note_growth(lines.as_bytes());
        Ok(())
    }

    /// Puts a new file with this `text` in the old one's place. A crash leaves one or the other.
    pub(super) fn replace(&mut self, text: &str) -> io::Result<()> {
        let target = self.path.canonicalize()?;
        let mut new = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        // Some file systems have no permissions to set.
        let _ = new.as_file().set_permissions(target.metadata()?.permissions());
        new.write_all(text.as_bytes())?;
        sync(new.as_file())?;
        self.unsynced = None;
        new.persist(&target)?;
        self.sync_folder();
        self.len = 0;
        self.note_growth(text.as_bytes());
        Ok(())
    }

    fn note_growth(&mut self, bytes: &[u8]) {
        self.len += bytes.len() as u64;
        self.tail = bytes[bytes.len().saturating_sub(TAIL_LEN)..].into();
    }

    fn cut_back(&self) -> io::Result<()> {
        File::options().write(true).open(&self.path)?.set_len(self.len)
    }

    /// Whether the file still ends where it did, and with the same bytes.
    pub(super) fn is_as_left(&self) -> bool {
        let read_tail = || {
            let (mut file, mut tail) = (File::open(&self.path)?, Vec::new());
            file.seek(SeekFrom::Start(self.len - self.tail.len() as u64))?;
            file.take(TAIL_LEN as u64 + 1).read_to_end(&mut tail).map(|_| tail)
        };
        self.path.is_file() && read_tail().is_ok_and(|tail| tail == self.tail)
    }

    /// Returns once the disk has all that was appended.
    pub(super) fn sync(&mut self) -> io::Result<()> {
        self.unsynced.take().map_or(Ok(()), |file| sync(&file))
    }

    /// Makes a new file's name last. Not every system can open or sync a folder, and the rest works
    /// without it.
    pub(super) fn sync_folder(&self) {
        let folder = self.path.canonicalize().ok().and_then(|it| File::open(it.parent()?).ok());
        let _ = folder.map(|folder| folder.sync_all());
    }
}

fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|refusal| sync_less_fully(file, refusal))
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
