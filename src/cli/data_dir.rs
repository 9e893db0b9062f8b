//! The data directory, and having it to ourselves.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// As root, Postgres runs as another user, who cannot enter root's home.
pub(super) fn default() -> PathBuf {
    let shared = || std::env::home_dir().map(|home| home.join(".local/share"));
    let personal = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).or_else(shared);
    personal
        .filter(|_| !nix::unistd::geteuid().is_root())
        .unwrap_or_else(|| "/var/lib".into())
        .join("newsecho")
}

pub(super) fn create(path: &Path) -> Result<()> {
    // Others may pass through, as Postgres's user must, but what is inside is closed to them.
    DirBuilder::new().recursive(true).mode(0o711).create(path).with_context(|| unusable(path))
}

/// `None` if another process has it. The lock lasts until the file is dropped or the process dies.
pub(super) fn lock(path: &Path) -> Result<Option<File>> {
    let file = File::options()
        .create(true)
        .append(true)
        .mode(0o600)
        .open(path.join("lock"))
        .with_context(|| unusable(path))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error).with_context(|| unusable(path)),
    }
}

fn unusable(path: &Path) -> String {
    format!("cannot write in {}; choose another --data-dir", path.display())
}
