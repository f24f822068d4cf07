//! One link to the server, and the circuits over it.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::time::Duration;

use bytes::Bytes;

use super::flow::Flow;
use super::protocol::{self, Circuit, Piece, RELIABLE, Up, WINDOW_BYTES};
use crate::codec::{self, Malformed};
use crate::ids::MemberId;
use crate::link::{Ending, Full, Lane, Notice, SEQUENCER};
use crate::quic::{Endpoint, LinkId};
use crate::time::Time;

/// How long a closed circuit tries to deliver its control messages and its ending.
const LINGER: Duration = Duration::from_secs(5);

pub struct Session {
    /// `None` while the server's address is being looked up.
    pub link: Option<LinkId>,
    pub is_open: bool,
    /// How many times we have said that we leave.
    pub leaves: u32,
    /// What QUIC has yet to take. Credit bounds the pieces here.
    outboxes: [VecDeque<Bytes>; 2],
    circuits: BTreeMap<Circuit, State>,
    /// The open ones.
    by_member: BTreeMap<MemberId, Circuit>,
    newest: Circuit,
    /// Bulk that has overtaken the news of its circuit.
    early: Vec<Piece>,
}

struct State {
    member: MemberId,
    flows: [Flow; 2],
    closing: Option<Closing>,
}

struct Closing {
    /// `None` once it has been sent.
    ending: Option<Ending>,
    deadline: Time,
}

impl Session {
    pub fn new(token: &str, hops: u8, is_returning: bool) -> Self {
        let (link, is_open, leaves, outboxes, circuits, by_member, newest, early) =
            Default::default();
        let mut session =
            Self { link, is_open, leaves, outboxes, circuits, by_member, newest, early };
        session.say(Up::Login {
            version: protocol::VERSION,
            token: token.into(),
            hops,
            is_returning,
        });
        session.open(Circuit::SERVER, SEQUENCER);
        session
    }

    pub fn say(&mut self, message: Up) {
        self.outboxes[0].push_back(codec::encode(&message));
    }

    pub fn open(&mut self, circuit: Circuit, member: MemberId) {
        let state = State { member, flows: WINDOW_BYTES.map(Flow::new), closing: None };
        self.circuits.insert(circuit, state);
        self.by_member.insert(member, circuit);
    }

    /// We have been told of this circuit, whether or not we opened it. Gives what came before that.
    pub fn take_early(&mut self, circuit: Circuit) -> Vec<Piece> {
        self.newest = circuit;
        self.early.extract_if(.., |piece| piece.circuit <= circuit).collect()
    }

    pub fn circuit_to(&self, member: MemberId) -> Option<Circuit> {
        self.by_member.get(&member).copied()
    }

    /// The peers that we have a link to.
    pub fn members(&self) -> Vec<MemberId> {
        self.by_member.keys().copied().filter(|&member| member != SEQUENCER).collect()
    }

    /// For a reliable lane.
    pub fn send(&mut self, circuit: Circuit, lane: Lane, message: &Bytes) -> Result<(), Full> {
        let Some(state) = self.circuits.get_mut(&circuit) else { return Ok(()) };
        state.flows[protocol::index(lane)].push(message)?;
        self.pour(circuit, protocol::index(lane));
        Ok(())
    }

    pub fn handle_credit(&mut self, circuit: Circuit, lane: usize, bytes: usize) {
        if let Some(flow) = self.circuits.get_mut(&circuit).and_then(|it| it.flows.get_mut(lane)) {
            flow.credit = (flow.credit + bytes).min(WINDOW_BYTES[lane]);
            self.pour(circuit, lane);
        }
    }

    fn pour(&mut self, circuit: Circuit, lane: usize) {
        let Some(State { flows, closing, .. }) = self.circuits.get_mut(&circuit) else { return };
        flows[lane].pour(circuit, &mut self.outboxes[lane]);
        let closing = closing.as_mut().filter(|_| flows[0].is_empty());
        if let Some(ending) = closing.and_then(|closing| closing.ending.take()) {
            self.say(Up::Close(circuit, ending));
        }
    }

    pub fn handle_piece(&mut self, lane: Lane, piece: Piece) -> Result<Option<Notice>, Malformed> {
        if piece.circuit > self.newest && lane == Lane::Bulk {
            self.early.push(piece);
            return Ok(None);
        }
        let Some(State { member, flows, closing: None }) = self.circuits.get_mut(&piece.circuit)
        else {
            return Ok(None);
        };
        let message = match lane {
            Lane::Unreliable => Some(piece.bytes),
            _ => piece.join(&mut flows[protocol::index(lane)].partial)?,
        };
        Ok(message.map(|message| Notice::Message(*member, lane, message)))
    }

    pub fn member_of(&self, circuit: Circuit) -> Option<MemberId> {
        self.circuits.get(&circuit).map(|state| state.member)
    }

    /// Gives up on bulk, and puts `ending` after the control lane's messages.
    pub fn close(&mut self, now: Time, member: MemberId, ending: &Ending) {
        let Some(circuit) = self.by_member.remove(&member) else { return };
        let state = self.circuits.get_mut(&circuit).expect("an open circuit has its state");
        state.closing = Some(Closing { ending: Some(ending.clone()), deadline: now + LINGER });
        state.flows[1] = Flow::new(0);
        self.pour(circuit, 0);
    }

    pub fn leave(&mut self, now: Time, ending: &Ending) {
        self.members().into_iter().for_each(|member| self.close(now, member, ending));
        let owes = |state: &State| state.closing.as_ref().is_some_and(|it| it.ending.is_some());
        let lingering = self.circuits.iter().filter(|(_, state)| owes(state)).map(|(&id, _)| id);
        self.say(Up::Leave(ending.clone(), lingering.collect()));
        self.leaves += 1;
    }

    /// Gives whose it was, unless we had closed it ourselves.
    pub fn handle_closed(&mut self, circuit: Circuit) -> Option<MemberId> {
        let state = self.circuits.remove(&circuit).filter(|state| state.closing.is_none())?;
        self.by_member.remove(&state.member);
        Some(state.member)
    }

    pub fn transmit(&mut self, now: Time, endpoint: &mut Endpoint) {
        let is_overdue =
            |state: &State| state.closing.as_ref().is_some_and(|it| it.deadline <= now);
        for (circuit, state) in Vec::from_iter(self.circuits.extract_if(.., |_, it| is_overdue(it)))
        {
            if let Some(Closing { ending: Some(ending), .. }) = state.closing {
                self.say(Up::Close(circuit, ending));
            }
        }
        let Some(link) = self.link.filter(|_| self.is_open) else { return };
        for (lane, outbox) in RELIABLE.into_iter().zip(&mut self.outboxes) {
            while outbox.front().is_some_and(|first| endpoint.send(link, lane, first).is_ok()) {
                outbox.pop_front();
            }
            if outbox.is_empty() {
                mem::take(outbox);
            }
        }
    }

    /// When the first closed circuit is given up. There is none unless one lingers.
    pub fn poll_timeout(&self) -> Option<Time> {
        Time::earliest(self.circuits.values().map(|state| Some(state.closing.as_ref()?.deadline)))
    }
}
