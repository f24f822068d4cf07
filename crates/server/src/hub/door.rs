//! Letting clients in, and seeing them out.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use instep::platform::server::protocol::{Down, MAX_TOKEN_BYTES, VERSION};
use instep::quic::LinkId;
use instep::{Ending, MemberId, Reason};
use tracing::{debug, info};

use super::agenda::Topic;
use super::client::Client;
use super::{Hub, Timer, bad};
use crate::bucket::Bucket;
use crate::clerk::Renewal;

const LOGIN_PATIENCE: Duration = Duration::from_secs(10);
/// After this long the lease has run out by itself.
const RESIGNING_PATIENCE: Duration = crate::directory::LEASE;
/// In this time any of an address's buckets fills up.
const REFILL: Duration = Duration::from_secs(60);

const STOPPING: &str = "it is shutting down";

/// What the clients from one address share, so that a new link gets no new allowance.
#[derive(Default)]
pub struct Address {
    clients: usize,
    pub guesses: Bucket,
    pub submissions: Bucket,
}

/// One subscriber has a whole IPv6 /64.
fn network(from: SocketAddr) -> IpAddr {
    match from.ip().to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

impl Hub {
    /// Gives up the lease and ends every link, so that the clients turn to another node at once.
    pub fn stop(&mut self) {
        self.is_stopping = true;
        self.agenda.raise(Topic::Lease);
        self.timers.insert((self.now + RESIGNING_PATIENCE, Timer::Resigned));
    }

    /// The clients first hear of any node that has just started, such as our replacement.
    pub(super) fn handle_resigned(&mut self, last: Option<Renewal>) {
        last.into_iter().for_each(|renewal| self.handle_renewal(renewal));
        self.cluster.has_resigned = true;
        let links = Vec::from_iter(self.clients.keys().copied());
        self.see_out(&links, &Ending::new(Reason::ServerBusy, STOPPING));
    }

    /// All are closed first, so that none is told that another was lost.
    pub(super) fn see_out(&mut self, links: &[LinkId], ending: &Ending) {
        for &link in links {
            self.stop_sequencer(link);
            self.flush(link);
            self.endpoint.close(self.now, link, ending.clone());
        }
        links.iter().for_each(|&link| self.remove(link, ending));
    }

    /// Whether it was stopped, and every client has heard so or been given up.
    pub fn has_stopped(&self) -> bool {
        self.cluster.has_resigned && !self.endpoint.is_lingering()
    }

    pub(super) fn handle_opened(&mut self, link: LinkId, id: MemberId, from: SocketAddr) {
        let (ip, limits) = (network(from), &self.settings.limits);
        let neighbours = self.addresses.get(&ip).map_or(0, |address| address.clients);
        let detail = if self.is_stopping {
            STOPPING.into()
        } else if neighbours >= limits.max_clients_per_address {
            format!("it has {neighbours} clients from this address, and takes no more")
        } else {
            self.addresses.entry(ip).or_default().clients += 1;
            self.clients.insert(link, Client::new(id, ip).into());
            self.timers.insert((self.now + LOGIN_PATIENCE, Timer::Login(link)));
            return debug!(member = %id, address = %from, "connected");
        };
        self.metrics.count_refusal(Reason::ServerBusy);
        debug!(member = %id, address = %from, detail, "turned away");
        self.endpoint.close(self.now, link, Ending::new(Reason::ServerBusy, detail));
    }

    pub(super) fn log_in(
        &mut self,
        link: LinkId,
        (version, token): (u32, &str),
        (hops, is_returning): (u8, bool),
    ) -> Result<(), Ending> {
        let Some(client) = self.clients.get_mut(&link) else { return Ok(()) };
        if version != VERSION {
            let detail = format_args!("it speaks version {VERSION}, and the client {version}");
            return Err(Ending::new(Reason::OtherProtocol, detail));
        }
        if client.is_logged_in || token.len() > MAX_TOKEN_BYTES {
            return Err(bad("the login is a second one, or its token is too long"));
        }
        self.settings.tokens.iter().try_for_each(|tokens| tokens.check(token, client.id))?;
        client.hops = hops;
        // A lobby whose node is lost must fit whole on the next, or its match would split.
        client.owes_ticket = self.logins >= self.settings.limits.max_clients;
        if client.owes_ticket && !is_returning {
            return self.pass_up(link).then_some(()).ok_or_else(|| self.full());
        }
        (client.is_logged_in, self.logins) = (true, self.logins + 1);
        info!(member = %client.id, address = %client.ip, "logged in");
        self.say(link, &Down::Ready);
        self.cluster.introduction().inspect(|nodes| self.say(link, nodes));
        Ok(())
    }

    pub(super) fn full(&self) -> Ending {
        let limit = self.settings.limits.max_clients;
        Ending::new(Reason::ServerBusy, format_args!("it is full, with {limit} clients"))
    }

    pub(super) fn check_login(&mut self, link: LinkId) {
        match self.clients.get_mut(&link) {
            Some(client) if client.owes_ticket => self.doomed.push((link, self.full())),
            Some(client) if client.is_logged_in => client.hops = 0,
            _ => self.doomed.push((link, Ending::new(Reason::TimedOut, "no login came"))),
        }
    }

    pub(super) fn drop_doomed(&mut self) {
        while let Some((link, ending)) = self.doomed.pop().or_else(|| self.scapegoat()) {
            if self.clients.contains_key(&link) {
                self.metrics.count_refusal(ending.reason);
                self.remove(link, &ending);
                self.endpoint.close(self.now, link, ending);
            }
        }
    }

    /// Whatever the cause, its peers are told only that it was lost, and so look for it again.
    pub(super) fn remove(&mut self, link: LinkId, cause: &Ending) {
        self.leave(link, &Ending::new(Reason::TimedOut, "the server has lost the other side"), &[]);
        self.drop_upload(link);
        let Some(client) = self.clients.remove(&link) else { return };
        info!(member = %client.id, reason = ?cause.reason, detail = ?cause.detail, "gone");
        self.logins -= usize::from(client.is_logged_in);
        self.listings.forget(link);
        self.addresses.entry(client.ip).and_modify(|address| address.clients -= 1);
        self.forget_address(client.ip);
        self.discard(*client);
    }

    pub(super) fn forget_address(&mut self, ip: IpAddr) {
        match self.addresses.get(&ip).filter(|address| address.clients == 0) {
            Some(it) if it.guesses.is_full(self.now) && it.submissions.is_full(self.now) => {
                self.addresses.remove(&ip);
            }
            Some(_) => _ = self.timers.insert((self.now + REFILL, Timer::Address(ip))),
            None => {}
        }
    }
}
