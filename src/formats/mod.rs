//! The layouts of our files, which `docs/formats.md` gives byte by byte.
//!
//! A released layout never changes. So each has structs of its own, made of plain numbers and
//! bytes, and a change needs a new format number beside a reader for the old. The exception is a
//! replay's entries, whose bytes the chain hash already fixes.

mod envelope;
mod records;
pub(crate) mod replay;
mod report;
mod save;

use std::io::Read;

pub(crate) use self::envelope::Bookmark;
use self::envelope::{Kind, Reader};
pub use self::replay::Replay;
pub use self::report::{Listed, Report, ReportedAction, Rows, Witness};
pub use self::save::Save;
use crate::config::Limits;
use crate::error::{Result, ensure};

/// What one of our files holds, for a tool that takes any.
#[derive(Debug)]
pub enum AnyFile {
    /// A save.
    Save(Save),
    /// A desync report.
    Report(Report),
    /// A replay, which may be damaged.
    Replay(Replay),
}

impl AnyFile {
    /// A replay is not read in one pass, so `open_replay` starts over.
    pub(crate) fn read_from(
        source: impl Read,
        limits: &Limits,
        open_replay: impl FnOnce() -> Result<Replay>,
    ) -> Result<Self> {
        let file = Reader::open(source)?;
        match file.kind() {
            Kind::Save => Save::decode(file, "", limits).map(Self::Save),
            Kind::Report => Report::decode(file, "", limits).map(Self::Report),
            Kind::Replay => open_replay().map(Self::Replay),
        }
    }
}

/// `wanted` is trimmed as a config's name is. If empty, it takes any game.
fn check_game(kind: Kind, found: &str, wanted: &str) -> Result<()> {
    let wanted = wanted.trim();
    ensure!(
        wanted.is_empty() || wanted == found,
        FileOfOtherGame,
        "the {kind} is from the game {found:?}, and this is {wanted:?}"
    );
    Ok(())
}
