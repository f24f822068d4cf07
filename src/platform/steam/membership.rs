//! Our place in a Steam lobby: getting it, getting it back after an outage, and giving it up.
//!
//! Commands only say what is wanted. Steam is called from `update` and `handle_callback`, on the
//! game's thread.

use std::time::Duration;

use super::api::{Callback, Steam};
use super::board::{self, Board, Mark};
use super::target;
use crate::codes::Reason;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Advert, Ending};
use crate::time::Time;

/// The member limit of every Steam lobby of ours. Steam's answer to a create does not say whose it
/// is, and this odd number tells ours from the game's. The host enforces the real limit, so one who
/// was kicked and will not leave takes nobody's place.
const OUR_MEMBER_LIMIT: i32 = 247;
const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
const RETRY_INTERVAL: Duration = Duration::from_secs(2);
/// Steam passes on lobby data after a delay, so a new lobby may at first have none.
const DATA_TIMEOUT: Duration = Duration::from_secs(3);
/// After so many, a host gives its lobby up and opens another, and a member asks no more slowly.
const MAX_SETBACKS: u32 = 6;
const MAX_ABANDONED_JOINS: usize = 16;

const SUCCESS: u32 = 1;
const DOES_NOT_EXIST: u32 = 2;

/// What the rest of the platform has to act on.
pub enum News {
    Created(LobbyId),
    /// Steam forgot the lobby that we host, and this one takes its place.
    Recreated(LobbyId),
    /// We are in, and this is who to connect to.
    Entered(MemberId),
    Failed(Ending),
    OwnerChanged(MemberId),
}

pub struct Membership {
    us: MemberId,
    stay: Option<Stay>,
    /// Lobbies that we have given up and Steam has yet to be told of.
    to_leave: Vec<(LobbyId, Option<Board>)>,
    /// Requests that Steam has yet to answer. An answer that we no longer want is undone.
    creates: u32,
    joins: Vec<LobbyId>,
    pub news: Vec<News>,
}

struct Stay {
    role: Role,
    /// `None` while one has to be created.
    lobby: Option<LobbyId>,
    step: Step,
    /// From the first entry on, trouble with Steam's servers is no failure.
    has_entered: bool,
    owner: Option<MemberId>,
    /// How often in a row we have been refused our lobby, or as its host have found it in other
    /// hands.
    setbacks: u32,
}

enum Role {
    Host(Board),
    /// Has yet to read who the host is. With the time to give up on that, once we are in.
    Seeker(Option<Time>),
    /// With its host.
    Visitor(MemberId),
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// We are to ask Steam at this time.
    Outside(Time),
    /// With the time to give up.
    Asking(Time),
    /// With the time to look at the lobby again.
    Inside(Option<Time>),
    /// Steam has forgotten the lobby, and our host will name another.
    Orphaned,
}

impl Membership {
    pub fn new(us: MemberId) -> Self {
        Self {
            us,
            stay: None,
            to_leave: Vec::new(),
            creates: 0,
            joins: Vec::new(),
            news: Vec::new(),
        }
    }

    pub fn host(&mut self, advert: Advert) {
        self.start(Role::Host(Board::new(advert)), None);
    }

    pub fn visit(&mut self, lobby: LobbyId) {
        self.start(Role::Seeker(None), Some(lobby));
    }

    fn start(&mut self, role: Role, lobby: Option<LobbyId>) {
        self.leave();
        self.stay = Some(Stay {
            role,
            lobby,
            step: Step::Outside(Time::ZERO),
            has_entered: false,
            owner: None,
            setbacks: 0,
        });
    }

    pub fn advertise(&mut self, advert: Advert) {
        if let Some(Stay { role: Role::Host(board), step, .. }) = &mut self.stay {
            board.advertise(advert);
            step.look_again(Time::ZERO);
        }
    }

    /// Moves to the lobby that our host made in place of the last.
    pub fn follow(&mut self, lobby: LobbyId) {
        if let Some(Stay { role: Role::Visitor(host), .. }) = self.stay {
            self.start(Role::Visitor(host), Some(lobby));
            self.stay.iter_mut().for_each(|stay| stay.has_entered = true);
        }
    }

