//! Links between two clients of one lobby. Each end knows a **wire** as a circuit of its own.

use std::time::Duration;

use instep::link::Lane;
use instep::platform::server::protocol::{
    self, Circuit, Down, News, Origin, PIECE_BYTES, Piece, WINDOW_BYTES,
};
use instep::quic::LinkId;
use instep::time::Time;
use instep::{Ending, MemberId, Reason};

use super::client::Place;
use super::room::Standing::Calling;
use super::{Hub, Timer, bad};

/// How long a call waits for its answer.
const RING: Duration = Duration::from_secs(4);
/// How long one who has left may go on sending its last words, and how long they wait to be read.
const LINGER: Duration = Duration::from_secs(5);
const CALLER: usize = 0;
const CALLEE: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WireId(u64);

pub struct Wire {
    ends: [End; 2],
    /// How the caller came to call.
    origin: Origin,
    /// When it is closed, and why, unless it is answered or closed before.
    expiry: Option<(Time, Ending)>,
    is_credit_due: bool,
}

struct End {
    link: LinkId,
    id: MemberId,
    /// The caller has none until the callee has answered.
    circuit: Option<Circuit>,
    /// It has left the lobby, and gets nothing more.
    has_left: bool,
    /// Of each lane's window: what it has used, and how much of that has been passed on.
    used: [usize; 2],
    free: [usize; 2],
}

impl Wire {
    fn side(&self, link: LinkId) -> usize {
        usize::from(self.ends[CALLEE].link == link)
    }
}

impl Hub {
    /// A client's wires to an identity, each with its far end.
    fn wires_to(&self, link: LinkId, id: MemberId) -> impl Iterator<Item = (WireId, &End)> {
        let all = self.clients.get(&link).into_iter().flat_map(|client| &client.wires);
        let far_ends =
            all.map(move |key| (*key, &self.wires[key].ends[1 - self.wires[key].side(link)]));
        far_ends.filter(move |(_, end)| end.id == id)
    }

    /// Where to send what is for an identity, in the name of the client of `link`.
    pub(super) fn far_end(&self, link: LinkId, id: MemberId) -> Option<(LinkId, Circuit)> {
        self.wires_to(link, id)
            .filter(|(_, it)| !it.has_left)
            .find_map(|(_, it)| Some((it.link, it.circuit?)))
    }

    pub(super) fn dial(&mut self, link: LinkId, member: MemberId) {
        let client = &self.clients[&link];
        let room =
            if let Place::Inside(lobby) = client.place { self.rooms.get(&lobby) } else { None };
        let callee = room.filter(|_| member != client.id).and_then(|room| {
            let (&other, callee) =
                room.occupants.iter().rfind(|(_, it)| it.id == member && it.standing != Calling)?;
            room.may_call(client.id, callee).then_some(other)
        });
        let is_live = |key: WireId| self.wires[&key].ends.iter().all(|end| !end.has_left);
        match callee {
            None => self.tell(link, News::Unreached(member)),
            // Two dials have crossed, and the dialler is about to hear of the other.
            Some(other)
                if self
                    .wires_to(link, member)
                    .any(|(key, it)| it.link == other && is_live(key)) => {}
            Some(other) => self.ring(link, other, Origin::Dial),
        }
    }

    pub(super) fn ring(&mut self, caller: LinkId, callee: LinkId, origin: Origin) {
        let key = WireId(self.next_serial());
        let ends = [caller, callee].map(|link| {
            let client = self.clients.get_mut(&link).expect("whoever is in a lobby is a client");
            client.wires.insert(key);
            End { link, id: client.id, circuit: None, has_left: false, used: [0; 2], free: [0; 2] }
        });
        self.wires.insert(key, Wire { ends, origin, expiry: None, is_credit_due: false });
        self.expire(key, RING, Ending::new(Reason::TimedOut, "the call was answered too late"));
        self.attach(key, CALLEE, Origin::Incoming);
    }

    fn expire(&mut self, key: WireId, after: Duration, ending: Ending) {
        let at = self.now + after;
        self.wires.entry(key).and_modify(|wire| wire.expiry = Some((at, ending)));
        self.timers.insert((at, Timer::Wire(key)));
    }

