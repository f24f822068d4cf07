//! One player's state machine. It has no clock and does no IO: time and notices come in through
//! `handle_*`, and commands, messages and jobs go out when they are asked for.
//!
//! The game's calls are in `calls`. They check the phase and go to the role: `host`, `member`, or
//! on the way to one of those, `entering`. A member that wins an election becomes the host, and a
//! host that meets its successor becomes a member. In no lobby, a peer can be the `viewer` of a replay.

mod calls;
mod channel;
mod context;
mod entering;
mod host;
mod leaving;
mod member;
mod quest;
mod realtime;
mod recording;
mod reports;
mod sides;
mod uplink;
mod viewer;

use std::mem;

use self::calls::Keepsake;
pub use self::calls::{MatchInfo, QueueOptions, Seats, Timing};
use self::context::Context;
use self::entering::{Creating, Joining};
use self::host::{Host, Mandate};
use self::leaving::{Parting, closed_state};
use self::member::Member;
use self::quest::Quest;
use self::viewer::Viewer;
use crate::codes::{MatchEnd, PlatformState};
use crate::config::Config;
use crate::event::Event;
use crate::ids::MemberId;
use crate::job::Job;
use crate::link::{Command, Ending, Friend, Links, Listing, Notice, ServiceNews, SocialNews};
use crate::lobby::Lobby;
use crate::random::Random;
use crate::time::Time;

/// One player. The game calls it, and polls its three queues: events, requests and entries.
///
/// A call that returns an error has changed nothing.
pub struct Peer {
    cx: Context,
    role: Role,
    /// What a save needs of the lobby that we have left.
    last_lobby: Option<Keepsake>,
    listings: Vec<Listing>,
    platform_state: PlatformState,
    /// Until the lobby that the queue finds us is full.
    quest: Option<Quest>,
    awaits_verdict: bool,
    has_friends: bool,
    friends: Vec<Friend>,
    /// How many calls about friends and invites wait for the game's next update.
    errands: u32,
    /// Serves draws outside any entry.
    local_random: Random,
    /// A call has left something for the platform.
    wants_pump: bool,
    is_lingering: bool,
}

/// What a peer's platform has, as its methods of these names say.
pub(crate) struct Features {
    pub is_online: bool,
    pub has_friends: bool,
    pub has_server: bool,
}

enum Role {
    Alone,
    /// Waiting for the server to name a lobby.
    Queued,
    Creating(Creating),
    Joining(Box<Joining>),
    Host(Box<Host>),
    Member(Box<Member>),
    /// Alone, but the game has yet to take the event that says so. A link can go between any two
    /// calls, so until then its calls act as if the link had gone just after them.
    Parted(Box<Lobby>),
    /// Alone, with a match that comes from a replay.
    Viewer(Box<Viewer>),
}

impl Role {
    fn lobby(&self) -> Option<&Lobby> {
        match self {
            Self::Host(host) => Some(&host.lobby),
            Self::Member(member) => Some(&member.lobby),
            Self::Parted(lobby) => Some(lobby),
            Self::Viewer(viewer) => Some(&viewer.lobby),
            Self::Alone | Self::Queued | Self::Creating(_) | Self::Joining(_) => None,
        }
    }

    /// Whether its lockstep frames come over the network.
    fn is_sent_frames(&self) -> bool {
        matches!(self, Self::Member(_)) || matches!(self, Self::Host(host) if host.has_lease())
    }

    /// How a match ends that the game walks away from.
    fn leaving(&self) -> MatchEnd {
        if matches!(self, Self::Viewer(_)) { MatchEnd::Quit } else { MatchEnd::LeftLobby }
    }

    /// Whether it is in no lobby, and on the way to none.
    fn is_alone(&self) -> bool {
        matches!(self, Self::Alone | Self::Parted(_) | Self::Viewer(_))
    }
}

impl Peer {
    /// `config` has been checked.
    pub(crate) fn new(
        config: Config,
        id: MemberId,
        Features { is_online, has_friends, has_server }: Features,
        seed: u64,
        now: Time,
    ) -> Self {
        let mut cx = Context::new(config, id, is_online, seed, now);
        cx.has_server = has_server;
        Self {
            cx,
            role: Role::Alone,
            last_lobby: None,
            listings: Vec::new(),
            platform_state: if has_server {
                PlatformState::Connecting
            } else {
                PlatformState::Online
            },
            quest: None,
            awaits_verdict: false,
            has_friends,
            friends: Vec::new(),
            errands: 0,
            local_random: Random::from_seed(seed),
            wants_pump: false,
            is_lingering: false,
        }
    }