    pub fn leave(&mut self) {
        self.news.clear();
        // While we are trying to get back in, Steam may never have let us go.
        let may_be_inside = |stay: &Stay| stay.has_entered || matches!(stay.step, Step::Inside(_));
        if let Some(Stay { role, lobby: Some(lobby), .. }) = self.stay.take().filter(may_be_inside)
        {
            self.to_leave
                .push((lobby, if let Role::Host(board) = role { Some(board) } else { None }));
        }
    }

    pub fn is_hosting(&self) -> bool {
        matches!(self.stay, Some(Stay { role: Role::Host(_), .. }))
    }

    /// The lobby that Steam has us in.
    pub fn lobby(&self) -> Option<LobbyId> {
        self.stay.as_ref().filter(|stay| matches!(stay.step, Step::Inside(_)))?.lobby
    }

    pub fn is_leaving(&self) -> bool {
        !self.to_leave.is_empty()
    }

    /// `is_linked` says whether we have a link to someone.
    pub fn update(&mut self, steam: &Steam, now: Time, is_linked: impl Fn(MemberId) -> bool) {
        self.tell_of_leaving(steam);
        let Some(stay) = &mut self.stay else { return };
        match (stay.step, stay.lobby) {
            (Step::Outside(due), _) if now >= due && !steam.is_logged_on() => {
                self.fail(now, offline());
            }
            (Step::Outside(due), Some(lobby)) if now >= due && !target::is_lobby(lobby) => {
                self.fail(
                    now,
                    Ending::new(
                        Reason::NoSuchLobby,
                        format_args!("{lobby} is no Steam lobby's id"),
                    ),
                );
            }
            (Step::Outside(due), Some(lobby))
                if now >= due
                    && !stay.has_entered
                    && !self.joins.contains(&lobby)
                    && is_the_games(steam, lobby, self.us) =>
            {
                let detail = "this Steam account is in that lobby already, for another purpose";
                self.fail(now, Ending::new(Reason::NoSuchLobby, detail));
            }
            (Step::Outside(due), lobby) if now >= due => {
                stay.step = Step::Asking(now + ANSWER_TIMEOUT);
                self.ask(steam, lobby);
            }
            (Step::Asking(deadline), _) if now >= deadline => {
                let detail = "Steam did not answer; a guest's game must forward its callbacks";
                self.fail(now, Ending::new(Reason::PlatformFailed, detail));
            }
            (Step::Inside(Some(due)), Some(lobby)) if now >= due => {
                self.look(steam, now, lobby, is_linked)
            }
            _ => {}
        }
    }

    fn ask(&mut self, steam: &Steam, lobby: Option<LobbyId>) {
        let Some(lobby) = lobby else {
            self.creates += 1;
            return steam.create_lobby(Board::FIRST_VISIBILITY, OUR_MEMBER_LIMIT);
        };
        if self.joins.len() >= MAX_ABANDONED_JOINS {
            steam.leave_lobby(self.joins.remove(0));
        }
        self.joins.push(lobby);
        steam.join_lobby(lobby);
    }

    fn tell_of_leaving(&mut self, steam: &Steam) {
        for (lobby, board) in self.to_leave.drain(..) {
            if let Some(board) = board.filter(|_| steam.owner(lobby) == Some(self.us)) {
                board.withdraw(steam, lobby, self.us);
            }
            steam.leave_lobby(lobby);
        }
    }

    /// Before the first entry, gives up. After it, tries again.
    fn fail(&mut self, now: Time, ending: Ending) {
        match &mut self.stay {
            Some(stay) if stay.has_entered => stay.step = Step::Outside(now + RETRY_INTERVAL),
            _ => {
                self.leave();
                self.news.push(News::Failed(ending));
            }
        }
    }

