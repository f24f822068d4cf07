//! A well-made game's loop, with switches for the ways in which games go wrong.

mod hosting;
mod realtime;

use std::time::Duration;

use instep::time::Time;
use instep::*;

use self::realtime::Controls;
use crate::checks::{Account, check_bounds};
use crate::dice::secs;
use crate::game::{Action, Game, Kind};
use crate::scene::{Scene, Stage};

/// How a game's state goes wrong as it executes actions.
#[derive(Default, Clone, Copy, PartialEq)]
pub enum Defect {
    #[default]
    None,
    DivergesOnce,
    DivergesAlways,
    /// It cannot execute the next.
    FailsOnce,
}

/// An entry that the game is in the middle of.
enum Midway {
    Applying(Entry),
    Authoring(Option<Seat>, Action),
    /// It hosts a match of state sync.
    Ticking,
}

#[derive(Default)]
pub struct Player {
    id: MemberId,
    pub game: Game,
    pub account: Account,
    pub defect: Defect,
    /// As the host, it aborts its next action or tick.
    pub throws: bool,
    /// It makes no call before this.
    pub blocked_until: Time,
    /// It blocks for this long in the middle of its next entry.
    pub hitch: Option<Duration>,
    /// It is animating, and takes no entry before this.
    pub animates_until: Time,
    /// How long its next load takes.
    pub load_time: Duration,
    pub stranded_since: Option<Time>,
    /// Why it was last turned away, and when it had asked.
    pub refusal: Option<(Reason, Time)>,
    /// How its latest match ended, if it has.
    pub match_end: Option<MatchEnd>,
    /// It has had an action applied that it proposed after the healing.
    pub has_proved: bool,
    /// How many taps it tries to make at its next move.
    pub burst: u64,
    /// When it last heard or did what interrupts steady play.
    pub upset_at: Time,
    pub is_in_match: bool,
    controls: Controls,
    frames_this_update: u32,
    /// How many ticks may yet have the inputs of one that it aborted.
    retries: u64,
    /// In state sync, the newest that it has had of this match.
    last_tick: u64,
    /// It has lost its host since this match began.
    has_lost_host: bool,
    has_run_out_of_repairs: bool,
    load: Option<(LoadId, Time)>,
    midway: Option<Midway>,
    asked_at: Time,
    /// When it next does something of its own accord.
    moves_at: Time,
    starts_match_at: Time,
    expired_turn: Option<u64>,
    proof: Option<u64>,
}

impl Player {
    pub fn new(id: MemberId) -> Self {
        Self { id, account: Account::new(id), ..Self::default() }
    }

    pub fn is_between_frames(&self, now: Time) -> bool {
        now >= self.blocked_until && self.midway.is_none()
    }

    /// When the stall, the animation or the load that a fault began is over.
    pub fn busy_until(&self) -> Time {
        let loaded_at = self.load.map(|(_, done_at)| done_at).unwrap_or_default();
        self.blocked_until.max(self.animates_until).max(loaded_at)
    }

    /// Puts right all that a fault has set, and that would not pass by itself.
    pub fn heal(&mut self) {
        (self.defect, self.throws, self.hitch, self.load_time) = Default::default();
    }

