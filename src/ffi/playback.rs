//! Playing a replay on a peer.

use std::time::Duration;

use super::args::{self, Out};
use super::config::set;
use super::guard::with_peer;
use super::handles;
use super::peer::InstepPeer;
use super::replay::InstepReplay;
use crate::codes::Status;
use crate::ids::Version;
use crate::replay::PlaybackOptions;

/// In place of a percentage: every entry as soon as the game takes it.
pub const INSTEP_FULL_SPEED: u32 = u32::MAX;

/// How to play a replay. Only `struct_size` is needed.
#[repr(C)]
pub struct InstepPlaybackOptions {
    pub struct_size: u32,
    /// 100 is as it was recorded, and so is 0. It may be `INSTEP_FULL_SPEED`.
    pub speed_percent: u32,
    /// A longer wait between two entries, such as a player's thinking, is cut to this. 0 is 2000.
    pub longest_wait_ms: u32,
    /// 1 to start paused.
    pub is_paused: u32,
    /// 1 to keep the match open after the last entry, instead of ending it as for a member.
    pub holds_at_end: u32,
    /// 1 to play one from another version of the game, or from other content. If the rules differ
    /// it desyncs, and is put right at each keyframe.
    pub any_build: u32,
}

/// Where playback stands.
#[repr(C)]
pub struct InstepPlaybackInfo {
    pub struct_size: u32,
    pub speed_percent: u32,
    /// The last entry applied.
    pub version: u64,
    /// The entry that the replay starts from.
    pub first_version: u64,
    /// The last that can be played.
    pub last_version: u64,
    pub is_paused: u32,
    /// 1 while a seek has yet to arrive.
    pub is_seeking: u32,
    /// 1 if there is nothing more to play.
    pub is_at_end: u32,
    /// Always 0.
    pub reserved: u32,
}

/// Plays a replay, on a peer that is in no lobby. The game gets the events, the loads and the
/// entries that a member would, and the lobby's calls give the replay's names and settings. What it
/// proposes is rejected. `instep_match_quit` stops it. FILE_OF_OTHER_BUILD if the game's version or
/// content is not the replay's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_start(
    peer: InstepPeer,
    replay: InstepReplay,
    options: *const InstepPlaybackOptions,
) -> Status {
    with_peer(peer, |peer| {
        let given = args::defaulted("options", options)?;
        let mut options = PlaybackOptions {
            is_paused: args::flag("is_paused", given.is_paused)?,
            holds_at_end: args::flag("holds_at_end", given.holds_at_end)?,
            any_build: args::flag("any_build", given.any_build)?,
            ..PlaybackOptions::default()
        };
        set(&mut options.speed_percent, given.speed_percent, |percent| percent);
        set(&mut options.longest_wait, given.longest_wait_ms, |ms| {
            Duration::from_millis(ms.into())
        });
        peer.start_playback(&handles::replay(replay)?, &options)
    })
}

/// Reads where playback stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_playback_info(
    peer: InstepPeer,
    info: *mut InstepPlaybackInfo,
) -> Status {
    with_peer(peer, |peer| {
        let (out, info) = (Out::sized("info", info)?, peer.playback()?);
        out.set(InstepPlaybackInfo {
            struct_size: 0,
            speed_percent: info.speed_percent,
            version: info.version.0,
            first_version: info.first_version.0,
            last_version: info.last_version.0,
            is_paused: info.is_paused.into(),
            is_seeking: info.is_seeking.into(),
            is_at_end: info.is_at_end.into(),
            reserved: 0,
        });
        Ok(())
    })
}

/// Pauses playback, or with 0 lets it go on. A seek goes on while it is paused.
#[unsafe(no_mangle)]
pub extern "C" fn instep_playback_pause(peer: InstepPeer, is_paused: u32) -> Status {
    with_peer(peer, |peer| peer.pause_playback(args::flag("is_paused", is_paused)?))
}

/// Sets the speed of playback: 100 as it was recorded, or `INSTEP_FULL_SPEED`. The game's own
/// animations still hold entries up.
#[unsafe(no_mangle)]
pub extern "C" fn instep_playback_set_speed(peer: InstepPeer, percent: u32) -> Status {
    with_peer(peer, |peer| peer.set_playback_speed(percent))
}

/// Pauses playback, and lets one more of the game's entries through.
#[unsafe(no_mangle)]
pub extern "C" fn instep_playback_step(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.step_playback())
}

/// Takes the game to `version`, or to the nearest before it that the replay has, in either
/// direction. That comes as LOAD events and entries, some of them with `is_skipped`. After
/// MATCH_ENDED, the match starts again.
#[unsafe(no_mangle)]
pub extern "C" fn instep_playback_seek(peer: InstepPeer, version: u64) -> Status {
    with_peer(peer, |peer| peer.seek_playback(Version(version)))
}
