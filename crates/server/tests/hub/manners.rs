//! What makes no sense costs its sender the link, and nobody else anything.

use instep::Random;
use instep::codec;

use super::*;

#[test]
fn a_login_comes_first_and_soon_and_is_of_this_version() {
    let mut rig = Rig::new(|_| {});
    let [hasty, old, mute] = [(); 3].map(|()| rig.connect("10.1.0.1"));
    rig.say(hasty, Up::Create(advert()));
    rig.say(old, Up::Login { version: 0, token: String::new(), hops: 0, is_returning: false });
    rig.run(Duration::from_secs(11));
    assert_dropped(&rig, hasty, Reason::BadMessage, "not a login");
    assert_dropped(&rig, old, Reason::OtherProtocol, "and the client 0");
    assert_dropped(&rig, mute, Reason::TimedOut, "no login");
    assert_eq!(rig.hub.metrics().clients, 0);
}

#[test]
fn a_request_that_no_peer_makes_is_named() {
    let mut large = advert();
    large.data.insert("key".into(), "x".repeat(21 << 10));
    let queue = |name: &str| Up::Queue(name.into());
    let submit = |bytes| Up::Submit { game: "game".into(), game_version: "1".into(), bytes };
    for (requests, words) in [
        (vec![queue("0-a")], "from 1 to 64"),
        (vec![queue("65-a")], "from 1 to 64"),
        (vec![queue("2-a"), queue("2-a")], "a queue already"),
        (vec![Up::Create(advert()), Up::Create(advert())], "in a lobby"),
        (vec![Up::Create(large)], "too large"),
        (vec![submit(0)], "is empty"),
        (vec![submit(9), submit(9)], "a second one"),
    ] {
        let mut rig = Rig::new(|_| {});
        let client = rig.add();
        requests.into_iter().for_each(|request| rig.say(client, request));
        assert_dropped(&rig, client, Reason::BadMessage, words);
        let metrics = rig.hub.metrics();
        assert_eq!((metrics.clients, metrics.rooms, metrics.queued, metrics.replays), (0, 0, 0, 0));
    }
}

#[test]
fn any_requests_in_any_order_leave_nothing_behind() {
    for seed in 0..30 {
        let (mut rig, mut dice) = (Rig::new(|_| {}), Random::from_seed(seed));
        let mut roll = |sides: usize| dice.next_u64() as usize % sides;
        let mut lobbies = vec![rig.host().1];
        let mut clients = [0, rig.add(), rig.add(), rig.twin(2)];
        let goodbye = |reason| Ending::new(reason, "");
        for _ in 0..300 {
            let (slot, circuit) = (roll(4), Circuit(roll(4) as u32 + 1));
            if rig.clients[clients[slot]].ending.is_some() {
                clients[slot] = rig.twin(clients[slot]);
            }
            let (client, ids) = (clients[slot], clients.map(|it| rig.clients[it].id));
            let (lobby, mut filled, mut ticket) = (lobbies[roll(lobbies.len())], advert(), None);
            filled.data.insert(instep::keys::QUEUE.into(), "2-a".into());
            for heard in &rig.clients[client].heard {
                match heard {
                    Down::News(_, News::Created(new)) if !lobbies.contains(new) => {
                        lobbies.push(*new)
                    }
                    Down::News(_, News::Ticket(new)) => ticket = Some(*new),
                    _ => {}
                }
            }
            let leave =
                Up::Leave(goodbye([Reason::Left, Reason::Disbanded][roll(2)]), vec![circuit]);
            let requests = match roll(13) {
                0 => vec![leave, Up::Create(filled)],
                1 | 2 => vec![leave, Up::Join(lobby)],
                3 => vec![leave, Up::Return(lobby, ticket.unwrap_or_default())],
                4 => vec![leave, Up::Queue("2-a".into())],
                5 => vec![Up::Host(filled)],
                6 => vec![Up::Admit(ids[roll(4)..].into())],
                7 => vec![Up::Follow(ids[roll(4)])],
                8 => vec![Up::Dial(ids[roll(4)])],
                9 => vec![Up::Close(circuit, goodbye(Reason::Left))],
                10 => vec![Up::Join(lobby)],
                _ => (1..20).map(Circuit).map(Up::Accept).collect(),
            };
            requests.iter().for_each(|it| rig.queue(client, Lane::Control, codec::encode(it)));
            rig.piece(client, (circuit, LANES[roll(3)]), 9);
            rig.run(Duration::from_millis([4, 4, 4, 300][roll(4)]));
        }
        clients.iter().for_each(|&it| rig.say(it, Up::Leave(goodbye(Reason::Left), Vec::new())));
        let metrics = rig.hub.metrics();
        assert_eq!((metrics.rooms, metrics.circuits, metrics.queued), (0, 0, 0), "seed {seed}");
    }
}

#[test]
fn of_two_joiners_with_one_identity_the_newer_is_put_through() {
    let mut rig = Rig::new(|_| {});
    let ((_, lobby), older) = (rig.host(), rig.add());
    let newer = rig.twin(older);
    [older, newer].into_iter().for_each(|it| rig.say(it, Up::Join(lobby)));
    assert_failed(rig.news(older), Reason::Replaced, "connected again");
    assert_eq!((rig.clients[newer].heard.len(), rig.hub.metrics().circuits), (0, 1));
}
