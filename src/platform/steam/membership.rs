//! Our place in a Steam lobby: getting it, getting it back after an outage, and giving it up.
//!
//! Commands only say what is wanted. Steam is called from `update` and `handle_callback`, on the
//! game's thread.

use std::time::Duration;

use super::api::{Callback, Steam};
use super::board::{Board, Mark};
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
}

enum Role {
    Host(Board),
    /// With its host, once we are in.
    Visitor(Option<MemberId>),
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
        self.start(Role::Visitor(None), Some(lobby));
    }

    fn start(&mut self, role: Role, lobby: Option<LobbyId>) {
        self.leave();
        self.stay = Some(Stay {
            role,
            lobby,
            step: Step::Outside(Time::ZERO),
            has_entered: false,
            owner: None,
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
                self.fail(now, Ending::new(Reason::PlatformFailed, "Steam is offline"));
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

    /// Acts on who is in the lobby and who owns it.
    fn look(
        &mut self,
        steam: &Steam,
        now: Time,
        lobby: LobbyId,
        is_linked: impl Fn(MemberId) -> bool,
    ) {
        let Some(stay) = &mut self.stay else { return };
        let Some(owner) = steam.owner(lobby) else {
            stay.step = Step::Outside(now);
            return;
        };
        if stay.owner.replace(owner).is_some_and(|before| before != owner) {
            self.news.push(News::OwnerChanged(owner));
        }
        stay.step = Step::Inside(None);
        match &mut stay.role {
            _ if owner != self.us => {}
            Role::Host(board) if !board.is_current() => {
                board.publish(steam, lobby, self.us);
                stay.step = Step::Inside((!board.is_current()).then(|| now + RETRY_INTERVAL));
            }
            // Steam made us the owner while it could not see our host, which needs its lobby back.
            &mut Role::Visitor(Some(host))
                if is_linked(host) && steam.members(lobby).contains(&host) =>
            {
                steam.set_owner(lobby, host);
            }
            _ => {}
        }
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
                if stay.lobby == Some(lobby) =>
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
        if self.creates == 0 || is_made && steam.member_limit(lobby) != OUR_MEMBER_LIMIT {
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
            (SUCCESS, Role::Visitor(host @ None)) => {
                stay.step = Step::Inside(Some(now));
                match find_host(steam, lobby, self.us) {
                    Ok(found) => {
                        (*host, stay.has_entered) = (Some(found), true);
                        self.news.push(News::Entered(found));
                    }
                    Err(ending) => self.fail(now, ending),
                }
            }
            (SUCCESS, _) => stay.step = Step::Inside(Some(now)),
            (DOES_NOT_EXIST, Role::Host(_)) => (stay.lobby, stay.step) = (None, Step::Outside(now)),
            (DOES_NOT_EXIST, Role::Visitor(Some(_))) => stay.step = Step::Orphaned,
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

fn find_host(steam: &Steam, lobby: LobbyId, us: MemberId) -> Result<MemberId, Ending> {
    match Mark::read(steam, lobby) {
        None => Err(Ending::new(
            Reason::NoSuchLobby,
            "the lobby's host has left, or it is not this game's",
        )),
        Some(mark) if mark.host == us => Err(Ending::new(
            Reason::WrongIdentity,
            "this Steam account hosts the lobby; join from another",
        )),
        Some(mark) => Ok(mark.host),
    }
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
