//! What each client costs in memory and in traffic, and dropping those who cost too much.

use std::collections::BTreeMap;
use std::net::IpAddr;

use instep::quic::LinkId;
use instep::{Ending, Reason};

use super::Hub;
use super::client::Client;

/// What may wait in the server on one client's account, and how far it may be ahead of its rate.
/// Credit keeps a host of 63 below it.
const ALLOWANCE_BYTES: usize = 24 << 20;

impl Hub {
    pub(super) fn hold(&mut self, payer: LinkId, bytes: usize) {
        let Some(client) = self.clients.get_mut(&payer) else { return };
        client.held_bytes += bytes;
        self.held_bytes += bytes;
        if client.held_bytes > ALLOWANCE_BYTES {
            let detail = "too much is waiting in the server for this client, or from it";
            self.doomed.push((payer, Ending::new(Reason::Overwhelmed, detail)));
        }
    }

    pub(super) fn let_go(&mut self, payer: LinkId, bytes: usize) {
        if let Some(client) = self.clients.get_mut(&payer) {
            client.held_bytes -= bytes;
            self.held_bytes -= bytes;
        }
    }

    /// While too much waits in all: the costliest client of the costliest address.
    pub(super) fn scapegoat(&self) -> Option<(LinkId, Ending)> {
        (self.held_bytes as u64 > self.settings.limits.max_waiting_bytes).then_some(())?;
        let cost = |it: &Client| it.held_bytes + it.sequencing.held_bytes;
        let mut by_address = BTreeMap::<IpAddr, usize>::new();
        for client in self.clients.values() {
            *by_address.entry(client.ip).or_default() += cost(client);
        }
        let (&link, _) =
            self.clients.iter().max_by_key(|(_, it)| (by_address[&it.ip], cost(it)))?;
        let detail = "too much is waiting in the server, and most for this address";
        Some((link, Ending::new(Reason::Overwhelmed, detail)))
    }

    /// For what cannot be dropped. One who is past its rate is slowed by getting no credit, but
    /// a new circuit has credit of its own, and the sequencer's messages need none.
    pub(super) fn charge(&mut self, link: LinkId, bytes: usize) -> Result<(), Ending> {
        let rate = self.settings.limits.relay();
        let Some(client) = self.clients.get_mut(&link) else { return Ok(()) };
        client.relayed.charge(self.now, rate, bytes as u64);
        if client.relayed.ready_at(rate) > self.now + rate.span(ALLOWANCE_BYTES as u64) {
            return Err(Ending::new(Reason::Flooding, "the client sent more than its rate allows"));
        }
        Ok(())
    }
}
