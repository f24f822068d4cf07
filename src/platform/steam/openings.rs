//! Connections that are not links yet: those that knock, and those that we dial.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::api::{Connection, Settings, State, Steam};
use super::link;
use crate::codes::Reason;
use crate::ids::MemberId;
use crate::link::Ending;
use crate::time::Time;

/// Steam may tell us of a joiner's connection before it tells us that the joiner is in the lobby.
const KNOCK_TIMEOUT: Duration = Duration::from_secs(5);
/// A little past Steam's own limit.
const OPEN_TIMEOUT: Duration = Duration::from_secs(12);
/// Of two who dial each other, the one with the lower id gives the other this long to yield.
const CROSSING_TIME: Duration = Duration::from_secs(1);
const MAX_KNOCKS: usize = 128;

#[derive(Default)]
pub struct Openings {
    /// Incoming connections that we have not answered, oldest first.
    knocks: Vec<(MemberId, Opening)>,
    /// At most one for each user, whichever side began it.
    opening: BTreeMap<MemberId, Opening>,
    /// The users that we were asked to dial, and owe an answer about.
    wanted: BTreeSet<MemberId>,
    /// Given up, and still to be freed.
    dropped: Vec<(Connection, Ending)>,
}

#[derive(Clone, Copy)]
struct Opening {
    connection: Connection,
    since: Time,
    came_in: bool,
    is_finding_route: bool,
}

pub enum Progress {
    /// A dial of ours was accepted, and Steam is looking for a way.
    FindingRoute,
    Open {
        connection: Connection,
        came_in: bool,
    },
    /// Only for a user that we were asked to dial.
    Failed(Ending),
}

impl Opening {
    fn new(connection: Connection, since: Time, came_in: bool) -> Self {
        Self { connection, since, came_in, is_finding_route: false }
    }
}

impl Openings {
    /// Steam is asked in [`connect`](Self::connect), unless that user is connecting already.
    pub fn dial(&mut self, user: MemberId) {
        self.wanted.insert(user);
    }

    pub fn cancel(&mut self, user: MemberId, ending: &Ending) {
        self.wanted.remove(&user);
        if self.opening.get(&user).is_some_and(|opening| !opening.came_in) {
            self.drop_opening(user, ending);
        }
    }

    pub fn cancel_dials(&mut self, ending: &Ending) {
        while let Some(&user) = self.wanted.first() {
            self.cancel(user, ending);
        }
    }

    pub fn cancel_all(&mut self, ending: &Ending) {
        self.wanted.clear();
        let all = self.knocks.drain(..).chain(std::mem::take(&mut self.opening));
        self.dropped.extend(all.map(|(_, opening)| (opening.connection, ending.clone())));
    }

    fn drop_opening(&mut self, user: MemberId, ending: &Ending) {
        self.dropped.extend(self.opening.remove(&user).map(|it| (it.connection, ending.clone())));
    }

    pub fn holds(&self, connection: Connection) -> bool {
        let openings = self.knocks.iter().map(|(_, knock)| knock).chain(self.opening.values());
        let dropped = self.dropped.iter().map(|&(dropped, _)| dropped);
        openings.map(|opening| opening.connection).chain(dropped).any(|held| held == connection)
    }

    pub fn handle_knock(&mut self, now: Time, user: MemberId, connection: Connection) {
        // One place for each user, and the oldest makes way, so that strangers cannot fill the
        // room.
        let older = self.knocks.iter().position(|&(other, _)| other == user);
        if let Some(index) = older.or((self.knocks.len() >= MAX_KNOCKS).then_some(0)) {
            self.dropped.push((self.knocks.remove(index).1.connection, not_in_lobby()));
        }
        self.knocks.push((user, Opening::new(connection, now, true)));
    }

    pub fn has_knocks(&self) -> bool {
        !self.knocks.is_empty()
    }

    /// Accepts the knocks of those who `may_connect`, each in place of our dial to that user.
    pub fn answer_knocks(
        &mut self,
        steam: &Steam,
        now: Time,
        us: MemberId,
        may_connect: impl Fn(MemberId) -> bool,
    ) {
        for (user, knock) in std::mem::take(&mut self.knocks) {
            let is_crossing = self.opening.get(&user).is_some_and(|ours| !ours.came_in);
            if steam.status(knock.connection).state == State::Ended {
                self.dropped.push((knock.connection, no_route()));
            } else if !may_connect(user)
                || is_crossing && us < user && now < knock.since + CROSSING_TIME
            {
                self.knocks.push((user, knock));
            } else {
                self.drop_opening(user, &Ending::reconnected());
                self.free_dropped(steam);
                steam.accept(knock.connection);
                self.opening.insert(user, Opening::new(knock.connection, now, true));
            }
        }
    }

    pub fn poll(&mut self, steam: &Steam, now: Time) -> Vec<(MemberId, Progress)> {
        let stale = self.knocks.extract_if(.., |(_, knock)| now >= knock.since + KNOCK_TIMEOUT);
        self.dropped.extend(stale.map(|(_, knock)| (knock.connection, not_in_lobby())));

        let mut progress = Vec::new();
        self.opening.retain(|&user, opening| {
            let Opening { connection, since, came_in, is_finding_route } = *opening;
            let ending = match steam.status(connection).state {
                State::Connected => {
                    // That user gave up any dial of its own in order to accept ours.
                    let crossed = self.knocks.extract_if(.., |(it, _)| *it == user && !came_in);
                    self.dropped.extend(crossed.map(|(_, knock)| (knock.connection, no_route())));
                    self.wanted.remove(&user);
                    progress.push((user, Progress::Open { connection, came_in }));
                    return false;
                }
                State::Ended => link::ending(steam, connection, Reason::Unreachable),
                _ if now >= since + OPEN_TIMEOUT => no_route(),
                State::FindingRoute if !came_in && !is_finding_route => {
                    opening.is_finding_route = true;
                    progress.push((user, Progress::FindingRoute));
                    return true;
                }
                _ => return true,
            };
            self.dropped.push((connection, ending.clone()));
            if self.wanted.remove(&user) {
                progress.push((user, Progress::Failed(ending)));
            }
            false
        });
        progress
    }

    /// Starts the dials that are wanted, and gives those that Steam would not start.
    pub fn connect(&mut self, steam: &Steam, now: Time, settings: &Settings) -> Vec<MemberId> {
        let is_refused = |user: &MemberId| {
            if !self.opening.contains_key(user) {
                let connection = steam.connect(*user, settings);
                self.opening.extend(connection.map(|it| (*user, Opening::new(it, now, false))));
            }
            !self.opening.contains_key(user)
        };
        self.wanted.extract_if(.., is_refused).collect()
    }

    pub fn free_dropped(&mut self, steam: &Steam) {
        self.dropped.drain(..).for_each(|(it, ending)| link::close(steam, it, &ending));
    }

    pub fn has_dropped(&self) -> bool {
        !self.dropped.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.knocks.is_empty() && self.opening.is_empty() && self.wanted.is_empty()
    }
}

/// What a knock is refused with.
pub fn not_in_lobby() -> Ending {
    Ending::new(Reason::Unreachable, "the host does not see this player in its Steam lobby")
}

fn no_route() -> Ending {
    Ending::new(Reason::Unreachable, "Steam found no way between the two players")
}
