//! The only disk IO: our files, read from a path and written to one.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Write};
use std::path::Path;

use crate::codes::Status;
use crate::config::Limits;
use crate::error::{Error, Result};
use crate::formats::{AnyFile, DesyncReport, Save};

impl Save {
    /// Opens a file, as [`Save::from_bytes`] opens its bytes.
    pub fn read_file(path: impl AsRef<Path>, game: &str, limits: &Limits) -> Result<Self> {
        read(path.as_ref(), |file| Self::read_from(file, game, limits))
    }

    /// Writes a file, and waits for the disk. A failure leaves the previous file whole.
    pub fn write_file(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.to_bytes()?)
    }
}

impl DesyncReport {
    /// Opens a file, as [`DesyncReport::from_bytes`] opens its bytes.
    pub fn read_file(path: impl AsRef<Path>, game: &str, limits: &Limits) -> Result<Self> {
        read(path.as_ref(), |file| Self::read_from(file, game, limits))
    }

    /// Writes a file, and waits for the disk. A failure leaves the previous file whole.
    pub fn write_file(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.to_bytes()?)
    }
}

impl AnyFile {
    /// Opens a file of any kind and any game.
    pub fn read_file(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        read(path.as_ref(), |file| Self::read_from(file, limits))
    }
}

fn read<T>(path: &Path, decode: impl FnOnce(BufReader<File>) -> Result<T>) -> Result<T> {
    let opened = File::open(path).map_err(refusal).and_then(|file| decode(BufReader::new(file)));
    opened.map_err(|cause| Error::new(cause.status(), format!("cannot open {path:?}: {cause}")))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = replace(path, bytes).map_err(refusal);
    written.map_err(|cause| Error::new(cause.status(), format!("cannot write {path:?}: {cause}")))
}

/// Writes a file beside `path`, and gives it that name once the disk has it all. Until then,
/// dropping it removes it.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would put the file in place of a link or a device, and ignores a file's permissions.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let previous = fs::metadata(&path).ok();
    if previous.as_ref().is_some_and(|previous| !previous.is_file()) {
        return Err(io::Error::other("it is not a plain file"));
    }
    let permissions = previous.map(|previous| previous.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }

    let folder = path.parent().unwrap_or(&path);
    let mut temporary = tempfile::Builder::new()
        .prefix(".instep-")
        .make_in(folder, |path| File::create_new(path))?;
    let file = temporary.as_file_mut();
    if let Some(permissions) = permissions {
        // Some file systems, such as FAT, have none to set.
        let _ = file.set_permissions(permissions);
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    temporary.persist(&path)?;
    // This makes the rename last. The new file is in place even if it fails, as it does on Windows.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn refusal(cause: io::Error) -> Error {
    let status = match cause.kind() {
        ErrorKind::NotFound => Status::NotFound,
        ErrorKind::InvalidInput | ErrorKind::InvalidFilename => Status::BadArgument,
        _ => Status::FileFailed,
    };
    Error::new(status, cause.to_string())
}
