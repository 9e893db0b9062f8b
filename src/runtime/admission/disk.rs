//! Stopping uploads before the disk is full. Postgres does not run without room for its log, and could then not
//! even delete.

use std::path::PathBuf;

use nix::sys::statvfs::statvfs;

use crate::runtime::codes;
use crate::runtime::error::{Error, Result};

#[derive(Clone)]
pub struct DiskReserve {
    /// The one that holds the private Postgres.
    pub folder: PathBuf,
    pub mebibytes: u32,
}

impl DiskReserve {
    pub fn check(&self) -> Result<()> {
        let disk = statvfs(&self.folder).map_err(Error::internal)?;
        let free = (u128::from(disk.blocks_available()) * u128::from(disk.fragment_size())) >> 20;
        if free >= self.mebibytes.into() {
            return Ok(());
        }
        let detail = format!(
            "the database's disk has {free} MiB left, and uploads stop below {} MiB (--min-free-mib): \
             free some space, then send this again",
            self.mebibytes
        );
        Err(Error::new(codes::DISK_FULL, detail))
    }
}
