//! Runs the core's sequencer for a lockstep host.

use instep::link::Lane;
use instep::platform::server::protocol::{self, Circuit, Down, PIECE_BYTES, Piece, WINDOW_BYTES};
use instep::quic::LinkId;
use instep::time::Time;
use instep::wire::Message;
use instep::{Delegate, Ending, MemberId};

use super::{Hub, Timer};

#[derive(Default)]
pub struct Sequencing {
    delegate: Option<Delegate>,
    /// When its timer is set for.
    due_at: Option<Time>,
    /// The pieces so far of an order.
    partial: Vec<u8>,
    /// The credit that the client is owed on each lane of its circuit to us.
    owed: [usize; 2],
    /// The inputs that wait for their frames. They are the members' doing, so they count toward the
    /// server's total and not the host's allowance.
    pub held_bytes: usize,
}

impl Sequencing {
    pub fn forget(&mut self, member: MemberId) {
        self.delegate.iter_mut().for_each(|delegate| delegate.forget(member));
    }
}

type Sent = Vec<(MemberId, Message)>;

impl Hub {
    pub(super) fn handle_order(
        &mut self,
        link: LinkId,
        lane: Lane,
        piece: Piece,
    ) -> Result<(), Ending> {
        let size = piece.bytes.len();
        self.credit_own_circuit(link, lane, size);
        self.charge(link, Piece::cost(size))?;
        let is_host = self.occupant(link).is_some_and(|occupant| occupant.hosting.is_some());
        let Some(client) = self.clients.get_mut(&link) else { return Ok(()) };
        let bytes = match lane {
            Lane::Unreliable => Some(piece.bytes),
            _ => piece.join(&mut client.sequencing.partial)?,
        };
        let Some(bytes) = bytes.filter(|_| is_host) else { return Ok(()) };
        let (message, mut sent) = (Message::decode(lane, &bytes)?, Sent::new());
        let (delegate, host) = (&mut client.sequencing.delegate, (self.now, client.id));
        let cost = message.cost_bytes(0);
        Delegate::handle_host(delegate, host, message, &mut |to, it| sent.push((to, it)))?;
        self.send_sequenced(link, sent);
        self.set_sequencer_timer(link, Some(self.now));
        self.charge(link, cost)
    }

    /// We take what is for ourselves at once.
    pub(super) fn credit_own_circuit(&mut self, link: LinkId, lane: Lane, size: usize) {
        let (Some(client), index) = (self.clients.get_mut(&link), protocol::index(lane)) else {
            return;
        };
        let owed = &mut client.sequencing.owed[index];
        *owed += if lane == Lane::Unreliable { 0 } else { Piece::cost(size) };
        if *owed >= WINDOW_BYTES[index] / 4 {
            let bytes = std::mem::take(owed) as u32;
            self.say(link, &Down::Credit(Circuit::SERVER, index as u8, bytes));
        }
    }

    /// Says whether a datagram for the client of `host` was its sequencer's to take.
    pub(super) fn intercept(
        &mut self,
        host: LinkId,
        from: MemberId,
        bytes: &[u8],
    ) -> Result<bool, Ending> {
        let delegate = self.clients.get_mut(&host).and_then(|it| it.sequencing.delegate.as_mut());
        let Some(delegate) = delegate else { return Ok(false) };
        let Ok(message) = Message::decode(Lane::Unreliable, bytes) else { return Ok(false) };
        let (cost, mut sent) = (message.cost_bytes(0), Sent::new());
        let is_taken =
            delegate.intercept((self.now, from), message, &mut |to, it| sent.push((to, it)))?;
        let due_at = delegate.poll_timeout(self.now);
        if is_taken {
            self.send_sequenced(host, sent);
            self.set_sequencer_timer(host, due_at);
            // The host would have held them to an allowance.
            self.far_end(host, from).map_or(Ok(()), |(sender, _)| self.charge(sender, cost))?;
        }
        Ok(is_taken)
    }

    pub(super) fn run_sequencer(&mut self, link: LinkId) {
        let Some(Sequencing { delegate: Some(delegate), due_at, .. }) =
            self.clients.get_mut(&link).map(|client| &mut client.sequencing)
        else {
            return;
        };
        let mut sent = Sent::new();
        let lateness = delegate.advance(self.now, &mut |to, it| sent.push((to, it)));
        self.unsent_frames.extend(lateness.map(|lateness| self.now - lateness));
        *due_at = None;
        let next = delegate.poll_timeout(self.now);
        self.send_sequenced(link, sent);
        self.set_sequencer_timer(link, next);
    }

    /// Brings its timer forward.
    fn set_sequencer_timer(&mut self, link: LinkId, at: Option<Time>) {
        let sequencing = self.clients.get_mut(&link).map(|client| &mut client.sequencing);
        if let (Some(Sequencing { delegate: Some(_), due_at, .. }), Some(at)) = (sequencing, at)
            && due_at.is_none_or(|due_at| at < due_at)
        {
            due_at.replace(at).map(|old| self.timers.remove(&(old, Timer::Sequencer(link))));
            self.timers.insert((at, Timer::Sequencer(link)));
        }
    }

    /// Before a host's link is ended, so that no member has a frame which the host lacks.
    pub(super) fn stop_sequencer(&mut self, link: LinkId) {
        let delegate = self.clients.get_mut(&link).and_then(|it| it.sequencing.delegate.as_mut());
        let mut sent = Sent::new();
        delegate.into_iter().for_each(|it| it.stop(&mut |to, message| sent.push((to, message))));
        self.send_sequenced(link, sent);
    }

    pub(super) fn dismiss_sequencer(&mut self, link: LinkId) {
        if let Some(Sequencing { delegate, due_at, .. }) =
            self.clients.get_mut(&link).map(|it| &mut it.sequencing)
        {
            *delegate = None;
            due_at.take().map(|old| self.timers.remove(&(old, Timer::Sequencer(link))));
        }
        self.reckon_inputs(link);
    }

    fn reckon_inputs(&mut self, host: LinkId) {
        let Some(it) = self.clients.get_mut(&host).map(|it| &mut it.sequencing) else { return };
        let bytes = it.delegate.as_ref().map_or(0, Delegate::waiting_bytes);
        self.held_bytes = self.held_bytes + bytes - std::mem::replace(&mut it.held_bytes, bytes);
    }

    /// Only the host is sent anything reliable.
    fn send_sequenced(&mut self, host: LinkId, sent: Sent) {
        self.reckon_inputs(host);
        let Some(host_id) = self.clients.get(&host).map(|client| client.id) else { return };
        for (to, message) in sent {
            let (lane, mut bytes) = (message.lane(), message.encode());
            if lane == Lane::Unreliable {
                let way = if to == host_id {
                    Some((host, Circuit::SERVER))
                } else {
                    self.far_end(host, to)
                };
                way.into_iter().for_each(|way| self.send_datagram(host, way, bytes.clone()));
                continue;
            }
            while !bytes.is_empty() {
                let first = bytes.split_to(bytes.len().min(PIECE_BYTES));
                let piece =
                    Piece { circuit: Circuit::SERVER, has_more: !bytes.is_empty(), bytes: first };
                self.say(host, &Down::Piece(piece));
            }
        }
    }
}
