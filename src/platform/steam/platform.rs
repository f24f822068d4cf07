//! Puts the parts together, and keeps each on its thread: lobbies and friends in `update`, and
//! sockets in any pump.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use bytes::Bytes;

use super::api::{Callback, Settings, Steam};
use super::invites::Invites;
use super::membership::{Membership, News};
use super::openings::Progress;
use super::people::People;
use super::search::Searches;
use super::sockets::Sockets;
use super::{link, target};
use crate::codes::{LinkState, PlatformState, Reason};
use crate::error::{Result, ensure};
use crate::ids::{LobbyId, MemberId};
use crate::link::{Command, Contact, Ending, Full, Lane, Links, Notice, Social, Target};
use crate::platform::Platform;
use crate::time::Time;

const MAX_CALLBACKS: usize = 4096;
/// How often we ask whether the client and its servers are there, in case no callback says.
const HEALTH_INTERVAL: Duration = Duration::from_secs(1);
/// How long goodbyes wait for the update in which we leave Steam's lobby. The members choose a
/// successor as soon as they hear from us, and should know by then whom Steam has made the owner.
const GOODBYE_DELAY: Duration = Duration::from_millis(100);

pub struct SteamPlatform {
    id: MemberId,
    app_id: u32,
    state: PlatformState,
    membership: Membership,
    sockets: Sockets,
    searches: Searches,
    invites: Invites,
    people: People,
    /// Those who may connect even if Steam does not show them in our lobby.
    admitted: Vec<MemberId>,
    /// What waits for the next update.
    callbacks: VecDeque<Callback>,
    errands: Vec<Social>,
    notices: VecDeque<Notice>,
    now: Time,
    health_due: Time,
    left_at: Time,
    /// In some sandboxes Steam never sees its own client, so only a change means that it quit.
    saw_client: bool,
    steam: Steam,
}

impl SteamPlatform {
    pub(super) fn new(steam: Steam, settings: Settings, invites: Invites) -> Self {
        let id = steam.id();
        Self {
            id,
            app_id: steam.app_id(),
            state: PlatformState::Online,
            membership: Membership::new(id),
            sockets: Sockets::new(settings),
            searches: Searches::default(),
            invites,
            people: People::default(),
            admitted: Vec::new(),
            callbacks: VecDeque::new(),
            errands: Vec::new(),
            notices: VecDeque::new(),
            now: Time::ZERO,
            health_due: Time::ZERO,
            left_at: Time::ZERO,
            saw_client: steam.is_client_running(),
            steam,
        }
    }

    /// The player's name on Steam.
    pub fn persona_name(&self) -> String {
        self.steam.persona_name()
    }

    /// Whether Steam may be called. A guest's game can shut it down under us.
    fn is_usable(&mut self) -> bool {
        if self.state != PlatformState::Gone && !self.steam.is_initialised() {
            self.set_state(PlatformState::Gone);
        }
        self.state != PlatformState::Gone
    }

    fn set_state(&mut self, state: PlatformState) {
        if mem::replace(&mut self.state, state) != state {
            self.notices.push_back(Notice::State(state));
        }
        if state == PlatformState::Gone && self.searches.cancel() {
            self.notices.push_back(Notice::Found(Vec::new()));
        }
    }

    fn check_health(&mut self) {
        self.health_due = self.now + HEALTH_INTERVAL;
        if self.has_client_quit() {
            return self.quit();
        }
        let is_online = self.steam.is_logged_on();
        self.set_state(if is_online { PlatformState::Online } else { PlatformState::Offline });
        if self.membership.has_entered() {
            self.listen();
        }
    }

    /// A member that cannot listen, as beside another copy of the game, can still dial. It tries
    /// again with each check of health.
    fn listen(&mut self) {
        _ = self.sockets.listen(&self.steam);
    }

    fn has_client_quit(&self) -> bool {
        self.saw_client && !self.steam.is_client_running()
    }

    /// The sockets live in our own process, so their handles are still ours to free.
    fn quit(&mut self) {
        let ending = Ending::new(Reason::PlatformFailed, "the player's Steam client has quit");
        self.sockets.release(&self.steam, self.now, &ending);
        self.set_state(PlatformState::Gone);
    }

    fn leave(&mut self, ending: &Ending) {
        self.membership.leave(ending.reason != Reason::Disbanded && self.sockets.has_links());
        self.sockets.close_all(self.now, ending);
        self.left_at = self.now;
        self.admitted.clear();
        self.errands
            .retain(|errand| matches!(errand, Social::ListFriends | Social::FetchAvatar(..)));
    }

    fn fail(&mut self, ending: Ending) {
        self.leave(&ending);
        self.notices.push_back(Notice::Failed(ending));
    }

    fn act_on(&mut self, callback: Callback) {
        let (steam, now) = (&self.steam, self.now);
        self.membership.handle_callback(steam, now, &callback);
        self.invites.handle_callback(steam, now, &callback, &mut self.notices);
        match callback {
            Callback::Quit => self.quit(),
            Callback::Connectivity => self.check_health(),
            Callback::Persona(persona) => self.people.handle_persona(persona),
            Callback::DataUpdate { .. } => self.people.handle_lobby_data(),
            Callback::List(count) => self.searches.handle_list(steam, count),
            Callback::Incoming { connection, listener, user } => {
                self.sockets.handle_incoming(steam, now, (listener, connection), user);
            }
            _ => {}
        }
    }

