//! The only disk IO: our files, read from a path and written to one.

mod draft;
mod reel;

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use self::draft::Draft;
pub(crate) use self::reel::Reel;
use crate::codes::Status;
use crate::config::Limits;
use crate::error::{Error, Result};
use crate::formats::replay::Source;
use crate::formats::{AnyFile, Replay, Report, Save};
use crate::peer::Peer;
use crate::replay::VerifyOptions;

impl Save {
    /// Opens a file, as [`Save::open`] opens its bytes.
    pub fn open_file(path: impl AsRef<Path>, game: &str, limits: &Limits) -> Result<Self> {
        read(path.as_ref(), |file| Self::read_from(file, game, limits))
    }

    /// Writes a file, and waits for the disk. A failure leaves the previous file whole.
    pub fn export_file(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.export()?)
    }
}

impl Report {
    /// Opens a file, as [`Report::open`] opens its bytes.
    pub fn open_file(path: impl AsRef<Path>, game: &str, limits: &Limits) -> Result<Self> {
        read(path.as_ref(), |file| Self::read_from(file, game, limits))
    }

    /// Writes a file, and waits for the disk. A failure leaves the previous file whole.
    pub fn export_file(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.export()?)
    }
}

impl Replay {
    /// Opens a file, as [`Replay::open`] opens its bytes, and keeps it open.
    pub fn open_file(path: impl AsRef<Path>, game: &str, limits: &Limits) -> Result<Self> {
        read(path.as_ref(), |file| Self::from_source(source(file.into_inner()), game, limits))
    }
}

impl Peer {
    /// As [`Peer::verify_replay`], for a file, which is read as it is verified.
    pub fn verify_file(&mut self, path: impl AsRef<Path>, options: &VerifyOptions) -> Result<()> {
        self.verify_source(read(path.as_ref(), |file| Ok(source(file.into_inner()))), options)
    }
}

impl AnyFile {
    /// Opens a file of any kind and any game.
    pub fn open_file(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        read(path.as_ref(), |mut file| {
            let again = file.get_ref().try_clone().map_err(refusal)?;
            Self::read_from(&mut file, limits, || Replay::from_source(source(again), "", limits))
        })
    }
}

impl Source for Mutex<File> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.lock();
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }
}

fn source(file: File) -> Arc<dyn Source> {
    Arc::new(Mutex::new(file))
}

fn read<T>(path: &Path, decode: impl FnOnce(BufReader<File>) -> Result<T>) -> Result<T> {
    let opened = File::open(path).map_err(refusal).and_then(|file| decode(BufReader::new(file)));
    opened.map_err(|cause| Error::new(cause.status(), format!("cannot open {path:?}: {cause}")))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = Draft::beside(path).and_then(|draft| {
        draft.file().write_all(bytes)?;
        draft.publish()
    });
    written.map_err(|cause| unwritten(path, &refusal(cause)))
}

fn unwritten(path: &Path, cause: &Error) -> Error {
    Error::new(cause.status(), format!("cannot write {path:?}: {cause}"))
}

fn refusal(cause: io::Error) -> Error {
    let status = match cause.kind() {
        ErrorKind::NotFound => Status::NotFound,
        ErrorKind::InvalidInput | ErrorKind::InvalidFilename => Status::BadArgument,
        _ => Status::FileFailed,
    };
    Error::new(status, cause.to_string())
}
