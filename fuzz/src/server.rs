//! Requests to a server, from a host, its member and a stranger.

use std::time::Duration;

use bytes::Bytes;
use instep::link::{Lane, Query, keys};
use instep::platform::server::protocol::{Circuit, Down, News, Piece, Up};
use instep::{Ending, Reason, codec};

use crate::input::{Input, part};
use crate::rig::{Rig, advert};

const LANES: [Lane; 4] = [Lane::Control, Lane::Control, Lane::Bulk, Lane::Unreliable];
const CLIENTS: usize = 3;

/// Each request is a byte for its client, its lane and the wait after it, and then a part.
pub fn run(input: &[u8]) {
    let (mut rig, mut input) = (gather().0, Input(input));
    while !input.is_empty() {
        let choice = usize::from(input.byte());
        let (client, lane) = (choice % 4 % CLIENTS, LANES[choice / 4 % 4]);
        let bytes = Bytes::copy_from_slice(input.part());
        if (1..=lane.max_message_bytes()).contains(&bytes.len()) {
            rig.queue(client, lane, bytes);
        }
        rig.leap(Duration::from_millis(1 << (choice / 16).min(12)));
    }
    // Whatever they said, nothing is left of them once they have timed out.
    rig.clients.clear();
    (0..3).for_each(|_| rig.leap(Duration::from_secs(40)));
    let it = rig.hub.metrics();
    assert_eq!([it.clients, it.rooms, it.circuits, it.queued], [0; 4]);
}

/// Also gives requests that fit the scene.
fn gather() -> (Rig, Vec<Up>) {
    let mut rig = Rig::new(|_| {});
    let (host, lobby) = rig.host();
    let (member, circuit, _) = rig.applicant((host, lobby));
    let ids = Vec::from_iter(rig.clients.iter().map(|client| client.id));
    rig.say(host, Up::Admit(ids.clone()));
    let Down::News(_, News::Ticket(ticket)) = rig.clients[member].heard[0] else { panic!() };
    rig.add();

    let (queue, ending) = ("2-0".to_owned(), Ending::new(Reason::Left, ""));
    let mut offer = advert();
    offer.data.insert(keys::QUEUE.into(), queue.clone());
    let requests = vec![
        Up::Leave(ending.clone(), vec![circuit]),
        Up::Create(offer.clone()),
        Up::Join(lobby),
        Up::Return(lobby, ticket),
        Up::Queue(queue),
        Up::Advertise(offer),
        Up::Admit(ids.clone()),
        Up::Host(advert()),
        Up::Follow(ids[1]),
        Up::Dial(ids[0]),
        Up::Accept(Circuit(2)),
        Up::Close(circuit, ending),
        Up::Search(1, Query::default()),
        Up::Submit { game: "A".into(), game_version: "1".into(), bytes: 2 },
        Up::Piece(Piece { circuit, has_more: false, bytes: "hi".into() }),
    ];
    (rig, requests)
}

fn step(client: u8, request: &Up) -> Vec<u8> {
    [vec![client | 0x60], part(&codec::encode(request))].concat()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let requests = gather().1;
    let by_each = (0..CLIENTS as u8).flat_map(|client| {
        let leave = step(client, &requests[0]);
        requests
            .iter()
            .flat_map(move |it| [step(client, it), [leave.clone(), step(client, it)].concat()])
    });
    by_each.chain([sequencing()]).collect()
}

/// A host has the server close its frames.
fn sequencing() -> Vec<u8> {
    let orders = crate::peers::orders().into_iter();
    let pieces =
        orders.map(|it| Piece { circuit: Circuit::SERVER, has_more: false, bytes: it.encode() });
    pieces.flat_map(|piece| step(0, &Up::Piece(piece))).collect()
}