    pub fn frame(&mut self, peer: &mut PeerGuard, scene: &mut Scene) {
        self.finish_entry(peer, scene);
        peer.update();
        self.frames_this_update = 0;
        self.take_events(peer, scene);
        if let Some((load, _)) = self.load.take_if(|(_, done_at)| scene.now >= *done_at) {
            self.game = Game::read(peer);
            if scene.plan.netcode == Netcode::StateSync {
                self.check_tick(0, peer, scene);
            } else {
                self.check_journal(0, scene);
                scene.history.check(self.id, &self.game, &peer.match_info().unwrap(), None);
            }
            self.game.write(peer);
            peer.loaded(load).unwrap();
            self.upset_at = scene.now;
        }
        if scene.plan.realtime.is_some() {
            self.hold(peer, scene);
        }
        if scene.plan.netcode == Netcode::StateSync && scene.now >= self.animates_until {
            self.tick(peer, scene);
        }
        while self.midway.is_none()
            && scene.now >= self.animates_until
            && let Some(entry) = peer.next_entry().unwrap()
        {
            self.start_entry(Midway::Applying(entry), peer, scene);
        }
        let is_move_due = scene.now >= self.moves_at;
        if is_move_due {
            self.moves_at = scene.now + scene.dice.millis(0..=scene.plan.pace_ms);
        }
        if self.midway.is_none() && peer.is_host() {
            self.host(peer, is_move_due, scene);
        }
        if self.midway.is_none() {
            self.take_events(peer, scene);
            if self.load.is_none() && peer.match_phase() == MatchPhase::Playing {
                self.account.check_applied();
            }
            if is_move_due {
                self.make_move(peer, scene);
            }
        }
    }

    fn take_events(&mut self, peer: &mut Peer, scene: &mut Scene) {
        while let Some(event) = peer.next_event() {
            scene.note(self.id, format_args!("event {event:?}"));
            self.handle_event(event, peer, scene);
        }
    }

    fn handle_event(&mut self, event: Event, peer: &mut Peer, scene: &mut Scene) {
        let id = self.id;
        if is_upsetting(&event, id) {
            self.upset_at = scene.now;
        }
        if let (Event::SeatChanged { seat, .. }, Ok(info)) = (&event, peer.match_info()) {
            self.controls.taps.excuse(*seat);
            if peer.is_host() {
                scene.history.record_seat_change(info.seed, *seat, scene.now);
            }
        }
        match event {
            Event::LobbyEntered(lobby) => {
                (scene.lobby, self.refusal) = (Some(lobby), None);
                self.starts_match_at = scene.now + scene.plan.lobby;
            }
            Event::LobbyFailed(ending) => self.refusal = Some((ending.reason, self.asked_at)),
            Event::LobbyLeft(ending) => {
                scene.count(format_args!("out of the lobby: {:?}", ending.reason));
                self.stranded_since = None;
            }
            Event::MatchStarting => {
                assert!(!self.is_in_match, "peer {id} was not told that its match had ended");
                (self.is_in_match, self.match_end, self.has_proved) = (true, None, false);
                (self.controls, self.last_tick, self.has_lost_host) = Default::default();
                self.account.start_over();
            }
            Event::Load { load, cause, .. } => {
                assert!(self.is_in_match, "peer {id} was asked to load outside a match");
                scene.count(format_args!("load: {cause:?}"));
                if cause == LoadCause::Superseded {
                    self.account.start_over();
                    self.controls.taps = Default::default();
                }
                self.load = Some((load, scene.now + std::mem::take(&mut self.load_time)));
                self.has_run_out_of_repairs = false;
            }
            Event::LoadDiffers { table, .. } => panic!("peer {id} loaded a torn {table:?}"),
            Event::MatchEnded(end) => {
                assert!(self.is_in_match, "peer {id} was told of the end of no match");
                scene.count(format_args!("match ended: {end:?}"));
                if end == MatchEnd::Finished {
                    self.account.check_finished(&self.game);
                }
                (self.is_in_match, self.match_end, self.load) = (false, Some(end), None);
                self.starts_match_at = scene.now + scene.dice.millis(0..=3000);
            }
            Event::RequestApplied { request, .. } => {
                let tag = self.account.settled(request, None);
                self.has_proved |= tag.is_some() && tag == self.proof;
                scene.count("request: Applied");
            }
            Event::RequestRejected { request, rejection, .. } => {
                // What a liar sends again may be taken the second time.
                let is_liar = scene.plan.liars.contains(&id);
                let outcome = if is_liar { Rejection::Abandoned } else { rejection };
                self.account.settled(request, Some(outcome));
                scene.count(format_args!("request: {rejection:?}"));
            }
            Event::Desync { member, version } => {
                let is_planted = scene.history.has_planted_desync;
                assert!(is_planted, "peer {member} had a desync at {version} that nobody planted");
            }
            Event::ReportReady { .. } => scene.count("desync report"),
            Event::RepairFailed { member } if member == id => {
                self.has_run_out_of_repairs = true;
                scene.count("repairs ran out");
            }
            Event::Stranded => {
                self.stranded_since = Some(scene.now);
                scene.count("stranded");
            }
            Event::HostLost(_) => self.has_lost_host = true,
            Event::HostFound | Event::HostChanged(_) => self.stranded_since = None,
            Event::SeatChanged { holder: Some(holder), is_ai, .. } if holder == id => {
                scene.count(if is_ai { "seat: to the AI" } else { "seat: to its holder" });
            }
            Event::TurnExpired { turn_id } => {
                self.expired_turn = Some(turn_id);
                scene.count("turn expired");
            }
            Event::Dropped(_) => panic!("peer {id} lost events"),
            _ => {}
        }
        if let Ok(info) = peer.match_info() {
            check_bounds(id, &info, &scene.limits);
        }
    }

