//! What time does to connections: they meet, carry messages, end and time out.

use std::mem;

use super::{Connection, State, TIMEOUT};
use crate::world::World;

impl World {
    pub(in crate::world) fn run_connections(&mut self) {
        for handle in self.connections.keys().copied().collect::<Vec<_>>() {
            let connection = &self.connections[&handle];
            let signalled = connection.signal_arrival <= self.now;
            match connection.info.state {
                State::Connecting if signalled && connection.peer.is_none() => self.ring(handle),
                State::FindingRoute if signalled => self.establish(handle),
                State::Connected | State::None => self.carry(handle),
                _ => {}
            }
            let Connection { info, options, last_heard, outbox, .. } = &self.connections[&handle];
            let silence = self.now - *last_heard;
            let timed_out = match info.state {
                State::Connecting | State::FindingRoute => silence >= options.timeout_initial,
                State::Connected | State::None => silence >= options.timeout_connected,
                State::ClosedByPeer | State::ProblemDetectedLocally => false,
            };
            if info.state == State::None {
                if timed_out || (signalled && outbox.is_empty()) {
                    self.finish_closing(handle);
                }
            } else if timed_out {
                self.end(handle, State::ProblemDetectedLocally, TIMEOUT, "Timed out".into());
            }
        }
    }

    /// Steam does not say that nobody listens: the caller tries until it times out.
    fn ring(&mut self, handle: u32) {
        let Connection { user, port, ref info, .. } = self.connections[&handle];
        if self.can_meet(user, info.remote)
            && let Some(listener) = self.listener(info.remote, port)
        {
            let socket = &self.listen_sockets[&listener];
            let peer = self.open(socket.client, user, port, listener, socket.options);
            self.connection_mut(peer).peer = Some(handle);
            self.connection_mut(handle).peer = Some(peer);
        }
    }

    fn establish(&mut self, accepted: u32) {
        let caller = self.reachable_peer(accepted);
        let Some(caller) = caller.filter(|it| self.connections[it].info.state.is_live()) else {
            return;
        };
        self.set_state(caller, State::FindingRoute);
        for handle in [caller, accepted] {
            let now = self.now;
            let connection = self.connection_mut(handle);
            connection.last_heard = now;
            connection.outbox.stall(now);
            self.set_state(handle, State::Connected);
        }
    }

    /// Moves one end's messages as far as they have come by now.
    pub(super) fn carry(&mut self, handle: u32) {
        let (now, delay) = (self.now, self.delay);
        let peer = self.reachable_peer(handle);
        let connection = self.connection_mut(handle);
        if matches!(connection.info.state, State::Connecting | State::FindingRoute) {
            return connection.outbox.stall(now);
        }
        let Some(peer) = peer else { return connection.outbox.lose(now) };
        connection.last_heard = now;
        if connection.outbox.is_empty() {
            return;
        }
        let (mut outbox, options) = (mem::take(&mut connection.outbox), connection.options);
        let receiver = self.connection_mut(peer);
        // First, so that a receiver who has no room stops the sending.
        outbox.deliver(now, delay, &mut receiver.inbox, &receiver.options);
        outbox.transmit(now, delay, &options);
        if outbox.has_in_flight() {
            outbox.deliver(now, delay, &mut receiver.inbox, &receiver.options);
        }
        self.connection_mut(handle).outbox = outbox;
    }

    fn finish_closing(&mut self, handle: u32) {
        let peer = self.reachable_peer(handle);
        let closed = self.connections.remove(&handle).expect("the handle was just looked up");
        if let Some(peer) = peer.filter(|peer| self.connections[peer].info.state.is_live()) {
            self.end(peer, State::ClosedByPeer, closed.info.end_reason, closed.info.end_debug);
        }
    }

    /// The handle stays open, and what it has received can still be read.
    fn end(&mut self, handle: u32, state: State, reason: i32, debug: String) {
        let connection = self.connection_mut(handle);
        (connection.info.end_reason, connection.info.end_debug) = (reason, debug);
        connection.outbox = Default::default();
        self.set_state(handle, state);
    }

    /// The other end, if it still answers and nothing is in the way.
    fn reachable_peer(&self, handle: u32) -> Option<u32> {
        let connection = &self.connections[&handle];
        let state = self.connections.get(&connection.peer?)?.info.state;
        let is_cut = self.is_cut(connection.user, connection.info.remote);
        connection.peer.filter(|_| !is_cut && state != State::ProblemDetectedLocally)
    }
}
