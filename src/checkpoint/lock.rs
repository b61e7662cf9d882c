//! Makes a second run wait for the first, so that they do not compute the same blocks.
//!
//! The lock is on an empty file beside the checkpoint. On Windows and over SMB a lock shuts out
//! readers too, so a lock on the checkpoint itself would hide a running count from `merge`.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use queencount_board::Error;

/// File systems allow 255 bytes, and the name of the lock file is six longer.
const LONGEST_NAME: usize = 249;

/// The lock lasts until this value is dropped, or until its process ends.
#[derive(Debug)]
pub(super) struct Lock {
    path: PathBuf,
    /// It is `None` only while the lock is dropped.
    hold: Option<Hold>,
    process: u32,
}

impl Lock {
    /// Locks the checkpoint at `path`. There is no lock where none can exist: in a folder that
    /// takes no new file, and on a file system without locks.
    pub(super) fn take(checkpoint: &Path) -> Result<Option<Self>, Error> {
        let path = lock_path(checkpoint).map_err(Error::cannot_save(checkpoint))?;
        let refuse = |cause: io::Error| {
            Error::cannot_save(checkpoint)(format!(
                "cannot lock {}: {cause}; if no run is using the checkpoint, delete that file",
                path.display()
            ))
        };
        let file = match open(&path) {
            Err(_) if path.symlink_metadata().is_err() => return Ok(None),
            opened => opened.map_err(refuse)?,
        };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::Locked(checkpoint.into())),
            Err(TryLockError::Error(cause)) if cause.kind() != ErrorKind::Unsupported => {
                return Err(refuse(cause));
            }
            _ => {}
        }
        // The last holder deletes the file, and may have done so since it was opened here.
        let opened = file.try_clone().and_then(Handle::from_file).map_err(refuse)?;
        if !Handle::from_path(&path).is_ok_and(|found| found == opened) {
            return Err(Error::Locked(checkpoint.into()));
        }
        Ok(Some(Self { path, hold: Some(Hold::new(file)), process: std::process::id() }))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.process == std::process::id() {
            // A file that stays behind does no harm: the next run locks it again.
            let _ = fs::remove_file(&self.path);
        } else {
            // This is a forked child, which does not own what its parent holds.
            std::mem::forget(self.hold.take());
        }
    }
}

/// `.NAME.lock`, beside the file that `checkpoint` leads to.
fn lock_path(checkpoint: &Path) -> io::Result<PathBuf> {
    let checkpoint = checkpoint.canonicalize()?;
    let mut name = checkpoint.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if name.len() > LONGEST_NAME {
        name = format!("{:08x}", crc32fast::hash(name.as_bytes()));
    }
    Ok(checkpoint.with_file_name(format!(".{name}.lock")))
}

fn open(path: &Path) -> io::Result<File> {
    if path.symlink_metadata().is_ok_and(|it| !it.is_file() || it.len() > 0) {
        return Err(io::Error::other("it is not an empty file"));
    }
    // The file of another user can be locked even if it can only be read.
    let writable = File::options().read(true).write(true).create(true).truncate(false).open(path);
    writable.or_else(|_| File::open(path))
}

/// Keeps a locked file open.
///
/// A forked child inherits open files, and with them the lock, even after its parent was killed. A
/// mapping keeps the file open too, and Linux can leave a mapping out of every fork.
#[derive(Debug)]
#[expect(dead_code, reason = "the values only have to live")]
enum Hold {
    File(File),
    #[cfg(target_os = "linux")]
    Mapping(memmap2::MmapRaw),
}

impl Hold {
    fn new(file: File) -> Self {
        #[cfg(target_os = "linux")]
        if let Ok(mapping) = memmap2::MmapOptions::new().len(1).map_raw_read_only(&file)
            && mapping.advise(memmap2::Advice::DontFork).is_ok()
        {
            return Self::Mapping(mapping);
        }
        Self::File(file)
    }
}