    /// Acts on the lobby's data, on who is in it and on who owns it.
    fn look(
        &mut self,
        steam: &Steam,
        now: Time,
        lobby: LobbyId,
        is_linked: impl Fn(MemberId) -> bool,
    ) {
        let Some(stay) = &mut self.stay else { return };
        if let Role::Seeker(deadline) = stay.role {
            return self.seek_host(steam, now, lobby, deadline.unwrap_or(now));
        }
        let Some(owner) = steam.owner(lobby) else {
            stay.step = Step::Outside(now + RETRY_INTERVAL);
            return;
        };
        let has_changed = stay.owner.replace(owner).is_some_and(|before| before != owner);
        self.news.extend(has_changed.then_some(News::OwnerChanged(owner)));

        let is_settled = match &mut stay.role {
            Role::Host(board) if owner == self.us => {
                if has_changed {
                    board.distrust();
                }
                if !board.is_current() {
                    board.publish(steam, lobby, self.us);
                }
                stay.setbacks = 0;
                board.is_current()
            }
            Role::Host(_) => return self.set_back(now),
            // Steam made us the owner while it could not see our host, which needs its lobby back.
            &mut Role::Visitor(host) if owner == self.us => {
                if is_linked(host) && steam.members(lobby).contains(&host) {
                    steam.set_owner(lobby, host);
                }
                false
            }
            _ => true,
        };
        stay.step = Step::Inside((!is_settled).then(|| now + RETRY_INTERVAL));
    }

    fn seek_host(&mut self, steam: &Steam, now: Time, lobby: LobbyId, deadline: Time) {
        let Some(stay) = &mut self.stay else { return };
        let (reason, detail) = match Mark::read(steam, lobby).map(|mark| mark.host) {
            None if now < deadline && board::is_blank(steam, lobby) => {
                stay.step = Step::Inside(Some(deadline));
                return;
            }
            None => (Reason::NoSuchLobby, "the lobby's host has left, or it is not this game's"),
            Some(host) if host == self.us => (
                Reason::NoSuchLobby,
                "this Steam account hosted that lobby, in a game that has ended",
            ),
            Some(host) if !steam.members(lobby).contains(&host) => {
                (Reason::Unreachable, "Steam does not see the host in its lobby")
            }
            Some(host) => {
                (stay.role, stay.has_entered) = (Role::Visitor(host), true);
                return self.news.push(News::Entered(host));
            }
        };
        self.fail(now, Ending::new(reason, detail));
    }

    /// A host cannot use its lobby. It tries again, and in the end opens another.
    fn set_back(&mut self, now: Time) {
        let Some(stay) = &mut self.stay else { return };
        stay.setbacks += 1;
        stay.step = match stay.step {
            _ if stay.setbacks >= MAX_SETBACKS => {
                self.to_leave.extend(stay.lobby.take().map(|lobby| (lobby, None)));
                (stay.setbacks, stay.owner) = (0, None);
                Step::Outside(now)
            }
            Step::Inside(_) => Step::Inside(Some(now + RETRY_INTERVAL)),
            _ => Step::Outside(now + RETRY_INTERVAL),
        };
    }

    pub fn handle_callback(&mut self, steam: &Steam, now: Time, callback: &Callback) {
        match (callback, &mut self.stay) {
            (&Callback::Created { lobby, result }, _) => {
                self.handle_created(steam, now, lobby, result)
            }
            (&Callback::Entered { lobby, response }, _) => {
                self.handle_entered(steam, now, lobby, response)
            }
            (&(Callback::DataUpdate { lobby, .. } | Callback::MemberChange(lobby)), Some(stay))
                if stay.lobby == Some(lobby) && stay.setbacks == 0 =>
            {
                stay.step.look_again(now);
            }
            // Steam may have dropped us without a word, and joining again does no harm.
            (Callback::Connectivity, Some(stay @ Stay { step: Step::Inside(_), .. }))
                if steam.is_logged_on() =>
            {
                stay.step = Step::Asking(now + ANSWER_TIMEOUT);
                let lobby = stay.lobby;
                self.ask(steam, lobby);
            }
            _ => {}
        }
    }