    /// The platform has taken in what had arrived by `now`.
    pub(crate) fn handle_time(&mut self, now: Time) {
        self.cx.now = self.cx.now.max(now);
        self.cx.listened_at = self.cx.now;
    }

    /// The game is about to make a call, and so is alive.
    pub(crate) fn handle_call(&mut self, now: Time) {
        self.cx.now = self.cx.now.max(now);
        self.cx.called_at = self.cx.now;
    }

    /// The platform has had its turn on the game's thread, between two of the game's frames.
    ///
    /// Only here does a host step down, or a seat pass to the AI or back. So what a host's game
    /// reads in a frame, it can act on.
    pub(crate) fn handle_update(&mut self) {
        self.errands = 0;
        if let Some(realtime) = &mut self.cx.realtime {
            realtime.steps_left = self.cx.config.frames_per_update;
            self.confirm_checkpoints();
        }
        if let Role::Viewer(viewer) = &mut self.role {
            viewer.advance(&mut self.cx);
        }
        let Role::Host(host) = &mut self.role else { return };
        if let Some(downfall) = host.update(&mut self.cx)
            && let Role::Host(host) = mem::replace(&mut self.role, Role::Alone)
        {
            let (lobby, sides) = host.step_down(&mut self.cx, &downfall.ending());
            let member = Member::deposed(&mut self.cx, lobby, sides, downfall);
            self.role = Role::Member(Box::new(member));
        }
    }

    /// Makes a member the host.
    fn take_over(&mut self, mandate: Mandate) {
        if let Role::Member(member) = mem::replace(&mut self.role, Role::Alone) {
            let estate = member.into_estate(&mut self.cx);
            let mut host = Host::succeed(&mut self.cx, estate, mandate);
            host.advance(&mut self.cx);
            self.role = Role::Host(Box::new(host));
        }
    }

    pub(crate) fn handle_lingering(&mut self, is_lingering: bool) {
        self.is_lingering = is_lingering;
    }

    pub(crate) fn handle_notice(&mut self, notice: Notice) {
        let cx = &mut self.cx;
        let result = match (&mut self.role, notice) {
            (_, Notice::Found(listings)) => {
                cx.events.push(Event::SearchFinished(listings.len()));
                self.listings = listings;
                Ok(None)
            }
            (_, Notice::State(state)) => return self.handle_platform_state(state),
            (_, Notice::Social(news)) => return self.handle_social(news),
            (_, Notice::Service(news)) => return self.handle_service(news),
            (Role::Queued, Notice::Failed(ending)) => Err(Parting::Reported(ending)),
            (Role::Host(_) | Role::Member(_), Notice::OwnerChanged(owner)) => {
                cx.is_owner = owner == cx.id;
                cx.events.push(Event::OwnerChanged(owner));
                Ok(None)
            }
            (Role::Alone | Role::Queued | Role::Parted(_) | Role::Viewer(_), _) => Ok(None),
            (Role::Creating(creating), notice) => creating.handle_notice(cx, notice),
            (Role::Joining(joining), notice) => joining.handle_notice(cx, notice),
            (Role::Host(host), notice) => {
                host.handle_notice(cx, notice);
                Ok(None)
            }
            (Role::Member(member), notice) => member.handle_notice(cx, notice).map(|()| None),
        };
        match result {
            Ok(None) => {}
            Ok(Some(role)) => self.role = role,
            Err(parting) => self.part(parting),
        }
    }

    fn handle_platform_state(&mut self, state: PlatformState) {
        self.platform_state = state;
        self.cx.is_server_online = state == PlatformState::Online;
        self.cx.events.push(Event::PlatformChanged(state));
        if state == PlatformState::Gone && !self.role.is_alone() {
            self.part(Parting::Reported(Ending::platform_gone()));
        }
    }

