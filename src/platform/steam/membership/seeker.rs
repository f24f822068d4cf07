//! Whom a joiner dials: the host that the lobby's mark names, and failing that its other members.
//!
//! The mark goes stale with the host. Until Steam has seen the old one go, nobody else may write it.

use std::time::Duration;

use crate::codes::Reason;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Ending, keys};
use crate::platform::steam::api::Steam;
use crate::platform::steam::board::{self, Mark};
use crate::platform::steam::openings::not_in_lobby;
use crate::time::Time;

/// Steam passes on lobby data after a delay, so a new lobby may at first have none.
const DATA_TIMEOUT: Duration = Duration::from_secs(3);
/// How long the mark's host has to answer before anyone else is tried.
const HEAD_START: Duration = Duration::from_secs(3);
/// How often another member is tried, or the data is asked for again.
const INTERVAL: Duration = Duration::from_secs(1);
/// A little past Steam's own limit on one dial.
const TIMEOUT: Duration = Duration::from_secs(12);

pub struct Seeker {
    since: Time,
    due: Time,
    /// Why Steam will not let us into its lobby. The host of a running match may still take us.
    refusal: Option<Ending>,
    has_data: bool,
    dialled: Vec<MemberId>,
    failures: Vec<Ending>,
}

impl Seeker {
    pub fn new(now: Time, refusal: Option<Ending>) -> Self {
        let (dialled, failures) = Default::default();
        Self { since: now, due: now, refusal, has_data: false, dialled, failures }
    }

    pub fn handle_data(&mut self, now: Time) {
        if !std::mem::replace(&mut self.has_data, true) && self.dialled.is_empty() {
            self.due = now;
        }
    }

    pub fn handle_failure(&mut self, now: Time, ending: Ending) {
        self.failures.push(ending);
        self.due = now;
    }

    /// Gives the next user to dial, if it is time for one.
    pub fn update(
        &mut self,
        steam: &Steam,
        now: Time,
        (lobby, us): (LobbyId, MemberId),
    ) -> Result<Option<MemberId>, Ending> {
        if now < self.due {
            return Ok(None);
        }
        self.due = now + INTERVAL;
        let is_outside = self.refusal.is_some();
        if is_outside {
            steam.request_lobby_data(lobby);
        }
        let awaits_data = if is_outside { !self.has_data } else { board::is_blank(steam, lobby) };
        if awaits_data && now < self.since + DATA_TIMEOUT {
            return Ok(None);
        }
        let host = self.read_host(steam, lobby)?;
        let members = if is_outside { vec![host] } else { steam.members(lobby) };
        let first = members.contains(&host).then_some(host);
        let mut candidates = first.into_iter().chain(members);
        let next = candidates.find(|user| *user != us && !self.dialled.contains(user));

        // From outside, only a new mark can name someone else, so that is waited for.
        let is_spent = next.is_none() && self.failures.len() == self.dialled.len() && !is_outside;
        if is_spent || now >= self.since + TIMEOUT {
            return Err(self.failures.first().cloned().unwrap_or_else(|| self.no_host(host == us)));
        }
        if next == Some(host) {
            self.due = now + HEAD_START;
        }
        self.dialled.extend(next);
        Ok(next)
    }

    fn read_host(&self, steam: &Steam, lobby: LobbyId) -> Result<MemberId, Ending> {
        let host = Mark::read(steam, lobby).map(|mark| mark.host);
        match &self.refusal {
            None => host.ok_or_else(|| {
                let detail = "the lobby's host has left, or it is not this game's";
                Ending::new(Reason::NoSuchLobby, detail)
            }),
            Some(refusal) => host
                .filter(|_| steam.lobby_value(lobby, keys::GAME_STATE) == "1")
                .filter(|_| !self.failures.contains(&not_in_lobby()))
                .ok_or_else(|| refusal.clone()),
        }
    }

    fn no_host(&self, was_us: bool) -> Ending {
        match was_us && self.dialled.is_empty() && self.refusal.is_none() {
            true => Ending::new(
                Reason::NoSuchLobby,
                "this Steam account hosted that lobby, in a game that has ended",
            ),
            false => Ending::new(Reason::Unreachable, "nobody in the Steam lobby answers"),
        }
    }
}
