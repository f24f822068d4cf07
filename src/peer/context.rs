//! What a peer has in every role.

use std::collections::{BTreeSet, VecDeque};

use super::realtime::Realtime;
use super::reports::Reports;
use crate::action_log::Roster;
use crate::codes::{LinkState, LoadCause, MatchEnd, Rejection, RequestKind};
use crate::config::{Config, GAME_STATE_MENU};
use crate::error::{Error, Result, error};
use crate::event::{Event, Events};
use crate::ids::{LoadId, LobbyId, MemberId, Version};
use crate::job::Jobs;
use crate::link::{Command, Ending};
use crate::lobby::Lobby;
use crate::random::Random;
use crate::recovery::Answering;
use crate::replay::Recorder;
use crate::sequence::{Checkpoint, Opening, Replica};
use crate::store::Key;
use crate::time::Time;
use crate::turn::{Pending, TurnTimer};
use crate::wire::Outbox;

pub(super) struct Context {
    pub id: MemberId,
    pub is_online: bool,
    pub has_server: bool,
    pub is_server_online: bool,
    pub config: Config,
    pub now: Time,
    /// When we last took in messages. Silence is measured to here, so that a pause of our own is
    /// not taken for others' silence.
    pub listened_at: Time,
    /// When the game last made a call.
    pub called_at: Time,
    pub game_state: u32,
    pub link_state: LinkState,
    /// The platform has made us the owner of its lobby.
    pub is_owner: bool,
    /// The lobby that we last took over, and our epoch's number there. If we leave it and join it
    /// again under an older host, that epoch must not get a second history.
    pub last_reign: (LobbyId, u32),
    pub standing: Standing,
    /// Outlives the match and the lobby, so that the game can finish its step and read the result.
    pub play: Play,
    /// `play` is of the previous match, and is kept until the game hears of the next.
    pub is_play_outdated: bool,
    /// If `play` is a real-time match.
    pub realtime: Option<Realtime>,
    pub pending: Pending,
    pub turn_timer: TurnTimer,
    pub answering: Answering,
    pub reports: Reports,
    /// Until the driver has taken its last order.
    pub recorder: Option<Recorder>,
    /// For salts and lineages.
    pub secrets: Random,
    pub events: Events,
    pub jobs: Jobs,
    pub commands: VecDeque<Command>,
    /// The outboxes of links that a queued command closes. Each gets one more try.
    pub closing: Vec<Outbox>,
    /// A load whose match ended first. The game may still finish it, to no effect.
    pub void_load: Option<LoadId>,
    last_load: LoadId,
}

/// What the game has been told of its latest match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    None,
    Starting,
    Started,
    Ended(MatchEnd),
}

/// What a peer holds of its latest match.
pub(super) enum Play {
    None,
    Opening(Box<Opening>),
    Match(Box<Replica>),
}

impl Play {
    pub fn replica(&self) -> Option<&Replica> {
        match self {
            Self::Match(replica) => Some(replica),
            _ => None,
        }
    }

    pub fn replica_mut(&mut self) -> Option<&mut Replica> {
        match self {
            Self::Match(replica) => Some(replica),
            _ => None,
        }
    }

    pub fn require(&self) -> Result<&Replica> {
        self.replica().ok_or_else(no_match)
    }

    pub fn require_mut(&mut self) -> Result<&mut Replica> {
        self.replica_mut().ok_or_else(no_match)
    }
}

fn no_match() -> Error {
    error!(WrongPhase, "this peer holds no match; wait for a load event")
}

impl Context {
    pub fn new(config: Config, id: MemberId, is_online: bool, seed: u64, now: Time) -> Self {
        Self {
            id,
            is_online,
            has_server: false,
            is_server_online: false,
            config,
            now,
            listened_at: now,
            called_at: now,
            game_state: GAME_STATE_MENU,
            link_state: LinkState::None,
            is_owner: false,
            last_reign: Default::default(),
            standing: Standing::None,
            play: Play::None,
            is_play_outdated: false,
            realtime: None,
            pending: Pending::default(),
            turn_timer: TurnTimer::default(),
            answering: Answering::default(),
            reports: Reports::default(),
            recorder: None,
            secrets: Random::secret(seed),
            events: Events::default(),
            jobs: Jobs::default(),
            commands: VecDeque::new(),
            closing: Vec::new(),
            void_load: None,
            last_load: LoadId(0),
        }
    }

    /// The replica, if it is of the latest match.
    pub fn current(&self) -> Option<&Replica> {
        self.play.replica().filter(|_| !self.is_play_outdated)
    }

    /// Who holds the seats of the match that we are opening or are in.
    pub fn roster(&self) -> Option<&Roster> {
        match &self.play {
            Play::Opening(opening) => Some(&opening.roster),
            _ => Some(&self.current().filter(|_| self.is_in_match())?.applied_ledger().roster),
        }
    }

    pub fn has_seat(&self, member: MemberId) -> bool {
        self.roster().is_some_and(|roster| roster.has_seat(member))
    }