    fn handle_created(&mut self, steam: &Steam, now: Time, lobby: LobbyId, result: i32) {
        let is_made = result == SUCCESS as i32;
        // If Steam does not know the limit yet, the lobby is far more likely ours than the game's.
        if self.creates == 0
            || is_made && ![OUR_MEMBER_LIMIT, 0].contains(&steam.member_limit(lobby))
        {
            return;
        }
        // A failure may be the game's, and then our own answer is still to come.
        self.creates -= u32::from(is_made);
        match &mut self.stay {
            Some(stay @ Stay { lobby: None, step: Step::Asking(_), .. }) if is_made => {
                if let Role::Host(board) = &mut stay.role {
                    board.clear();
                    board.publish(steam, lobby, self.us);
                }
                self.news.push(if stay.has_entered {
                    News::Recreated(lobby)
                } else {
                    News::Created(lobby)
                });
                (stay.lobby, stay.step, stay.has_entered) =
                    (Some(lobby), Step::Inside(Some(now)), true);
            }
            Some(Stay { lobby: None, step: Step::Asking(_), .. }) => {
                let detail = format_args!("Steam would not create a lobby: result {result}");
                self.fail(now, Ending::new(Reason::PlatformFailed, detail));
            }
            _ if is_made => steam.leave_lobby(lobby),
            _ => {}
        }
    }

    fn handle_entered(&mut self, steam: &Steam, now: Time, lobby: LobbyId, response: u32) {
        let Some(index) = self.joins.iter().position(|&asked| asked == lobby) else { return };
        self.joins.remove(index);
        let Some(stay) = self.stay.as_mut().filter(|stay| stay.lobby == Some(lobby)) else {
            if response == SUCCESS {
                steam.leave_lobby(lobby);
            }
            return;
        };
        match (response, &mut stay.role) {
            _ if matches!(stay.step, Step::Inside(_)) => {}
            (SUCCESS, Role::Seeker(deadline)) => {
                (*deadline, stay.step) = (Some(now + DATA_TIMEOUT), Step::Inside(Some(now)));
            }
            (SUCCESS, _) => (stay.step, stay.setbacks) = (Step::Inside(Some(now)), 0),
            (DOES_NOT_EXIST, Role::Host(_)) => (stay.lobby, stay.step) = (None, Step::Outside(now)),
            (DOES_NOT_EXIST, Role::Visitor(_)) => stay.step = Step::Orphaned,
            (_, Role::Host(_)) => self.set_back(now),
            // A friends-only lobby may refuse for good, and Steam limits how often one may ask.
            (_, Role::Visitor(_)) => {
                stay.setbacks = (stay.setbacks + 1).min(MAX_SETBACKS);
                stay.step = Step::Outside(now + RETRY_INTERVAL * (1 << (stay.setbacks - 1)));
            }
            _ if !steam.is_logged_on() => self.fail(now, offline()),
            _ => self.fail(now, refusal(response)),
        }
    }

    /// Leaves at once, also what we have only asked to join.
    pub fn release(&mut self, steam: &Steam) {
        self.leave();
        self.tell_of_leaving(steam);
        self.joins.drain(..).for_each(|lobby| steam.leave_lobby(lobby));
    }
}

impl Step {
    fn look_again(&mut self, due: Time) {
        if let Self::Inside(next) = self {
            *next = Some(due);
        }
    }
}

/// Whether Steam already has us in a lobby that is not one for us to visit. Joining it would
/// succeed, and leaving again would take the game out of it.
fn is_the_games(steam: &Steam, lobby: LobbyId, us: MemberId) -> bool {
    steam.owner(lobby).is_some() && Mark::read(steam, lobby).is_none_or(|mark| mark.host == us)
}

fn offline() -> Ending {
    Ending::new(Reason::PlatformFailed, "Steam is offline")
}

fn refusal(response: u32) -> Ending {
    let (reason, detail) = match response {
        DOES_NOT_EXIST => (Reason::NoSuchLobby, "Steam has no such lobby"),
        3 => (Reason::NoSuchLobby, "the lobby is for its members' friends, or for those invited"),
        4 => (Reason::LobbyFull, "Steam's lobby is full"),
        6 | 10 | 11 => {
            (Reason::Banned, "Steam keeps this player out: a ban, or a block by or of a member")
        }
        7 | 9 => {
            (Reason::PlatformFailed, "this Steam account is limited, and may not join lobbies")
        }
        15 => {
            (Reason::PlatformFailed, "Steam has had too many joins from this player; wait a moment")
        }
        _ => {
            return Ending::new(
                Reason::PlatformFailed,
                format_args!("Steam refused the join: {response}"),
            );
        }
    };
    Ending::new(reason, detail)
}
