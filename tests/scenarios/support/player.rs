//! The loop that a game runs each frame, with switches for the ways in which games misbehave.

use std::time::Duration;

use instep::wire::{Message, Report, Stage, ToHost};
use instep::*;

use super::game::*;
use super::tap::Tap;
use crate::seen;

#[derive(Debug, PartialEq)]
pub enum HostNews {
    Lost(Reason),
    Stranded,
    Found,
    Changed(MemberId),
}

/// A game's loop.
pub trait Loop: Default {
    /// How often it runs, unless a test says otherwise.
    const FRAME: Duration;

    fn frame(player: &mut Player<Self>);
}

pub struct Player<G = Game> {
    pub driver: Driver,
    pub id: MemberId,
    pub game: G,
    /// All that it has been told.
    pub events: Vec<Event>,
    /// The requests that its game was handed.
    pub requests: Vec<Request>,
    pub tap: Tap,
    /// Its thread is blocked: it makes no call at all.
    pub is_blocked: bool,
    /// It is animating, and leaves entries waiting.
    pub holds_entries: bool,
    pub holds_requests: bool,
    /// It is slow to load.
    pub holds_loads: bool,
    /// Its state goes wrong while it executes this entry.
    pub diverges_at: Option<Version>,
    pub checkpoints: CheckpointChoice,
    /// As the host, it plays the AI's turns: so many moves, one a frame, and then the turn's end.
    pub ai_moves: Option<u64>,
    load: Option<LoadId>,
}

impl<G: Loop> Player<G> {
    pub fn new(driver: Driver, tap: Tap) -> Self {
        let id = driver.peer().id();
        Self {
            driver,
            id,
            game: G::default(),
            events: Vec::new(),
            requests: Vec::new(),
            tap,
            is_blocked: false,
            holds_entries: false,
            holds_requests: false,
            holds_loads: false,
            diverges_at: None,
            checkpoints: CheckpointChoice::Default,
            ai_moves: None,
            load: None,
        }
    }

    pub fn peer(&self) -> PeerGuard<'_> {
        self.driver.peer()
    }

    pub fn frame(&mut self) {
        if self.is_blocked {
            return;
        }
        self.driver.peer().update();
        self.take_events();
        G::frame(self);
        self.take_events();
    }

    /// The load that its game is to do now.
    pub fn take_load(&mut self) -> Option<LoadId> {
        self.load.take_if(|_| !self.holds_loads)
    }

    fn take_events(&mut self) {
        while let Some(event) = self.driver.peer().next_event() {
            match event {
                Event::Load { load, .. } => self.load = Some(load),
                Event::MatchEnded(_) => self.load = None,
                _ => {}
            }
            self.events.push(event);
        }
    }

    pub fn is_ai(&self, seat: u32) -> bool {
        self.peer().match_info().unwrap().is_ai(Seat(seat))
    }

    /// Has it name no checkpoint of its own, so that it is always sent the whole store.
    pub fn refuse_deltas(&self) {
        self.tap.rewrite(|mut message| {
            if let Message::ToHost(ToHost::Report(Report { progress: Some(progress), .. })) =
                &mut message
                && let Stage::Receiving { base, .. } = &mut progress.stage
            {
                *base = None;
            }
            Some(message)
        });
    }

    pub fn join(&self, invite: &str, password: &str) {
        let target = self.driver.peer().parse_target(invite).unwrap();
        self.peer().join_lobby(target, password).unwrap();
    }

    pub fn invite(&self) -> String {
        self.peer().lobby().unwrap().entrance.invite.clone()
    }

    pub fn has_seen(&self, event: &Event) -> bool {
        self.events.contains(event)
    }

    /// Every outcome that a request has had. `None` is "applied".
    pub fn outcomes(&self, id: RequestId) -> Vec<Option<Rejection>> {
        let outcome = |event: &Event| match *event {
            Event::RequestApplied { request, .. } if request == id => Some(None),
            Event::RequestRejected { request, rejection, .. } if request == id => {
                Some(Some(rejection))
            }
            _ => None,
        };
        self.events.iter().filter_map(outcome).collect()
    }

    pub fn loads(&self) -> Vec<LoadCause> {
        seen!(self, Event::Load { cause, .. } => cause)
    }

    pub fn recording_ends(&self) -> Vec<Result<Option<Version>>> {
        seen!(self, Event::RecordingEnded(outcome) => outcome)
    }

    pub fn match_ends(&self) -> Vec<MatchEnd> {
        seen!(self, Event::MatchEnded(end) => end)
    }

    /// Why it is out of a lobby, or never got in.
    pub fn endings(&self) -> Vec<Ending> {
        seen!(self, Event::LobbyLeft(ending) | Event::LobbyFailed(ending) => ending)
    }

    pub fn reasons(&self) -> Vec<Reason> {
        self.endings().iter().map(|ending| ending.reason).collect()
    }

    /// Why it was told that `other` is out, or was turned away.
    pub fn reasons_for(&self, other: MemberId) -> Vec<Reason> {
        seen!(self, Event::MemberLeft(id, end) | Event::MemberRefused(id, end) if id == other => end.reason)
    }

    /// What it has been told of its host.
    pub fn host_news(&self) -> Vec<HostNews> {
        let news = |event: &Event| match event {
            Event::HostLost(why) => Some(HostNews::Lost(why.reason)),
            Event::Stranded => Some(HostNews::Stranded),
            Event::HostFound => Some(HostNews::Found),
            Event::HostChanged(host) => Some(HostNews::Changed(*host)),
            _ => None,
        };
        self.events.iter().filter_map(news).collect()
    }

    /// Each time that a seat passed to the AI (true) or back, and at which version.
    pub fn handovers(&self, of: u32) -> Vec<(bool, Version)> {
        seen!(self, Event::SeatChanged { seat, is_ai, version, .. } if seat == Seat(of) => (is_ai, version))
    }

    /// The states that it has seen `other` pass through.
    pub fn states_of(&self, other: MemberId) -> Vec<MemberState> {
        seen!(self, Event::MemberStateChanged(id, state) if id == other => state)
    }

    pub fn health_of(&self, other: MemberId) -> Health {
        self.peer().lobby().unwrap().member(other).unwrap().health
    }

    /// Its applied version, state hash and chain hash.
    pub fn position(&self) -> Option<(Version, [u8; 32], [u8; 32])> {
        let peer = self.peer();
        peer.match_info().ok().map(|info| (info.applied, info.state_hash, info.chain_hash))
    }
}