    /// Tells one end of a wire, which takes the place of its others to that identity.
    fn attach(&mut self, key: WireId, side: usize, origin: Origin) {
        let (link, other) = (self.wires[&key].ends[side].link, self.wires[&key].ends[1 - side].id);
        let older =
            Vec::from_iter(self.wires_to(link, other).map(|it| it.0).filter(|&it| it != key));
        for old in older {
            let Some(old_side) = self.wires.get(&old).map(|wire| wire.side(link)) else { continue };
            let mut endings =
                [(); 2].map(|()| Ending::superseded(side == CALLEE && old_side == CALLEE));
            endings[old_side] = Ending::reconnected();
            self.hang_up(old, endings);
        }
        let (Some(client), Some(wire)) = (self.clients.get_mut(&link), self.wires.get_mut(&key))
        else {
            return;
        };
        client.last_circuit.0 += 1;
        let circuit = *wire.ends[side].circuit.insert(client.last_circuit);
        client.circuits.insert(circuit, key);
        self.tell(link, News::Opened(circuit, other, origin));
    }

    fn wire_of(&self, link: LinkId, circuit: Circuit) -> Option<WireId> {
        self.clients.get(&link)?.circuits.get(&circuit).copied()
    }

    pub(super) fn accept(&mut self, link: LinkId, circuit: Circuit) {
        let Some(key) = self.wire_of(link, circuit) else { return };
        let wire = self.wires.get_mut(&key).expect("a circuit has its wire");
        if wire.ends[CALLER].circuit.is_none() {
            wire.expiry.take_if(|_| !wire.ends[CALLEE].has_left);
            let (origin, caller, callee) =
                (wire.origin, wire.ends[CALLER].link, wire.ends[CALLEE].id);
            self.attach(key, CALLER, origin);
            if origin == Origin::Join {
                self.enter(caller, callee);
            }
        }
    }

    pub(super) fn close_circuit(&mut self, link: LinkId, circuit: Circuit, ending: &Ending) {
        if let Some(key) = self.wire_of(link, circuit) {
            self.hang_up(key, [ending.clone(), ending.clone()]);
        }
    }

    /// Closes a client's wires, but for the circuits that have last words to send.
    pub(super) fn close_wires(&mut self, link: LinkId, ending: &Ending, lingering: &[Circuit]) {
        for key in self.clients.get(&link).map(|client| client.wires.clone()).unwrap_or_default() {
            let Some(wire) = self.wires.get_mut(&key) else { continue };
            let end = &mut wire.ends[wire.side(link)];
            let had_left = std::mem::replace(&mut end.has_left, true);
            if !end.circuit.is_some_and(|circuit| lingering.contains(&circuit)) {
                self.hang_up(key, [ending.clone(), ending.clone()]);
            } else if !had_left {
                self.expire(key, LINGER, ending.clone());
            }
        }
    }

    pub(super) fn check_wire(&mut self, key: WireId) {
        let Some(wire) = self.wires.get_mut(&key) else { return };
        let Some((_, ending)) = wire.expiry.take_if(|(at, _)| *at <= self.now) else { return };
        if wire.ends[CALLER].circuit.is_none() {
            self.clients.entry(wire.ends[CALLEE].link).and_modify(|callee| callee.is_deaf = true);
        }
        self.hang_up(key, [ending.clone(), ending]);
    }

    /// Each end gets its ending, after the control messages that are on their way to it.
    fn hang_up(&mut self, key: WireId, endings: [Ending; 2]) {
        let Some(Wire { ends, origin, .. }) = self.wires.remove(&key) else { return };
        let callers_ending = endings[CALLER].clone();
        for (side, ending) in endings.into_iter().enumerate() {
            let End { link, circuit, .. } = ends[side];
            let Some(client) = self.clients.get_mut(&link) else { continue };
            client.wires.remove(&key);
            if let Some(circuit) = circuit {
                client.circuits.remove(&circuit);
                client.sequencing.forget(ends[1 - side].id);
                self.purge(link, key, Lane::Bulk);
                self.say(link, &Down::Closed(circuit, ending));
                self.timers.insert((self.now + LINGER, Timer::LastWords(link, key)));
            }
        }
        match (&ends[CALLER], origin) {
            (End { circuit: Some(_), .. } | End { has_left: true, .. }, _) => {}
            // It has a twin, and the two would take each other's place for ever.
            (caller, Origin::Join)
                if matches!(callers_ending.reason, Reason::Replaced | Reason::Reconnected) =>
            {
                self.turn_out(caller.link, callers_ending);
            }
            (caller, Origin::Join) => self.call_next(caller.link),
            (caller, _) => self.tell(caller.link, News::Unreached(ends[CALLEE].id)),
        }
    }

