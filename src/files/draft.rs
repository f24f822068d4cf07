//! A file that takes another's place only once it is worth having.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file beside the one that it is to replace. Dropping it removes it.
pub(super) struct Draft {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    pub fn beside(path: &Path) -> io::Result<Self> {
        // A rename would put the file in place of a link or a device, and ignores a file's
        // permissions.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let previous = fs::metadata(&path).ok();
        if previous.as_ref().is_some_and(|previous| !previous.is_file()) {
            return Err(io::Error::other("it is not a plain file"));
        }
        let permissions = previous.map(|previous| previous.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }

        let temporary = tempfile::Builder::new()
            .prefix(".instep-")
            .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            // Some file systems, such as FAT, have none to set.
            let _ = temporary.as_file().set_permissions(permissions);
        }
        Ok(Self { temporary, path })
    }

    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    /// Gives it the other's name, once the disk has all that was written.
    pub fn publish(mut self) -> io::Result<()> {
        self.file().sync_all()?;
        replace(&self.path, self.temporary.path())?;
        self.temporary.disable_cleanup(true);
        // This makes the rename last. The new file is in place even if it fails, as it does on
        // Windows.
        let _ = File::open(self.path.parent().unwrap_or(&self.path)).and_then(|it| it.sync_all());
        Ok(())
    }
}

/// Windows may refuse to rename over a file that is open, as a replay that is being watched is. It
/// does let that file be moved out of the way.
fn replace(path: &Path, with: &Path) -> io::Result<()> {
    let refusal = match fs::rename(with, path) {
        Err(cause) if cfg!(windows) && cause.kind() == io::ErrorKind::PermissionDenied => cause,
        renamed => return renamed,
    };
    let aside = with.with_extension("old");
    fs::rename(path, &aside).map_err(|_| refusal)?;
    let renamed = fs::rename(with, path);
    let _ = if renamed.is_ok() { fs::remove_file(&aside) } else { fs::rename(&aside, path) };
    renamed
}
