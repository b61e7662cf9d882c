//! Keeps two runs from working on one checkpoint.
//!
//! The lock is on an empty file beside the checkpoint. On Windows and over SMB a lock shuts out
//! readers too, so a lock on the checkpoint itself would hide a running count from `merge`.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::disk::is_at;
use queencount_board::Error;

/// The lock lasts until this value is dropped, or until its process ends.
#[derive(Debug)]
pub(super) struct Lock {
    path: PathBuf,
    file: Handle,
}

impl Lock {
    /// Locks the checkpoint at `path`, which is open as `file`. If no file can be made beside it,
    /// `file` itself is locked until it is closed, and there is no value to keep.
    pub(super) fn take(path: &Path, file: &File) -> Result<Option<Self>, Error> {
        // Release 0.1.0 locks the checkpoint itself, and may be running.
        try_lock(file, path)?;
        let Some((lock_path, lock_file)) = Self::open_beside(path) else { return Ok(None) };
        try_lock(lock_file.as_file(), path)?;
        // The last holder deletes the file, and may have done so since it was opened here.
        if !is_at(&lock_file, &lock_path) {
            return Err(Error::Locked(path.into()));
        }
        file.unlock().map_err(Error::cannot_save(path))?;
        Ok(Some(Self { path: lock_path, file: lock_file }))
    }

    /// Opens `.NAME.lock` beside the file that `path` leads to.
    fn open_beside(path: &Path) -> Option<(PathBuf, Handle)> {
        let path = path.canonicalize().ok()?;
        let name: OsString =
            [".".as_ref(), path.file_name()?, ".lock".as_ref()].into_iter().collect();
        let path = path.with_file_name(name);
        // Anything but an empty file is not ours to lock and to delete.
        if path.symlink_metadata().is_ok_and(|it| !it.is_file() || it.len() > 0) {
            return None;
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        Some((path, file.and_then(Handle::from_file).ok()?))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            // A file that stays behind does no harm: the next run locks it again.
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Locks `file` on behalf of the checkpoint at `path`.
pub(super) fn try_lock(file: &File, path: &Path) -> Result<(), Error> {
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Error::Locked(path.into()),
        TryLockError::Error(cause) => {
            Error::cannot_save(path)(format!("it cannot be locked: {cause}"))
        }
    })
}