    fn handle_service(&mut self, news: ServiceNews) {
        match news {
            ServiceNews::Lost(ending) => {
                if let Role::Host(host) = &mut self.role {
                    host.handle_server_lost(&mut self.cx);
                }
                self.cx.events.push(Event::ServerLost(ending));
            }
            ServiceNews::Evicted(_) if self.role.is_alone() => {}
            ServiceNews::Evicted(ending) => self.part(Parting::Reported(ending)),
            ServiceNews::Placed(lobby) => self.handle_placed(lobby),
            ServiceNews::Judged(result) => {
                self.awaits_verdict = false;
                self.cx.events.push(Event::ReplayJudged(result));
            }
        }
    }

    fn handle_social(&mut self, news: SocialNews) {
        self.cx.events.push(match news {
            SocialNews::Friends(friends) => {
                self.friends = friends;
                Event::FriendsChanged(self.friends.len())
            }
            SocialNews::Avatar(user, avatar) => Event::Avatar(user, avatar),
            SocialNews::Invited { lobby, from, name } => Event::Invited { lobby, from, name },
            SocialNews::JoinRequested { lobby, from } => Event::JoinRequested { lobby, from },
        });
    }

    /// Does whatever the time, the last notices and the last call have made due.
    pub(crate) fn advance(&mut self) {
        self.advance_quest();
        let cx = &mut self.cx;
        let result = match &mut self.role {
            Role::Alone | Role::Parted(_) => {
                cx.finish_alone(MatchEnd::LeftLobby);
                Ok(None)
            }
            Role::Queued => Ok(None),
            Role::Creating(creating) => creating.advance(cx).map(|()| None),
            Role::Joining(joining) => joining.advance(cx).map(|()| None),
            Role::Host(host) => {
                host.advance(cx);
                Ok(None)
            }
            Role::Member(member) => member.advance(cx),
            // It reads a file, so it moves only on the game's thread.
            Role::Viewer(_) => return,
        };
        match result {
            Ok(None) => {}
            Ok(Some(mandate)) => self.take_over(mandate),
            Err(parting) => self.part(parting),
        }
        if !self.is_host()
            && let Some(replica) = self.cx.play.replica_mut()
        {
            // Only a host has use for the checkpoints before its latest.
            replica.store.retain_from(replica.checkpoint_ledger().version);
        }
        self.record();
    }

    /// Ends a call that has changed something.
    fn changed(&mut self) {
        match &mut self.role {
            // The rest of its round is the pump's, which follows.
            Role::Host(host) => {
                host.advance_match(&mut self.cx);
                self.record();
            }
            Role::Viewer(viewer) => viewer.advance(&mut self.cx),
            _ => self.advance(),
        }
        self.wants_pump = true;
    }

    pub(crate) fn take_wants_pump(&mut self) -> bool {
        mem::take(&mut self.wants_pump)
    }

    /// Whether the match that we hold is about to be replaced, so that applying more is wasted.
    fn is_awaiting_checkpoint(&self) -> bool {
        matches!(&self.role, Role::Member(member) if member.is_awaiting_checkpoint())
    }

    /// The next command. Links that it closes are first offered what was queued for them.
    pub(crate) fn poll_command(&mut self, links: &mut dyn Links) -> Option<Command> {
        for mut outbox in self.cx.closing.drain(..) {
            outbox.flush(links, |_| None);
        }
        self.cx.commands.pop_front()
    }

    /// Sends all that the links take.
    pub(crate) fn flush(&mut self, links: &mut dyn Links) {
        match &mut self.role {
            Role::Alone | Role::Queued | Role::Parted(_) | Role::Viewer(_) | Role::Creating(_) => {}
            Role::Joining(joining) => joining.flush(links),
            Role::Host(host) => host.flush(&self.cx, links),
            Role::Member(member) => member.flush(&mut self.cx, links),
        }
    }

    pub(crate) fn poll_job(&mut self) -> Option<Job> {
        self.cx.jobs.pop()
    }

    pub(crate) fn has_jobs(&self) -> bool {
        !self.cx.jobs.is_empty()
    }

    /// When [`Self::advance`] next has something to do.
    pub(crate) fn poll_timeout(&self) -> Option<Time> {
        let own = match &self.role {
            Role::Alone | Role::Queued | Role::Parted(_) | Role::Viewer(_) => None,
            Role::Creating(creating) => Some(creating.deadline),
            Role::Joining(joining) => Some(joining.poll_timeout()),
            Role::Host(host) => host.poll_timeout(&self.cx),
            Role::Member(member) => member.poll_timeout(&self.cx),
        };
        Time::earliest([own, self.quest.as_ref().map(Quest::poll_timeout)])
    }
}