    fn act_on_news(&mut self, news: News) -> Result<(), Ending> {
        let entrance = |lobby| target::entrance(self.app_id, lobby, self.id);
        let notice = match news {
            News::Created(lobby) => {
                self.sockets.listen(&self.steam)?;
                Notice::Created(entrance(lobby))
            }
            News::Recreated(lobby) => Notice::Moved(entrance(lobby)),
            News::Dial(user) => {
                self.listen();
                self.sockets.openings.dial(user);
                Notice::Joining(LinkState::Connecting)
            }
            News::OwnerChanged(owner) => Notice::OwnerChanged(owner),
            News::Failed(ending) => return Err(ending),
        };
        self.notices.push_back(notice);
        Ok(())
    }

    fn act_on_progress(&mut self, user: MemberId, progress: Progress) {
        let (now, is_joining) = (self.now, !self.membership.has_entered());
        match progress {
            Progress::FindingRoute => {
                self.notices.extend(is_joining.then_some(Notice::Joining(LinkState::FindingRoute)));
            }
            Progress::Open { connection, came_in } => {
                if self.sockets.add(now, user, connection, came_in) {
                    self.notices.push_back(Notice::Closed(user, Ending::reconnected()));
                }
                let announce = if is_joining { Notice::Joined } else { Notice::Connected };
                self.notices.push_back(announce(user, Contact::default()));
                if is_joining {
                    self.membership.handle_joined(now, user);
                    self.sockets.openings.cancel_dials(&found_another());
                }
            }
            Progress::Failed(ending) if is_joining => self.membership.handle_unreached(now, ending),
            Progress::Failed(_) => self.notices.push_back(Notice::Unreached(user)),
        }
    }

    fn poll_openings(&mut self) {
        let was_joining = !self.membership.has_entered();
        for (user, progress) in self.sockets.poll_openings(&self.steam, self.now) {
            // A join has one answer, however many of its dials end in the same pump.
            if !was_joining || !self.membership.has_entered() {
                self.act_on_progress(user, progress);
            } else if let Progress::Open { connection, .. } = progress {
                link::close(&self.steam, connection, &found_another());
            }
        }
    }

    fn dial(&mut self, user: MemberId) {
        if self.state == PlatformState::Gone || !self.membership.has_entered() || user == self.id {
            self.notices.push_back(Notice::Unreached(user));
        } else if !self.sockets.is_linked(user) {
            self.sockets.openings.dial(user);
        }
    }

    fn run_errands(&mut self, lobby: Option<LobbyId>) {
        let (steam, now) = (&self.steam, self.now);
        for errand in mem::take(&mut self.errands) {
            match (errand, lobby) {
                (Social::ListFriends, _) => self.people.watch_friends(now),
                (Social::FetchAvatar(user, size), _) => self.people.fetch_avatar(now, user, size),
                (Social::InviteFriend(friend), Some(lobby)) => steam.invite_to_lobby(lobby, friend),
                (Social::OpenInviteOverlay, Some(lobby)) => steam.open_invite_overlay(lobby),
                (Social::SendInvite(to, name), Some(lobby)) => {
                    self.invites.send(steam, now, to, lobby, name)
                }
                // Steam has dropped us from the lobby. Like any invite, this one may go unanswered.
                (_, None) => {}
            }
        }
    }
}

fn found_another() -> Ending {
    Ending::new(Reason::Left, "the joiner reached another member first")
}

impl Links for SteamPlatform {
    fn send(&mut self, to: MemberId, lane: Lane, message: &Bytes) -> Result<(), Full> {
        match self.state {
            PlatformState::Gone => Ok(()),
            _ => self.sockets.send(&self.steam, to, lane, message),
        }
    }
}

impl Platform for SteamPlatform {
    fn id(&self) -> MemberId {
        self.id
    }

    fn has_friends(&self) -> bool {
        true
    }

    fn parse_target(&self, text: &str) -> Result<Target> {
        target::parse(text).map(Target::Lobby)
    }

