//! What a peer does for its recorder, whatever its role.

use super::{Peer, Role};
use crate::error::{Result, ensure};
use crate::event::Event;
use crate::ids::Version;
use crate::replay::{Order, Recorder, Surroundings};
use crate::wire::ToHost;

impl Peer {
    /// Refuses while an earlier recording goes on.
    pub(crate) fn check_not_recording(&self) -> Result<()> {
        let is_recording = self.cx.recorder.as_ref().is_some_and(Recorder::is_open);
        ensure!(!is_recording, WrongPhase, "this peer is already recording; stop that first");
        Ok(())
    }

    /// Has `recorder` follow the match that we are in, or else the next. Gives its first order, if
    /// that is one which an earlier replay can fail.
    pub(crate) fn start_recorder(&mut self, recorder: Recorder) -> Option<Order> {
        self.cx.recorder = Some(recorder);
        self.changed();
        self.cx.recorder.as_mut()?.poll_joining_order()
    }

    pub(crate) fn drop_recorder(&mut self) {
        self.cx.recorder = None;
    }

    /// Has the recorder write all that we hold, and finish.
    pub(crate) fn stop_recorder(&mut self) {
        self.run_recorder(true);
    }

    /// Has the recorder write what has happened since it last looked.
    pub(super) fn record(&mut self) {
        self.run_recorder(false);
    }

    fn run_recorder(&mut self, must_stop: bool) {
        let Some(mut recorder) = self.cx.recorder.take() else { return };
        let cx = &self.cx;
        let is_member = matches!(self.role, Role::Member(_));
        let lobby = self.role.lobby();
        let around = Surroundings { id: cx.id, config: &cx.config, lobby, is_member, now: cx.now };
        let is_live = cx.is_in_match() && !matches!(self.role, Role::Viewer(_));
        let replica = match recorder.is_waiting() {
            true => cx.current().filter(|_| is_live),
            false => cx.play.replica(),
        };
        let mut recall = None;
        match replica {
            Some(replica) if !must_stop => recall = recorder.follow(replica, &around),
            None if !must_stop && recorder.is_waiting() => {}
            _ => recorder.close(replica, &around),
        }
        if let (Some(recall), Role::Member(member)) = (recall, &mut self.role) {
            // With no link, the recorder asks again later.
            let _ = member.send(&self.cx, ToHost::Recall(recall));
        }
        self.cx.recorder = Some(recorder);
    }

    pub(crate) fn poll_order(&mut self) -> Option<Order> {
        self.cx.recorder.as_mut()?.poll_order()
    }

    /// The recorder's file is closed.
    pub(crate) fn handle_recording_ended(&mut self, outcome: Result<Option<Version>>) {
        self.drop_recorder();
        self.cx.events.push(Event::RecordingEnded(outcome));
    }
}
