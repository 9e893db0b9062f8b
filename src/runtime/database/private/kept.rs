//! A copy of the programs beside the cluster. Only the major version that made a cluster can open it, and an upgrade
//! of the system may remove that version.
//!
//! Postgres finds its other folders relative to its own program, so the copy repeats their whole paths.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tokio::process::Command;

use super::cluster::Cluster;
use super::programs::{KEPT_FOLDER, kept_copy, version};

const DRAFT: &str = "programs.new";

/// Large, and not needed to run a cluster of ours.
const LEFT_OUT: [&str; 5] = ["bitcode", "llvmjit", "man", "pgxs", "tsearch_data"];

/// These belong with the system's loader, and stay compatible with old programs.
const C_LIBRARY: [&str; 6] = ["libc.", "libm.", "libdl.", "librt.", "libpthread.", "libresolv."];

/// Copies the programs of the running cluster, unless that has been done for their version.
pub(super) async fn refresh(cluster: &Cluster, running: &PgConnectOptions) -> Result<()> {
    let copied = kept_copy(&cluster.home, &cluster.account).await.map(|(_, version)| version);
    let is_downloaded =
        cluster.home.parent().is_some_and(|data_dir| cluster.programs.folder.starts_with(data_dir));
    if is_downloaded || copied == version(&mut cluster.command("postgres")).await {
        return Ok(());
    }
    let mut connection = running.connect().await?;
    let query = "SELECT (SELECT setting FROM pg_config WHERE name = 'BINDIR'),
        ARRAY (SELECT setting FROM pg_config WHERE name IN ('PKGLIBDIR', 'SHAREDIR'))";
    let (bin, folders): (String, Vec<String>) = sqlx::query_as(query).fetch_one(&mut connection).await?;
    connection.close().await?;
    // As in a conda environment, whose programs also do not run from another place.
    let is_own = |folder: &String| {
        folder.contains("postgres") || folder.contains("Postgres") || folder.contains("pgsql")
    };
    ensure!(folders.iter().all(is_own), "they share their folders with other programs");
    let postgres = Path::new(&bin).join("postgres");
    let libraries = libraries(&postgres).await;

    // Root must not write below a folder that the cluster's owner controls, so the copy is made outside it.
    let (draft, copy) = (cluster.home.with_file_name(DRAFT), cluster.home.join(KEPT_FOLDER));
    let _ = fs::remove_dir_all(&draft);
    let below = |path: &Path| draft.join("root").join(path.strip_prefix("/").unwrap_or(path));
    let made = (|| {
        copy_tree(&postgres, &below(&postgres))?;
        folders.iter().map(Path::new).try_for_each(|folder| copy_tree(folder, &below(folder)))?;
        libraries.iter().try_for_each(|(name, path)| copy_tree(path, &draft.join("libraries").join(name)))?;
        std::os::unix::fs::symlink(format!("root{bin}"), draft.join("bin"))?;
        let _ = fs::remove_dir_all(&copy);
        Ok::<_, anyhow::Error>(fs::rename(&draft, &copy)?)
    })();
    let _ = fs::remove_dir_all(&draft);
    made?;
    ensure!(kept_copy(&cluster.home, &cluster.account).await.is_some(), "the copy does not run");
    Ok(())
}

/// The name and path of each shared library that a program loads. macOS has no `ldd`, and gives none.
async fn libraries(program: &Path) -> Vec<(String, PathBuf)> {
    let listed =
        Command::new("ldd").arg(program).output().await.map(|output| output.stdout).unwrap_or_default();
    // Such as "libicuuc.so.72 => /lib/x86_64-linux-gnu/libicuuc.so.72 (0x00007f3a1c000000)".
    let library = |line: &str| {
        let (name, rest) = line.trim().split_once(" => ")?;
        let is_copied = !name.contains('/') && !C_LIBRARY.iter().any(|start| name.starts_with(start));
        is_copied.then_some((name.to_owned(), rest.rsplit_once(" (")?.0.into()))
    };
    String::from_utf8_lossy(&listed).lines().filter_map(library).collect()
}

/// A file or a folder. Links are followed, and those that lead nowhere are left out.
fn copy_tree(source: &Path, target: &Path) -> Result<()> {
    if source.is_dir() {
        make_folder(target)?;
        for entry in source.read_dir()? {
            let name = entry?.file_name();
            if !LEFT_OUT.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                copy_tree(&source.join(&name), &target.join(&name))?;
            }
        }
    } else if source.is_file() {
        make_folder(target.parent().context("a file has a folder")?)?;
        fs::copy(source, target)?;
    }
    Ok(())
}

/// With its parents. The cluster's owner can enter them, whatever our umask.
fn make_folder(path: &Path) -> Result<()> {
    if let Some(parent) = path.parent().filter(|_| !path.exists()) {
        make_folder(parent)?;
        fs::create_dir(path)?;
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}