    /// Whether someone has been admitted to our lobby, or has a seat waiting there.
    pub fn knows(&self, lobby: &Lobby, member: MemberId) -> bool {
        (lobby.member(member).is_some() || self.has_seat(member)) && !lobby.is_banned(member)
    }

    /// Tells the platform who may connect to us.
    pub fn tell_admitted(&mut self, lobby: &Lobby) {
        let members = lobby.members.iter().chain(lobby.reachable()).map(|member| member.id);
        let all = members.chain(self.roster().into_iter().flat_map(Roster::holders));
        let admitted: BTreeSet<_> = all.filter(|&id| !lobby.is_banned(id)).collect();
        self.commands.push_back(Command::Admit(admitted.into_iter().collect()));
    }

    pub fn is_stalled(&self) -> bool {
        self.now - self.called_at >= self.config.timeouts.stall
    }

    pub fn is_in_match(&self) -> bool {
        matches!(self.standing, Standing::Starting | Standing::Started)
    }

    /// Whether we hold the match's last entry, and nothing keeps us from applying it.
    pub fn can_finish_alone(&self) -> bool {
        self.current().is_some_and(|held| held.log.has_ended() && !held.is_stopped())
    }

    pub fn set_link_state(&mut self, state: LinkState) {
        if std::mem::replace(&mut self.link_state, state) != state {
            self.events.push(Event::LinkChanged(state));
        }
    }

    /// Closes one link, and tells the other end why.
    pub fn close(&mut self, outbox: Outbox, ending: Ending) {
        self.commands.push_back(Command::Close(outbox.to(), ending));
        self.closing.push(outbox);
    }

    /// Closes every link, and tells the other ends why.
    pub fn leave(&mut self, outboxes: impl IntoIterator<Item = Outbox>, ending: Ending) {
        self.closing.extend(outboxes);
        self.commands.push_back(Command::Leave(ending));
    }

    pub fn announce_match(&mut self) {
        self.standing = Standing::Starting;
        self.events.push(Event::MatchStarting);
    }

    pub fn start_match(&mut self) {
        self.standing = Standing::Started;
        self.events.push(Event::MatchStarted);
    }

    /// Ends the match for us, if we are in one, and with it our actions that have no outcome.
    pub fn end_match(&mut self, end: MatchEnd) {
        if self.is_in_match() {
            let rejection = match end {
                MatchEnd::Finished => Rejection::MatchEnded,
                _ => Rejection::Abandoned,
            };
            self.pending.reject_all(RequestKind::Action, rejection, &mut self.events);
            if self.current().is_some_and(Replica::is_loading) {
                self.events.withdraw(|event| matches!(event, Event::Load { .. }));
                self.void_load = Some(self.last_load);
            }
            self.standing = Standing::Ended(end);
            if let Some(recorder) = &mut self.recorder {
                recorder.handle_match_ended();
            }
            self.game_state = GAME_STATE_MENU;
            self.events.push(Event::MatchEnded(end));
        }
    }

    /// Ends a match whose last entries we were applying with nobody to send us more.
    pub fn finish_alone(&mut self, otherwise: MatchEnd) {
        match self.current() {
            Some(replica) if replica.is_finished() => self.end_match(MatchEnd::Finished),
            _ if !self.can_finish_alone() => self.end_match(otherwise),
            _ => {}
        }
    }

    /// Puts `checkpoint` in the place of whatever we held, and asks the game to load it.
    pub fn load(&mut self, checkpoint: Checkpoint, cause: LoadCause, changed: Option<Vec<Key>>) {
        if let (Some(recorder), Some(old)) = (&mut self.recorder, self.play.replica()) {
            recorder.handle_load(&old.log, &checkpoint.log, self.now);
        }
        let older = self.play.replica().filter(|_| cause != LoadCause::Superseded);
        let had = older.map_or(Version(0), Replica::game_version);
        self.realtime = Realtime::after_load(self.realtime.take(), &checkpoint.ledger, cause);
        let mut replica = Replica::new(checkpoint, self.config.limits);
        replica.load((self.next_load(), cause), had, changed, &mut self.events);
        self.play = Play::Match(Box::new(replica));
    }

    /// Takes the game back to our own last checkpoint, from where it applies the entries since.
    pub fn reload(&mut self, cause: LoadCause) {
        let load = self.next_load();
        if let Some(replica) = self.play.replica_mut() {
            replica.load((load, cause), replica.applied_ledger().version, None, &mut self.events);
        }
    }

    fn next_load(&mut self) -> LoadId {
        self.last_load.0 += 1;
        self.last_load
    }

    /// Gives their outcome to our requests that the game's state now includes.
    pub fn settle_applied(&mut self) {
        if let Some(replica) =
            self.play.replica().filter(|_| self.is_in_match() && !self.is_play_outdated)
        {
            self.pending.settle_applied(self.id, replica.applied_ledger(), &mut self.events);
        }
    }
}
