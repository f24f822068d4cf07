//! One client, and what is waiting to be sent to it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::{IpAddr, SocketAddr};

use bytes::Bytes;
use instep::link::Lane;
use instep::platform::server::protocol::{self, Circuit, Down, Piece, RELIABLE};
use instep::quic::LinkId;
use instep::time::Time;
use instep::{LobbyId, MemberId, codec};

use super::Hub;
use super::relay::WireId;
use super::replays::Upload;
use super::sequencing::Sequencing;
use crate::bucket::Bucket;

pub struct Client {
    pub id: MemberId,
    /// Its address, or for IPv6 its network.
    pub ip: IpAddr,
    pub is_logged_in: bool,
    /// It was let in past the limit, and has yet to show its ticket.
    pub owes_ticket: bool,
    /// How often its present request has been sent on from node to node.
    pub hops: u8,
    /// It let a call ring out, and has said nothing since.
    pub is_deaf: bool,
    pub leaves: u32,
    pub place: Place,
    /// All that it is an end of.
    pub wires: BTreeSet<WireId>,
    /// Those that it has been told of.
    pub circuits: BTreeMap<Circuit, WireId>,
    pub last_circuit: Circuit,
    pub requests: Bucket,
    pub relayed: Bucket,
    /// Apart from that, so that a transfer does not cost a room its frames.
    datagrams: Bucket,
    pub sequencing: Sequencing,
    pub upload: Option<Upload>,
    outboxes: [VecDeque<Parcel>; 2],
    /// What waits in any outbox on its account.
    pub held_bytes: usize,
}

#[derive(Default)]
pub enum Place {
    #[default]
    Nowhere,
    Queued(String),
    /// The queue has asked it to open a lobby, by this time.
    Founding(String, Time),
    /// The queue has sent it to this lobby, which is on this other node or on ours.
    Sent(String, LobbyId, Option<SocketAddr>),
    /// The directory is being asked where this lobby is.
    Finding(LobbyId),
    /// It is calling those in the lobby one after another, until this time.
    Joining(LobbyId, Time),
    Inside(LobbyId),
}

struct Parcel {
    bytes: Bytes,
    /// Its sender if it is relayed, so that nobody can fill another's account.
    payer: LinkId,
    /// The credit that comes free when it leaves.
    refund: Option<(WireId, usize)>,
}

impl Client {
    pub fn new(id: MemberId, ip: IpAddr) -> Self {
        Self {
            id,
            ip,
            is_logged_in: false,
            owes_ticket: false,
            hops: 0,
            is_deaf: false,
            leaves: 0,
            place: Place::Nowhere,
            wires: BTreeSet::new(),
            circuits: BTreeMap::new(),
            last_circuit: Circuit::default(),
            requests: Bucket::default(),
            relayed: Bucket::default(),
            datagrams: Bucket::default(),
            sequencing: Sequencing::default(),
            upload: None,
            outboxes: Default::default(),
            held_bytes: 0,
        }
    }

    /// The lobby that it is in, or is calling into.
    pub fn lobby(&self) -> Option<LobbyId> {
        match self.place {
            Place::Joining(lobby, _) | Place::Inside(lobby) => Some(lobby),
            _ => None,
        }
    }
}

impl Hub {
    /// Queues a message of our own.
    pub(super) fn say(&mut self, link: LinkId, message: &Down) {
        self.queue(link, 0, Parcel { bytes: codec::encode(message), payer: link, refund: None });
    }

    /// Queues a reliable piece that `from` has sent on `wire`.
    pub(super) fn pass_on(
        &mut self,
        (from, wire): (LinkId, WireId),
        to: LinkId,
        lane: Lane,
        piece: Piece,
    ) {
        let refund = Some((wire, Piece::cost(piece.bytes.len())));
        let parcel = Parcel { bytes: codec::encode(&Down::Piece(piece)), payer: from, refund };
        self.queue(to, protocol::index(lane), parcel);
    }

    /// Sends a datagram on `payer`'s account, or drops it.
    pub(super) fn send_datagram(
        &mut self,
        payer: LinkId,
        (to, circuit): (LinkId, Circuit),
        bytes: Bytes,
    ) {
        let (rate, size) = (self.settings.limits.relay(), bytes.len());
        let Some(payer) = self.clients.get_mut(&payer) else { return };
        if payer.datagrams.spend(self.now, rate, Piece::cost(size) as u64) {
            self.metrics.relayed_bytes += size as u64;
            let piece = codec::encode(&Down::Piece(Piece { circuit, has_more: false, bytes }));
            _ = self.endpoint.send(to, Lane::Unreliable, &piece);
        } else {
            self.metrics.dropped_datagrams += 1;
        }
    }

    fn queue(&mut self, link: LinkId, lane: usize, parcel: Parcel) {
        let (payer, cost) = (parcel.payer, Piece::cost(parcel.bytes.len()));
        let Some(client) = self.clients.get_mut(&link) else { return };
        client.outboxes[lane].push_back(parcel);
        self.unflushed.insert(link);
        self.hold(payer, cost);
    }

    /// Drops what a wire that has closed left in one of a client's outboxes.
    pub(super) fn purge(&mut self, link: LinkId, wire: WireId, lane: Lane) {
        let (Some(client), lane) = (self.clients.get_mut(&link), protocol::index(lane)) else {
            return;
        };
        let is_its = |parcel: &Parcel| parcel.refund.is_some_and(|(of, _)| of == wire);
        let outbox = &mut client.outboxes[lane];
        let purged: VecDeque<_>;
        (purged, *outbox) = std::mem::take(outbox).into_iter().partition(is_its);
        purged.into_iter().for_each(|parcel| self.release(lane, parcel));
    }

    /// Hands QUIC what it has room for.
    pub(super) fn flush(&mut self, link: LinkId) {
        let Some(client) = self.clients.get_mut(&link) else {
            self.backed_up.remove(&link);
            return;
        };
        let mut sent = Vec::new();
        for (index, outbox) in client.outboxes.iter_mut().enumerate() {
            let mut take =
                |it: &&Parcel| self.endpoint.send(link, RELIABLE[index], &it.bytes).is_ok();
            let count = outbox.iter().take_while(&mut take).count();
            sent.extend(outbox.drain(..count).map(|parcel| (index, parcel)));
        }
        if client.outboxes.iter().all(VecDeque::is_empty) {
            client.outboxes = Default::default();
            self.backed_up.remove(&link);
        } else {
            self.backed_up.insert(link);
        }
        sent.into_iter().for_each(|(lane, parcel)| self.release(lane, parcel));
    }

    /// Gives back all that was held for a client that has gone.
    pub(super) fn discard(&mut self, client: Client) {
        self.held_bytes -= client.held_bytes;
        for (lane, outbox) in client.outboxes.into_iter().enumerate() {
            outbox.into_iter().for_each(|parcel| self.release(lane, parcel));
        }
    }

    fn release(&mut self, lane: usize, Parcel { bytes, payer, refund }: Parcel) {
        self.let_go(payer, Piece::cost(bytes.len()));
        if let Some((wire, cost)) = refund {
            self.refund(wire, payer, lane, cost);
        }
    }
}
