//! Tools that we install for the user, in a cache folder outside the checkout.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell;

pub fn cache_folder() -> Result<PathBuf> {
    (env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute()))
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .map(|folder| folder.join("instep"))
        .context("there is no home folder to keep tools in; set XDG_CACHE_HOME")
}

/// Waits for its turn at a folder that other checkouts share. Dropping the file ends the turn.
pub fn lock(folder: &Path) -> Result<File> {
    let lock = File::create(folder.with_added_extension("lock"))?;
    lock.lock()?;
    Ok(lock)
}

/// Has `install` fill `prefix`, unless the tool `is_there`. It waits for another process's install,
/// and starts afresh after one that was killed.
pub fn provide(
    prefix: &Path,
    is_there: impl FnOnce() -> bool,
    install: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let failed = || format!("cannot install in {}", prefix.display());
    fs::create_dir_all(prefix.parent().unwrap_or(prefix)).with_context(failed)?;
    let _lock = lock(prefix).with_context(failed)?;
    let unfinished = prefix.with_added_extension("unfinished");
    if unfinished.exists() && prefix.exists() {
        fs::remove_dir_all(prefix).with_context(failed)?;
    }
    if is_there() {
        return Ok(());
    }
    File::create(&unfinished).with_context(failed)?;
    let installed = install();
    fs::remove_file(&unfinished).with_context(failed)?;
    installed
}

/// Installs from conda-forge into `prefix`. `packages` is space-separated, and may hold
/// micromamba's options. With no micromamba, the error starts with `advice`, which says what is
/// missing and how else to get it.
pub fn install(prefix: &Path, packages: &str, advice: &str) -> Result<()> {
    ensure!(
        Command::new("micromamba").arg("--version").output().is_ok(),
        "{advice}, or put micromamba on PATH and this command will install it in {}",
        prefix.display()
    );
    let mut create = Command::new("micromamba");
    create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(prefix);
    shell::run(create.args(packages.split_whitespace()))
}

#[cfg(test)]
mod tests {
    use std::panic;

    use super::*;

    #[test]
    fn an_install_that_was_cut_short_is_done_again_and_a_whole_one_is_not() {
        let cache = tempfile::tempdir().unwrap();
        let prefix = cache.path().join("tool-1.0");
        let (first, last) = (prefix.join("first"), prefix.join("last"));
        let provide =
            |install: &dyn Fn() -> Result<()>| provide(&prefix, || first.exists(), install);

        let cut_short =
            || fs::create_dir_all(&first).map(|()| panic!("killed")).map_err(Into::into);
        assert!(panic::catch_unwind(|| provide(&cut_short)).is_err());
        provide(&|| Ok([&first, &last].into_iter().try_for_each(fs::create_dir_all)?)).unwrap();
        provide(&|| panic!("it is there")).unwrap();
        assert!(last.exists());
    }
}