    fn start_entry(&mut self, entry: Midway, peer: &mut Peer, scene: &mut Scene) {
        self.midway = Some(entry);
        match self.hitch.take() {
            Some(span) => self.blocked_until = scene.now + span,
            None => self.finish_entry(peer, scene),
        }
    }

    fn finish_entry(&mut self, peer: &mut Peer, scene: &mut Scene) {
        match self.midway.take() {
            None => {}
            Some(Midway::Authoring(seat, action)) => self.author(seat, action, peer, scene),
            Some(Midway::Ticking) => self.simulate(peer, scene),
            Some(Midway::Applying(_)) if self.defect == Defect::FailsOnce => {
                (self.defect, scene.history.has_planted_desync) = (Defect::None, true);
                peer.failed().unwrap();
            }
            Some(Midway::Applying(entry)) => {
                let had = self.game.journal.len();
                if entry.kind() == EntryKind::Action {
                    self.execute(entry.seat(), Action::decode(entry.bytes()), peer, scene);
                } else if entry.kind() == EntryKind::Frame {
                    self.step(peer, scene);
                    self.diverge(scene);
                }
                if entry.is_checkpoint {
                    self.game.write(peer);
                }
                peer.applied().unwrap();
                self.check_entry(entry.version, had, peer, scene);
            }
        }
    }

    fn execute(&mut self, seat: Option<Seat>, action: Action, peer: &mut Peer, scene: &mut Scene) {
        assert!(action.seed == self.game.seed, "action {} is from another match", action.tag);
        self.game.execute(peer, seat, action);
        self.diverge(scene);
    }

    /// Spoils the game's state, if that is its defect.
    fn diverge(&mut self, scene: &mut Scene) {
        if matches!(self.defect, Defect::DivergesOnce | Defect::DivergesAlways) {
            (self.game.flaw, scene.history.has_planted_desync) = (scene.dice.any(), true);
        }
        if self.defect == Defect::DivergesOnce {
            self.defect = Defect::None;
        }
    }

    /// The game's journal has changed from its entry `from` on.
    fn check_journal(&mut self, from: usize, scene: &Scene) {
        self.account.check_journal(&self.game, from);
        self.controls.taps.check(self.id, &self.game, from, &scene.history);
    }

    /// The game has executed this entry, whether or not its state was the host's. Its journal `had`
    /// so many before.
    fn check_entry(&mut self, version: Version, had: usize, peer: &Peer, scene: &mut Scene) {
        let journal = &self.game.journal;
        scene.note(self.id, format_args!("executed {version}, up to action {:?}", journal.last()));
        self.check_journal(had, scene);
        if let Some(info) = peer.match_info().ok().filter(|info| info.applied == version) {
            let epoch = peer.log_entry(version).ok().map(|entry| entry.epoch);
            let epoch = peer.lobby().ok().map(|lobby| lobby.lineage).zip(epoch);
            scene.history.check(self.id, &self.game, &info, epoch);
        }
    }