    fn handle_command(&mut self, now: Time, command: Command) {
        self.now = now;
        let is_gone = self.state == PlatformState::Gone;
        if matches!(command, Command::Create(_) | Command::Join(_)) {
            self.leave(&Ending::new(Reason::Left, "went to another lobby"));
        }
        match command {
            Command::Create(_) | Command::Join(_) if is_gone => self.fail(Ending::platform_gone()),
            Command::Create(advert) => self.membership.create(advert),
            Command::Join(Target::Lobby(lobby)) => {
                self.membership.visit(lobby);
                self.notices.push_back(Notice::Joining(LinkState::FindingRoute));
            }
            Command::Join(Target::Route(_)) => {
                self.fail(Ending::new(Reason::NoSuchLobby, "that is another platform's invite"));
            }
            Command::Advertise(advert) => self.membership.advertise(advert),
            Command::Admit(admitted) => self.admitted = admitted,
            Command::Remember(_) | Command::Seek(_) => {}
            Command::Host(advert) => {
                let lobby = self.membership.take_over(now, advert);
                let entrance = lobby.map(|lobby| target::entrance(self.app_id, lobby, self.id));
                self.notices.extend(entrance.map(Notice::Moved));
            }
            Command::Follow(host, lobby) => self.membership.follow(now, host, lobby),
            Command::Dial(user, _) => self.dial(user),
            Command::Search(query) => {
                self.notices.retain(|notice| !matches!(notice, Notice::Found(_)));
                match is_gone {
                    true => self.notices.push_back(Notice::Found(Vec::new())),
                    false => self.searches.start(query),
                }
            }
            Command::Social(errand) => self.errands.push(errand),
            Command::Service(_) => {}
            Command::Close(member, ending) => {
                self.notices.retain(|notice| notice.link() != Some(member));
                if self.membership.has_entered() {
                    self.sockets.openings.cancel(member, &ending);
                }
                self.sockets.close(now, member, ending);
            }
            Command::Leave(ending) => {
                self.notices.retain(Notice::outlasts_lobby);
                self.leave(&ending);
            }
        }
    }

    fn handle_callback(&mut self, id: i32, bytes: &[u8]) -> Result<()> {
        ensure!(
            !self.steam.is_owner(),
            WrongPhase,
            "this peer owns Steam, and takes its callbacks itself"
        );
        let Some(callback) = Callback::read(id, bytes)? else { return Ok(()) };
        // Steam sends one of these for every friend at start-up, and noting it needs no call.
        if let Callback::Persona(persona) = callback {
            self.people.handle_persona(persona);
            return Ok(());
        }
        ensure!(
            self.callbacks.len() < MAX_CALLBACKS,
            Busy,
            "{MAX_CALLBACKS} callbacks are waiting; update the peer"
        );
        self.callbacks.push_back(callback);
        Ok(())
    }

    fn update(&mut self, now: Time) {
        self.now = now;
        if self.is_usable() && self.steam.is_owner() {
            self.callbacks.extend(self.steam.pump(MAX_CALLBACKS));
        }
        if self.is_usable() && now >= self.health_due {
            self.check_health();
        }
        while let Some(callback) = self.callbacks.pop_front() {
            if self.state != PlatformState::Gone {
                self.act_on(callback);
            }
        }
        if self.state == PlatformState::Gone {
            return self.errands.clear();
        }

        self.membership.update(&self.steam, now, |user| self.sockets.is_linked(user));
        let mut news = mem::take(&mut self.membership.news).into_iter();
        news.try_for_each(|news| self.act_on_news(news)).unwrap_or_else(|why| self.fail(why));

        let lobby = self.membership.lobby();
        if self.membership.has_entered() && self.sockets.openings.has_knocks() {
            let members = lobby.map(|lobby| self.steam.members(lobby)).unwrap_or_default();
            let may_connect = |user| members.contains(&user) || self.admitted.contains(&user);
            self.sockets.openings.answer_knocks(&self.steam, now, self.id, may_connect);
        }
        self.run_errands(lobby);
        self.notices.extend(self.searches.update(&self.steam, now).map(Notice::Found));
        self.invites.update(&self.steam, now, &mut self.notices);
        self.people.update(&self.steam, now, &mut self.notices);
        self.people.show(&self.steam, lobby);
    }

    fn receive(&mut self, now: Time) {
        self.now = now;
        if !self.is_usable() {
            return;
        }
        self.poll_openings();
        self.sockets.receive(&self.steam, now, &mut self.notices);
        // When the client quits, links may end before any callback says why.
        let is_closed = |notice: &Notice| matches!(notice, Notice::Closed(..));
        if self.notices.iter().any(is_closed) && self.has_client_quit() {
            self.notices.retain(|notice| !is_closed(notice));
            self.quit();
        }
    }

    fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    fn transmit(&mut self, now: Time) {
        let is_held = self.membership.is_leaving() && now < self.left_at + GOODBYE_DELAY;
        if self.state != PlatformState::Gone && !is_held {
            self.sockets.transmit(&self.steam);
        }
    }

    fn poll_timeout(&self) -> Option<Time> {
        let sockets =
            self.sockets.poll_timeout(self.now).filter(|_| self.state != PlatformState::Gone);
        (!self.notices.is_empty()).then_some(self.now).or(sockets)
    }

    fn is_lingering(&self) -> bool {
        self.state != PlatformState::Gone
            && (self.sockets.is_lingering() || self.membership.is_leaving())
    }
}

impl Drop for SteamPlatform {
    fn drop(&mut self) {
        // Even after we gave it up for gone, Steam may be there, and still showing our lobby.
        if self.steam.is_initialised() && !self.has_client_quit() {
            let ending = Ending::new(Reason::Left, "the player left");
            self.leave(&ending);
            self.sockets.release(&self.steam, self.now, &ending);
            self.membership.release(&self.steam);
            self.invites.release(&self.steam);
            self.people.show(&self.steam, None);
        }
    }
}
