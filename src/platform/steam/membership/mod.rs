//! Our place in a Steam lobby: getting it, getting it back after an outage, and giving it up.
//!
//! Commands only say what is wanted. Steam is called from `update` and `handle_callback`, on the
//! game's thread.

mod answers;
mod seeker;

use std::time::Duration;

use self::seeker::Seeker;
use super::api::Steam;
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
/// How long a host waits to get its lobby back, before it opens another.
const PATIENCE: Duration = Duration::from_secs(10);
/// The same for a successor. Steam takes about 30 s to see that an owner has gone, and may then
/// pick a member that has to hand the lobby on.
const SUCCESSOR_PATIENCE: Duration = Duration::from_secs(90);
const MAX_ABANDONED_JOINS: usize = 16;

/// What the rest of the platform has to act on.
pub enum News {
    Created(LobbyId),
    /// Steam forgot the lobby that we host, and this one takes its place.
    Recreated(LobbyId),
    /// We are joining, and this is one more to connect to.
    Dial(MemberId),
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
    /// Who we last saw owning the lobby, or would expect to.
    owner: Option<MemberId>,
}

enum Role {
    Host(Hosting),
    /// Has no link yet. With the search for one, once Steam has answered.
    Seeker(Option<Seeker>),
    Visitor {
        host: MemberId,
        /// How often in a row Steam has refused us the lobby.
        refusals: u32,
    },
}

struct Hosting {
    board: Board,
    /// While the lobby is not ours to write: when to give it up. The board is then out of date.
    gives_up: Option<Time>,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// We are to ask Steam at this time.
    Outside(Time),
    /// With the time to give up.
    Asking(Time),
    /// With the time to look at the lobby again.
    Inside(Option<Time>),
    /// Steam has forgotten the lobby and our host will name another, or it has refused a seeker.
    ShutOut,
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

    pub fn create(&mut self, advert: Advert) {
        self.start(Role::Host(Hosting { board: Board::new(advert), gives_up: None }), None);
    }

    pub fn visit(&mut self, lobby: LobbyId) {
        self.start(Role::Seeker(None), Some(lobby));
    }

    fn start(&mut self, role: Role, lobby: Option<LobbyId>) {
        self.leave(false);
        self.stay = Some(Stay {
            role,
            lobby,
            step: Step::Outside(Time::ZERO),
            has_entered: false,
            owner: None,
        });
    }

    pub fn advertise(&mut self, advert: Advert) {
        if let Some(Stay { role: Role::Host(hosting), step, .. }) = &mut self.stay {
            hosting.board.advertise(advert);
            step.look_again(Time::ZERO);
        }
    }

    /// Our attempt to join has a link, to `host` or to one who will name the host.
    pub fn handle_joined(&mut self, now: Time, host: MemberId) {
        if let Some(stay) = &mut self.stay {
            (stay.role, stay.has_entered) = (Role::Visitor { host, refusals: 0 }, true);
            stay.owner = Some(host);
            stay.step.retry(now);
        }
    }

    /// A dial of our attempt to join has failed.
    pub fn handle_unreached(&mut self, now: Time, ending: Ending) {
        if let Some(Stay { role: Role::Seeker(Some(seeker)), .. }) = &mut self.stay {
            seeker.handle_failure(now, ending);
        }
    }

    /// Makes us the host, and gives the lobby unless another is being opened.
    pub fn take_over(&mut self, now: Time, advert: Advert) -> Option<LobbyId> {
        let stay = self.stay.as_mut().filter(|stay| stay.has_entered)?;
        let gives_up = Some(now + SUCCESSOR_PATIENCE);
        stay.role = Role::Host(Hosting { board: Board::new(advert), gives_up });
        stay.step.retry(now);
        stay.lobby
    }

    pub fn follow(&mut self, now: Time, host: MemberId, lobby: LobbyId) {
        let role = Role::Visitor { host, refusals: 0 };
        match self.stay.as_mut().filter(|stay| stay.has_entered) {
            None => {}
            Some(stay) if stay.lobby == Some(lobby) => {
                stay.role = role;
                stay.step.look_again(now);
            }
            Some(_) => {
                self.start(role, Some(lobby));
                self.handle_joined(now, host);
            }
        }
    }

    /// A host withdraws its lobby, unless it `has_heirs`.
    pub fn leave(&mut self, has_heirs: bool) {
        self.news.clear();
        // While we are trying to get back in, Steam may never have let us go.
        let may_be_inside = |stay: &Stay| stay.has_entered || matches!(stay.step, Step::Inside(_));
        if let Some(Stay { role, lobby: Some(lobby), .. }) = self.stay.take().filter(may_be_inside)
        {
            let board = match role {
                Role::Host(hosting) if !has_heirs => Some(hosting.board),
                _ => None,
            };
            self.to_leave.push((lobby, board));
        }
    }

    /// Whether we are in a lobby as our peer sees it, wherever Steam has us.
    pub fn has_entered(&self) -> bool {
        self.stay.as_ref().is_some_and(|stay| stay.has_entered)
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
        if let (Role::Seeker(Some(seeker)), Some(lobby)) = (&mut stay.role, stay.lobby) {
            match seeker.update(steam, now, (lobby, self.us)) {
                Ok(next) => self.news.extend(next.map(News::Dial)),
                Err(ending) => self.fail(now, ending),
            }
            return;
        }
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
                self.leave(false);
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
        let Some(owner) = steam.owner(lobby) else {
            stay.step = Step::Outside(now + RETRY_INTERVAL);
            return;
        };
        let has_changed = stay.owner.replace(owner).is_some_and(|before| before != owner);
        self.news.extend(has_changed.then_some(News::OwnerChanged(owner)));

        let is_settled = match &mut stay.role {
            Role::Host(Hosting { board, gives_up }) if owner == self.us => {
                if gives_up.take().is_some() || has_changed {
                    board.distrust(steam, lobby);
                }
                if !board.is_current() {
                    board.publish(steam, lobby, self.us);
                }
                board.is_current()
            }
            Role::Host(_) => return self.set_back(now),
            // Steam chose us while it could not see our host, or we hosted before it did.
            &mut Role::Visitor { host, .. } if owner == self.us => {
                if is_linked(host) && steam.members(lobby).contains(&host) {
                    steam.set_owner(lobby, host);
                }
                false
            }
            _ => true,
        };
        stay.step = Step::Inside((!is_settled).then(|| now + RETRY_INTERVAL));
    }

    /// A host cannot use its lobby. It tries again, and in the end opens another.
    fn set_back(&mut self, now: Time) {
        let Some(Stay { role: Role::Host(hosting), lobby, step, owner, .. }) = &mut self.stay
        else {
            return;
        };
        *step = match *step {
            _ if now >= *hosting.gives_up.get_or_insert(now + PATIENCE) => {
                self.to_leave.extend(lobby.take().map(|lobby| (lobby, None)));
                *owner = None;
                Step::Outside(now)
            }
            Step::Inside(_) => Step::Inside(Some(now + RETRY_INTERVAL)),
            _ => Step::Outside(now + RETRY_INTERVAL),
        };
    }

    /// Tells Steam at once of what we have left, and of what we had only asked to join.
    pub fn release(&mut self, steam: &Steam) {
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

    /// Looks or asks again now, unless an answer is on its way.
    fn retry(&mut self, now: Time) {
        match self {
            Self::Inside(next) => *next = Some(now),
            Self::Outside(_) | Self::ShutOut => *self = Self::Outside(now),
            Self::Asking(_) => {}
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
