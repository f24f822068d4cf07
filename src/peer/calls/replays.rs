//! Playing, verifying and testing a replay. The match's calls are then those of a member.

use std::sync::Arc;

use bytes::Bytes;

use crate::action_log::{Roster, Turn};
use crate::error::{Error, Result, error};
use crate::formats::replay::Source;
use crate::formats::{Replay, Save};
use crate::ids::{Epoch, Version};
use crate::peer::viewer::Viewer;
use crate::peer::{Peer, Role};
use crate::replay::{
    Cue, Playback, PlaybackInfo, PlaybackOptions, SyncTest, SyncTestResult, Verification, Verifier,
    VerifyOptions, Viewing,
};
use crate::sequence::{Opening, Outset};

impl Peer {
    /// Plays a replay, on a peer that is in no lobby. The game gets the events, the loads and the
    /// entries that a member would. [`Peer::quit_match`] stops it.
    pub fn start_playback(&mut self, replay: &Replay, options: &PlaybackOptions) -> Result<()> {
        let (playback, cue) =
            Playback::start(replay, options, &self.cx.config, self.cx.id, self.cx.now)?;
        self.start_viewing((Viewing::Playback(playback), cue), Some(replay))
    }

    fn start_viewing(&mut self, start: (Viewing, Cue), replay: Option<&Replay>) -> Result<()> {
        self.start_afresh()?;
        self.role = Role::Viewer(Box::new(Viewer::start(&mut self.cx, start, replay)));
        Ok(())
    }

    pub(super) fn viewing(&self) -> Option<&Viewing> {
        match &self.role {
            Role::Viewer(viewer) => Some(&viewer.viewing),
            _ => None,
        }
    }

    /// Where playback stands.
    pub fn playback(&self) -> Result<PlaybackInfo> {
        let Some(Viewing::Playback(playback)) = self.viewing() else { return Err(not("playing")) };
        Ok(playback.info(self.cx.play.require()?))
    }

    fn steer(&mut self, change: impl FnOnce(&mut Playback) -> Result<()>) -> Result<()> {
        let Role::Viewer(viewer) = &mut self.role else { return Err(not("playing")) };
        let Viewing::Playback(playback) = &mut viewer.viewing else { return Err(not("playing")) };
        change(playback)?;
        self.changed();
        Ok(())
    }

    /// Pauses playback, or lets it go on. A seek goes on while it is paused.
    pub fn pause_playback(&mut self, is_paused: bool) -> Result<()> {
        let now = self.cx.now;
        self.steer(|playback| {
            playback.set_paused(is_paused, now);
            Ok(())
        })
    }

    /// Sets the speed of playback, as in [`PlaybackOptions`].
    pub fn set_playback_speed(&mut self, percent: u32) -> Result<()> {
        self.steer(|playback| playback.set_speed(percent))
    }

    /// Pauses playback, and lets one more of the game's entries through.
    pub fn step_playback(&mut self) -> Result<()> {
        self.steer(|playback| {
            playback.step();
            Ok(())
        })
    }

    /// Takes the game to `version`, or to the nearest before it that the replay has, in either
    /// direction. It comes as loads and entries. After the match's end, the match starts again.
    pub fn seek_playback(&mut self, version: Version) -> Result<()> {
        self.steer(|playback| {
            playback.seek(version);
            Ok(())
        })
    }

    /// Verifies a replay, on a peer that is in no lobby. It plays at full speed, and the game calls
    /// [`Peer::verify_entry`] on each entry. When the match has ended there is a verdict.
    pub fn verify_replay(&mut self, bytes: &[u8], options: &VerifyOptions) -> Result<()> {
        self.verify_source(Ok(Arc::new(Bytes::copy_from_slice(bytes))), options)
    }

    pub(crate) fn verify_source(
        &mut self,
        source: Result<Arc<dyn Source>>,
        options: &VerifyOptions,
    ) -> Result<()> {
        let (verifier, cue) = Verifier::start(source, options, &self.cx.config);
        self.start_viewing((Viewing::Verification(verifier), cue), None)
    }

    /// Says, before the entry just taken is executed, whose turn the game's own state says it is,
    /// and with `refusal` that its rules do not allow the action. True if the game is to go on and
    /// execute it; otherwise the entry is over, and so is the match.
    pub fn verify_entry(&mut self, turn: &Turn, refusal: Option<u32>) -> Result<bool> {
        let Role::Viewer(viewer) = &mut self.role else { return Err(not("verifying")) };
        let Viewing::Verification(verifier) = &mut viewer.viewing else {
            return Err(not("verifying"));
        };
        let goes_on = verifier.judge(self.cx.play.require()?, turn, refusal)?;
        if !goes_on {
            self.failed()?;
        }
        Ok(goes_on)
    }

    /// Refuses in a verifier whose game has no entry that it has judged.
    pub(super) fn check_judged(&self) -> Result<()> {
        match self.viewing() {
            Some(Viewing::Verification(verifier)) => verifier.check_judged(self.cx.play.require()?),
            _ => Ok(()),
        }
    }

    /// The verdict, once there is one.
    pub fn verification(&self) -> Result<Option<&Verification>> {
        self.verification_so_far().map(|(outcome, is_final)| is_final.then_some(outcome))
    }

    pub(crate) fn verification_so_far(&self) -> Result<(&Verification, bool)> {
        match self.viewing() {
            Some(Viewing::Verification(verifier)) => Ok(verifier.outcome()),
            _ => Err(not("verifying")),
        }
    }

    /// Runs the game twice through at most `max_steps` of a replay's actions, once with a load
    /// before each. On every load the game must write its whole state back. When the match has
    /// ended there is a result.
    pub fn sync_test_replay(&mut self, replay: &Replay, max_steps: u64) -> Result<()> {
        let (test, cue) = SyncTest::of_replay(replay, max_steps, &self.cx.config, self.cx.id)?;
        self.start_viewing((Viewing::SyncTest(test), cue), Some(replay))
    }

    /// Tests whether a save's records survive a reload: the game loads them, and writes them back.
    pub fn sync_test_save(&mut self, save: &Save) -> Result<()> {
        self.check_save(save)?;
        let Save { seed, actions, version, .. } = *save;
        let outset =
            Outset { seed, actions, version, records: save.records.clone(), ..Outset::default() };
        let roster = Roster { seats: save.seats.clone(), ..Roster::default() };
        self.sync_test_state(Opening::new(outset, roster, self.cx.config.limits), save.turn.clone())
    }

    /// As [`Peer::sync_test_save`], for a save in the game's own format, as record 0 of `table`.
    pub fn sync_test_bytes(&mut self, table: &str, bytes: &[u8]) -> Result<()> {
        let mut opening = Opening::new(Outset::default(), Roster::default(), self.cx.config.limits);
        opening.store.stage(table, 0, Some(bytes))?;
        self.sync_test_state(opening, Turn::default())
    }

    fn sync_test_state(&mut self, opening: Opening, turn: Turn) -> Result<()> {
        let state = Box::new(opening.commit(Epoch { number: 0, host: self.cx.id }, turn));
        let (test, cue) = SyncTest::of_state(state, &self.cx.config, self.cx.id);
        self.start_viewing((Viewing::SyncTest(test), cue), None)
    }

    /// What the sync test found, once it is over.
    pub fn sync_test_result(&self) -> Result<Option<SyncTestResult>> {
        match self.viewing() {
            Some(Viewing::SyncTest(test)) => Ok(test.result()),
            _ => Err(not("sync-testing")),
        }
    }
}

fn not(doing: &str) -> Error {
    error!(WrongPhase, "this peer is not {doing} a replay")
}
