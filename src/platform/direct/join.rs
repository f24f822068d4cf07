//! One attempt to get into a lobby: by its address, by its invite, or by asking the LAN.

use std::net::SocketAddr;
use std::time::Duration;

use super::Sockets;
use super::call::{Answered, Call};
use super::lan::{Lookup, Part};
use super::route::Route;
use crate::codes::Reason;
use crate::ids::LobbyId;
use crate::link::Ending;
use crate::quic::{Endpoint, Event, HANDSHAKE_TIMEOUT, LinkId};
use crate::time::Time;

/// How long an invite's own host has to answer, before the LAN is asked for a successor.
const HEAD_START: Duration = Duration::from_secs(1);
/// How long the LAN is asked while there is nothing else to wait for.
const LOOKUP_TIME: Duration = Duration::from_secs(3);

pub struct Join {
    pub call: Call,
    lookup: Option<Lookup>,
    deadline: Time,
    /// What to report if nothing more happens.
    failure: Ending,
}

/// What a lookup needs: a nonce, and where hosts may be listening.
pub type Lan = (u64, Vec<SocketAddr>);

impl Join {
    pub fn by_id(now: Time, sockets: &impl Sockets, lobby: LobbyId, (nonce, to): Lan) -> Self {
        let detail = "no lobby on this network has that code: from afar, use an invite";
        Self {
            call: Call::new(sockets, Some(lobby)),
            lookup: Some(Lookup::new(now..now + LOOKUP_TIME, nonce, to, lobby, None)),
            deadline: now + HANDSHAKE_TIMEOUT,
            failure: Ending::new(Reason::NoSuchLobby, detail),
        }
    }

    pub fn by_route(
        now: Time,
        (sockets, endpoint): (&impl Sockets, &mut Endpoint),
        route: Route,
        lan: Option<Lan>,
    ) -> Self {
        let Route { address, pin } = route;
        let deadline = now + HANDSHAKE_TIMEOUT;
        let call = Call::new(sockets, pin.map(|pin| pin.lobby));
        let mut join = Self { call, lookup: None, deadline, failure: silence(address) };
        if let (Some(pin), Some((nonce, to))) = (pin, lan) {
            // A host that has restarted has only a successor to find.
            let is_ours = pin.host == endpoint.identity().fingerprint();
            let span = if is_ours { now } else { now + HEAD_START }..deadline;
            let lookup = join.lookup.insert(Lookup::new(span, nonce, to, pin.lobby, Some(pin.key)));
            if is_ours {
                let detail =
                    "the invite is our own, and nobody on this network is still in its lobby";
                join.failure = Ending::new(Reason::Unreachable, detail);
                return join;
            }
            lookup.ignored = Some((address, pin.host));
        }
        if let Err(why) = join.call.ring(now, (sockets, endpoint), address, pin.map(|pin| pin.host))
        {
            join.handle_failure(now, why);
        }
        join
    }

    pub fn handle_part(&mut self, now: Time, from: SocketAddr, part: &Part) {
        if let Some(lookup) = &mut self.lookup {
            lookup.handle_part(now, from, part);
        }
    }

    pub fn handle_event(
        &mut self,
        now: Time,
        endpoint: &mut Endpoint,
        link: LinkId,
        event: Event,
    ) -> Option<Answered> {
        self.call.handle_event(now, endpoint, link, event).unwrap_or_else(|why| {
            self.handle_failure(now, why);
            None
        })
    }

    fn handle_failure(&mut self, now: Time, why: Ending) {
        self.failure = why;
        if let Some(lookup) = &mut self.lookup {
            lookup.asking.hurry(now..now + LOOKUP_TIME);
        }
    }

    /// Fires the timers. Says whether it has found a host on the LAN, and begun to connect.
    pub fn advance(
        &mut self,
        now: Time,
        (sockets, endpoint): (&impl Sockets, &mut Endpoint),
    ) -> Result<bool, Ending> {
        // Whoever we have knocked at has the first word.
        let lookup = self.lookup.as_ref().filter(|_| !self.call.has_knocked());
        let found = lookup.and_then(|lookup| lookup.result(now));
        self.lookup.take_if(|lookup| found.is_some() || lookup.asking.is_over(now));
        if let Some((address, host)) = found {
            let rang = self.call.ring(now, (sockets, endpoint), address, Some(host));
            self.failure = rang.err().unwrap_or_else(|| silence(address));
        }
        match now >= self.deadline || self.is_spent() {
            true => Err(self.failure.clone()),
            false => Ok(found.is_some()),
        }
    }

    fn is_spent(&self) -> bool {
        self.call.is_idle() && self.lookup.is_none()
    }

    pub fn transmit(&mut self, now: Time, sockets: &mut impl Sockets) {
        if let Some(lookup) = &mut self.lookup {
            lookup.asking.transmit(now, sockets);
        }
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        let lookup = self.lookup.as_ref();
        Time::earliest([
            Some(if self.is_spent() { Time::ZERO } else { self.deadline }),
            lookup.map(|lookup| lookup.asking.poll_timeout()),
            lookup.and_then(Lookup::settles_at).filter(|_| !self.call.has_knocked()),
        ])
    }
}

fn silence(address: SocketAddr) -> Ending {
    let advice = "check the address, and that the host's port is open to UDP";
    Ending::new(Reason::Unreachable, format_args!("{address} does not answer: {advice}"))
}