    pub(super) fn handle_piece(
        &mut self,
        link: LinkId,
        lane: Lane,
        piece: Piece,
    ) -> Result<(), Ending> {
        let (size, index) = (piece.bytes.len(), protocol::index(lane));
        if !(1..=PIECE_BYTES.min(lane.max_message_bytes())).contains(&size) {
            return Err(bad("a piece is empty, or too large for its lane"));
        }
        match (piece.circuit, lane) {
            (Circuit::SERVER, Lane::Bulk) => return self.handle_upload(link, &piece.bytes),
            (Circuit::SERVER, _) => return self.handle_order(link, lane, piece),
            // It may have overtaken the answer.
            (circuit, _) => self.accept(link, circuit),
        }
        let Some(key) = self.wire_of(link, piece.circuit) else { return Ok(()) };
        let wire = self.wires.get_mut(&key).expect("a circuit has its wire");
        let side = wire.side(link);
        let [from, to] = wire.ends.get_disjoint_mut([side, 1 - side]).expect("the sides differ");
        let is_heard = !to.has_left && (!from.has_left || lane == Lane::Control);
        let Some(circuit) = to.circuit.filter(|_| is_heard) else { return Ok(()) };
        let (sender, receiver) = (from.id, to.link);

        if lane == Lane::Unreliable {
            match self.intercept(receiver, sender, &piece.bytes) {
                Ok(true) => {}
                Ok(false) => self.send_datagram(link, (receiver, circuit), piece.bytes),
                Err(fault) => self.hang_up(key, [fault.clone(), fault]),
            }
            return Ok(());
        }
        from.used[index] += Piece::cost(size);
        if from.used[index] > WINDOW_BYTES[index] {
            return Err(bad("the client sent more than it has credit for"));
        }
        self.charge(link, Piece::cost(size))?;
        self.metrics.relayed_bytes += size as u64;
        self.pass_on((link, key), receiver, lane, Piece { circuit, ..piece });
        Ok(())
    }

    /// A piece that `sender` sent has left the server.
    pub(super) fn refund(&mut self, key: WireId, sender: LinkId, lane: usize, cost: usize) {
        let Some(wire) = self.wires.get_mut(&key) else { return };
        wire.ends[wire.side(sender)].free[lane] += cost;
        if !wire.is_credit_due {
            self.pay_credit(key);
        }
    }

    /// Returns credit a quarter of a window at a time, to those who are within their rate.
    pub(super) fn pay_credit(&mut self, key: WireId) {
        let Some(wire) = self.wires.get_mut(&key) else { return };
        let (rate, mut payments) = (self.settings.limits.relay(), Vec::new());
        wire.is_credit_due = false;
        for End { link, circuit, used, free, .. } in &mut wire.ends {
            let Some((client, circuit)) = self.clients.get(link).zip(*circuit) else { continue };
            let ready_at = client.relayed.ready_at(rate);
            for lane in [0, 1] {
                if free[lane] < WINDOW_BYTES[lane] / 4 {
                } else if ready_at > self.now {
                    wire.is_credit_due = true;
                    self.timers.insert((ready_at, Timer::Credit(key)));
                } else {
                    let bytes = std::mem::take(&mut free[lane]);
                    used[lane] -= bytes;
                    payments.push((*link, Down::Credit(circuit, lane as u8, bytes as u32)));
                }
            }
        }
        payments.into_iter().for_each(|(link, credit)| self.say(link, &credit));
    }
}
