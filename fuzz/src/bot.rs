//! A game for any mode that makes nothing of what it is given, and carries on after any refusal.

use instep::*;

#[derive(Default)]
pub struct Bot {
    state: Vec<u8>,
    /// Its next action has another result than the others'.
    pub diverges: bool,
    pub is_verifier: bool,
}

pub fn turn() -> Turn {
    Turn { id: 0, active: (0..3).map(Seat).collect() }
}

impl Bot {
    /// Large enough to be patched.
    pub fn opening() -> Self {
        let mut state = vec![0; 600];
        Random::from_seed(1).fill(&mut state);
        Self { state, ..Self::default() }
    }

    pub fn write(&self, peer: &mut Peer) -> Result<()> {
        peer.write("state", 0, &self.state)
    }

    fn execute(&mut self, peer: &mut Peer, action: &[u8]) {
        let roll =
            peer.random().next_u64() as usize + usize::from(std::mem::take(&mut self.diverges));
        let at = roll.checked_rem(self.state.len());
        at.inspect(|&at| self.state[at] ^= action.len() as u8 | 0x80);
    }

    /// Makes an action as the host.
    pub fn act(&mut self, peer: &mut Peer) {
        peer.begin_action(Some(Seat(0)), b"move").unwrap();
        self.execute(peer, b"move");
        self.write(peer).and(peer.commit(turn(), CheckpointChoice::Yes)).unwrap();
    }

    pub fn frame(&mut self, driver: &Driver) {
        let peer = &mut driver.peer();
        peer.update();
        while let Some(event) = peer.next_event() {
            _ = self.handle(peer, &event);
        }
        for step in [Self::apply, Self::answer, Self::tick] {
            (0..64).all(|_| step(self, peer) == Ok(true));
        }
        _ = (peer.timing(), peer.turn_clock(), peer.match_info(), peer.playback());
    }

    fn handle(&mut self, peer: &mut Peer, event: &Event) -> Result<()> {
        match *event {
            Event::Load { load, .. } => {
                self.state = peer.read("state", 0)?.unwrap_or_default().into();
                self.write(peer).and(peer.loaded(load))?;
            }
            Event::ReportReady { member, .. } => {
                peer.desync_report(member).inspect(|report| crate::files::check_report(report));
            }
            _ => {}
        }
        Ok(())
    }

    fn apply(&mut self, peer: &mut Peer) -> Result<bool> {
        let Some(entry) = peer.next_entry()? else { return Ok(false) };
        if matches!(entry.kind(), EntryKind::Action | EntryKind::Frame) {
            self.execute(peer, entry.bytes());
        }
        if entry.is_checkpoint {
            self.write(peer)?;
        }
        match self.is_verifier {
            true => peer.verify_entry(&turn(), None),
            false => peer.applied().map(|()| true),
        }
    }

    fn answer(&mut self, peer: &mut Peer) -> Result<bool> {
        let Some(request) = peer.next_request()? else { return Ok(false) };
        if request.kind() == RequestKind::Choice {
            return peer.accept_choice().map(|()| true);
        }
        peer.begin_request(&request.bytes)?;
        self.execute(peer, &request.bytes);
        self.write(peer)?;
        peer.commit(turn(), CheckpointChoice::Default).map(|_| true)
    }

    fn tick(&mut self, peer: &mut Peer) -> Result<bool> {
        if !peer.is_host() {
            return peer.next_tick().map(|tick| tick.is_some());
        }
        let is_due = peer.begin_tick()?;
        if is_due {
            self.execute(peer, b"");
            self.write(peer).and(peer.commit_tick())?;
        }
        Ok(is_due)
    }
}
