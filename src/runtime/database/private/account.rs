//! The user that Postgres runs as. It refuses to run as root.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, chown};
use std::path::Path;

use anyhow::{Context, Result, bail};
use nix::unistd::{Uid, User};
use tokio::process::Command;

const OWNER_ONLY: u32 = 0o700;
const OTHERS_MAY_PASS: u32 = 0o011;

/// `None` inside stands for ourselves.
#[derive(Clone)]
pub(super) struct Account(Option<User>);

impl Account {
    /// As root: the owner of `home` if it is there, else `postgres`, else `nobody`.
    pub fn for_folder(home: &Path) -> Result<Self> {
        if !Uid::effective().is_root() {
            return Ok(Self(None));
        }
        let owner =
            home.metadata().ok().map(|home| Uid::from_raw(home.uid())).filter(|owner| !owner.is_root());
        let named = |name| User::from_name(name).ok().flatten();
        let user = owner
            .and_then(|owner| User::from_uid(owner).ok().flatten())
            .or_else(|| named("postgres"))
            .or_else(|| named("nobody"));
        user.map(|user| Self(Some(user))).context(
            "Postgres cannot run as root: add a user named postgres, or run newsecho as another user",
        )
    }

    /// Makes a folder in the data directory that only this account can enter.
    pub fn make_home(&self, data_dir: &Path, home: &Path) -> Result<()> {
        DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(home)?;
        if let Some(user) = &self.0 {
            let mode = data_dir.metadata()?.mode();
            fs::set_permissions(data_dir, fs::Permissions::from_mode(mode | OTHERS_MAY_PASS))?;
            let is_closed = |folder: &&Path| folder.metadata().is_ok_and(|folder| !may_pass(user, &folder));
            if let Some(closed) = data_dir.ancestors().find(is_closed) {
                bail!(
                    "Postgres runs as {}, who cannot enter {}: choose a --data-dir outside it, such as /var/lib/newsecho",
                    user.name,
                    closed.display()
                );
            }
        }
        self.take(home)
    }

    /// Closes a folder to everyone else.
    pub fn take(&self, folder: &Path) -> Result<()> {
        fs::set_permissions(folder, fs::Permissions::from_mode(OWNER_ONLY))?;
        if let Some(user) = &self.0 {
            chown(folder, Some(user.uid.as_raw()), Some(user.gid.as_raw()))?;
        }
        Ok(())
    }

    pub fn run_as(&self, command: &mut Command) {
        if let Some(user) = &self.0 {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
    }
}

fn may_pass(user: &User, folder: &fs::Metadata) -> bool {
    let bit = match (folder.uid() == user.uid.as_raw(), folder.gid() == user.gid.as_raw()) {
        (true, _) => 0o100,
        (_, true) => 0o010,
        _ => 0o001,
    };
    folder.mode() & bit != 0
}