impl Loop for Game {
    const FRAME: Duration = Duration::from_millis(20);

    fn frame(player: &mut Player) {
        if let Some(load) = player.take_load() {
            let mut peer = player.driver.peer();
            player.game = Game::read(&peer);
            player.game.write_all(&mut peer);
            peer.loaded(load).unwrap();
        }
        while !player.holds_entries && player.apply_one() {}
        player.follow_up();
        player.play_for_the_ai();
        while !player.holds_requests && player.answer_one() {
            player.follow_up();
        }
    }
}

impl Player {
    pub fn apply_one(&mut self) -> bool {
        let mut peer = self.driver.peer();
        let Some(entry) = peer.next_entry().unwrap() else { return false };
        if entry.kind() == EntryKind::Action {
            self.game.execute(&mut peer, entry.bytes());
        }
        if self.diverges_at.take_if(|version| *version == entry.version).is_some() {
            self.game.tally ^= 1;
        }
        if entry.is_checkpoint {
            self.game.write(&mut peer);
        }
        peer.applied().unwrap();
        true
    }

    fn follow_up(&mut self) {
        if self.game.is_between_turns && self.peer().is_host_ready() {
            self.act(None, START_TURN);
        }
    }

    fn play_for_the_ai(&mut self) {
        let Some(moves) = self.ai_moves.filter(|_| self.peer().is_host_ready()) else { return };
        if let Some(&seat) = self.game.turn().active.first()
            && self.is_ai(seat.0)
        {
            self.act(Some(seat), if self.game.moves < moves { MOVE } else { END_TURN });
        }
    }

    fn answer_one(&mut self) -> bool {
        let mut peer = self.driver.peer();
        let Some(request) = peer.next_request().unwrap() else { return false };
        let is_taken =
            |peer: &Peer| peer.lobby().unwrap().present().any(|one| one.choice == request.bytes);
        match request.kind() {
            _ if request.bytes == ILLEGAL => peer.reject_request(ILLEGAL_CODE).unwrap(),
            RequestKind::Choice if is_taken(&peer) => peer.reject_request(ILLEGAL_CODE).unwrap(),
            RequestKind::Choice => peer.accept_choice().unwrap(),
            _ => {
                peer.begin_request(&request.bytes).unwrap();
                drop(peer);
                self.finish(&request.bytes);
            }
        }
        self.requests.push(request);
        true
    }

    /// Makes an action of the host's own.
    pub fn act(&mut self, seat: Option<Seat>, action: &[u8]) {
        self.peer().begin_action(seat, action).unwrap();
        self.finish(action);
    }

    fn finish(&mut self, action: &[u8]) {
        let mut peer = self.driver.peer();
        self.game.execute(&mut peer, action);
        self.game.write(&mut peer);
        match action {
            THROW => peer.abort().unwrap(),
            _ => drop(peer.commit(self.game.turn(), self.checkpoints).unwrap()),
        }
    }

    pub fn start_match(&mut self, seed: u64, seats: Seats, map: Vec<u8>) {
        let mut peer = self.driver.peer();
        self.game = Game { seats: seats.len() as u64, map, ..Game::default() };
        peer.begin_match(seed, seats).unwrap();
        self.game.write_all(&mut peer);
        peer.commit(self.game.turn(), CheckpointChoice::Default).unwrap();
    }

    pub fn end_match(&mut self) {
        let mut peer = self.driver.peer();
        peer.begin_end().unwrap();
        self.game.write(&mut peer);
        peer.commit(Turn::default(), CheckpointChoice::Default).unwrap();
    }

    pub fn propose(&self, seat: u32, action: &[u8]) -> RequestId {
        self.peer().propose(Seat(seat), Waivers::default(), action).unwrap()
    }
}
