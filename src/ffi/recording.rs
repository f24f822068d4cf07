//! Recording a peer's match.

use std::ffi::c_char;

use super::args;
use super::config::{InstepText, set};
use super::guard::with_player;
use super::peer::InstepPeer;
use crate::codes::Status;
use crate::driver::RecordingOptions;

/// How to record a match. Only `struct_size` is needed.
#[repr(C)]
pub struct InstepRecordingOptions {
    pub struct_size: u32,
    /// A keyframe is written at the first checkpoint this many entries after the last, and at the
    /// end. Fewer make seeking quicker, and the file larger. 0 is 500.
    pub keyframe_entries: u32,
    /// The path of an earlier replay of the same match, from before it was saved or this peer
    /// restarted. The new one begins with its entries up to there. It may be the path that is
    /// recorded to.
    pub continues: InstepText,
}

/// Records the match that the peer is in, from its latest checkpoint on, or else its next. To have
/// all of a match, call this before its first LOAD is finished. A thread appends to the file as the
/// match runs. The recording ends with the match, and exactly one RECORDING_ENDED follows. A file at
/// `path` is replaced only once there is a match to put there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_recording_start(
    peer: InstepPeer,
    path: *const c_char,
    path_len: u32,
    options: *const InstepRecordingOptions,
) -> Status {
    with_player(peer, |player| {
        let (given, mut options) =
            (args::defaulted("options", options)?, RecordingOptions::default());
        set(&mut options.keyframe_entries, given.keyframe_entries, |entries| entries);
        let continues = Some(given.continues.get("continues")?).filter(|path| !path.is_empty());
        options.continues = continues.map(Into::into);
        player.driver.start_recording(args::text("path", path, path_len)?, &options)
    })
}

/// Ends any recording, and waits until the disk has it all, as destroying the peer does. If
/// the latest recording has failed, now or earlier, this returns its error once.
#[unsafe(no_mangle)]
pub extern "C" fn instep_recording_stop(peer: InstepPeer) -> Status {
    with_player(peer, |player| player.driver.stop_recording())
}