    /// Does what its player would: finds a lobby, chooses, or acts.
    fn make_move(&mut self, peer: &mut Peer, scene: &mut Scene) {
        let is_out = matches!(peer.lobby_state(), LobbyState::None | LobbyState::Leaving);
        if scene.stage == Stage::Ending {
            return;
        }
        if let Some(lobby) = scene.lobby.filter(|_| is_out) {
            if self.refusal.is_none() || scene.now - self.asked_at >= secs(5) {
                self.asked_at = scene.now;
                peer.join_lobby(Target::Lobby(lobby), "").unwrap();
            }
        } else if peer.lobby_state() == LobbyState::InLobby {
            let wants_repair = self.has_run_out_of_repairs && self.defect == Defect::None;
            match self.is_in_match {
                false => self.choose(peer, scene),
                true if wants_repair && !peer.is_host() => {
                    self.has_run_out_of_repairs = false;
                    peer.request_force_update().unwrap();
                }
                true if scene.plan.realtime.is_some() => self.tap(peer, scene),
                true => self.propose(peer, scene),
            }
        }
    }

    fn choose(&mut self, peer: &mut Peer, scene: &mut Scene) {
        if self.account.open_requests() < 3 && scene.dice.one_in(3) {
            let request = peer.choose(&scene.next_tag().to_le_bytes()).unwrap();
            self.account.requested(request, None);
        }
    }

    fn propose(&mut self, peer: &mut Peer, scene: &mut Scene) {
        // A game that has yet to load this match has nothing to show its player.
        let Some(info) = peer.match_info().ok().filter(|it| it.seed == self.game.seed) else {
            return;
        };
        let own = info.seats.iter().filter(|(_, holder)| **holder == Some(self.id));
        let Some((&seat, _)) = scene.dice.pick(own) else { return };
        let is_proof = scene.stage == Stage::Proof && !self.has_proved;
        let is_active = self.game.active_seats().any(|active| active == seat);
        let (kind, is_out_of_turn) = match scene.dice.within(0..=39) {
            _ if self.account.open_requests() >= if is_proof { 1 } else { 6 } => return,
            _ if is_proof => (Kind::Move, true),
            0..6 => (Kind::Move, true),
            6 => (Kind::Move, false),
            _ if !is_active => return,
            7 => (Kind::Illegal, false),
            8..12 => (Kind::Build, false),
            12..20 => (Kind::Move, false),
            _ => (Kind::EndTurn, false),
        };
        let waivers =
            Waivers { turn: is_out_of_turn, version: is_out_of_turn || self.game.is_simultaneous };
        let action = Action { kind, tag: scene.next_tag(), seed: self.game.seed };
        let padding_bytes = scene.dice.within(0..=scene.plan.padding_bytes) as usize;
        match peer.propose(seat, waivers, &action.encode(padding_bytes)) {
            Ok(request) => {
                scene.note(self.id, format_args!("proposes {request}: {action:?}"));
                self.account.requested(request, Some(action.tag));
                self.proof = is_proof.then_some(action.tag);
            }
            // The match is over and the game has yet to hear, or an old request is still open.
            Err(error) => {
                assert!(matches!(error.status(), Status::WrongPhase | Status::Busy), "{error}")
            }
        }
    }
}

/// Whether an event is a fair reason for a gap in this peer's frames.
fn is_upsetting(event: &Event, id: MemberId) -> bool {
    match event {
        Event::Desync { member, .. } => *member == id,
        Event::MatchStarted | Event::TempoChanged { .. } | Event::Load { .. } => true,
        Event::HostLost(_) | Event::HostFound | Event::HostChanged(_) => true,
        _ => false,
    }
}
