//! Each limit, with its refusal.

use instep::codec;
use instep::link::Query;

use super::*;

#[test]
fn an_ipv6_network_counts_as_one_address() {
    let mut rig = Rig::new(|limits| limits.max_clients_per_address = 1);
    let ips = ["2001:db8::1", "2001:db8:0:1::1", "10.1.0.1", "2001:db8::2", "::ffff:10.1.0.1"];
    let clients = ips.map(|ip| rig.log_in(ip));
    assert_eq!(rig.hub.metrics().clients, 3);
    clients[3..]
        .iter()
        .for_each(|&it| assert_dropped(&rig, it, Reason::ServerBusy, "this address"));
}

#[test]
fn a_lobby_past_the_limit_waits_for_another_to_close() {
    let mut rig = Rig::new(|limits| limits.max_rooms = 1);
    let ((first, _), second) = (rig.host(), rig.add());
    assert_failed(rig.ask(second, Up::Create(advert())), Reason::ServerBusy, "has 1 lobbies");
    rig.say(first, Up::Leave(Ending::new(Reason::Left, ""), Vec::new()));
    assert!(matches!(rig.ask(second, Up::Create(advert())), News::Created(_)));
}

#[test]
fn guessing_is_slowed_for_the_whole_address_and_then_tells_nothing() {
    let mut rig = Rig::new(|limits| limits.max_guesses = 3);
    let (host, lobby) = rig.host();
    let [guesser, again] = [(); 2].map(|()| rig.log_in("10.2.0.1"));
    for guess in 1..=3 {
        assert_failed(rig.ask(guesser, Up::Join(LobbyId(guess))), Reason::NoSuchLobby, "code");
    }
    for guess in [LobbyId(4), lobby] {
        assert_failed(rig.ask(again, Up::Join(guess)), Reason::ServerBusy, "wait a minute");
    }
    rig.applicant((host, lobby));
    rig.run(Duration::from_secs(20));
    rig.say(again, Up::Join(lobby));
    assert!(matches!(rig.news(host), News::Opened(..)));
}

#[test]
fn a_flood_of_requests_ends_the_link() {
    let mut rig = Rig::new(|_| {});
    let client = rig.add();
    let request = codec::encode(&Up::Accept(Circuit(9)));
    (0..2100).for_each(|_| rig.queue(client, Lane::Control, request.clone()));
    rig.settle();
    assert_dropped(&rig, client, Reason::Flooding, "too many requests");
}

#[test]
fn sending_without_credit_ends_the_senders_link_and_not_the_slow_receivers() {
    let mut rig = Rig::new(|_| {});
    let room = rig.host();
    let (member, own, _) = rig.applicant(room);
    rig.clients[room.0].is_stuck = true;
    (0..200).for_each(|_| rig.piece(member, (own, Lane::Bulk), PIECE_BYTES));
    rig.run(Duration::from_secs(3));
    assert_dropped(&rig, member, Reason::BadMessage, "credit");
    assert_eq!(rig.hub.metrics().rooms, 1);
}

#[test]
fn relayed_bytes_keep_to_the_rate_on_every_lane() {
    const RATE: u64 = 100_000;
    for lane in LANES {
        let mut rig = Rig::new(|limits| limits.max_relay_rate = RATE);
        let room = rig.host();
        let (member, own, _) = rig.applicant(room);
        let mut credit = WINDOW_BYTES[index(lane)];
        for _ in 0..1000 {
            for _ in 0..5 {
                if lane == Lane::Unreliable || credit >= Piece::cost(1000) {
                    credit = credit.saturating_sub(Piece::cost(1000));
                    rig.piece(member, (own, lane), 1000);
                }
            }
            rig.run(Duration::from_millis(10));
            for heard in rig.clients[member].heard.drain(..) {
                let Down::Credit(_, _, bytes) = heard else { panic!("{heard:?}") };
                credit += bytes as usize;
            }
        }
        let relayed = rig.hub.metrics().relayed_bytes;
        assert!((9 * RATE..14 * RATE).contains(&relayed), "{lane:?}: {relayed}");
        assert_eq!(rig.clients[member].ending, None);
    }
}

#[test]
fn an_upload_may_be_neither_longer_than_announced_nor_endlessly_slow() {
    let mut rig = Rig::new(|_| {});
    let [long, slow] = [(); 2].map(|()| rig.add());
    for (client, bytes) in [(long, 11), (slow, 9)] {
        rig.say(client, Up::Submit { game: "game".into(), game_version: "1".into(), bytes: 10 });
        rig.piece(client, (Circuit::SERVER, Lane::Bulk), bytes);
    }
    rig.run(Duration::from_secs(16));
    assert_dropped(&rig, long, Reason::BadMessage, "than was announced");
    assert_dropped(&rig, slow, Reason::TimedOut, "too slowly");
    assert!(rig.hub.poll_job().is_none() && rig.hub.metrics().replays == 0);
}

#[test]
fn one_address_has_only_its_share_of_the_replays_under_way() {
    let mut rig = Rig::new(|limits| limits.max_replays_per_address = 1);
    let clients = ["10.2.0.1", "10.2.0.1", "10.2.0.2"].map(|ip| rig.log_in(ip));
    let [first, second, other] = clients.map(|client| {
        rig.say(client, Up::Submit { game: "game".into(), game_version: "1".into(), bytes: 10 });
        rig.clients[client].heard.remove(0)
    });
    assert_eq!([first, other], [Down::Upload, Down::Upload]);
    let Down::Judged(Err(ending)) = second else { panic!("{second:?}") };
    assert_ending(Some(&ending), Reason::ServerBusy, "this address has too many");
}

#[test]
fn those_who_loiter_in_a_lobby_make_way_for_a_joiner() {
    let mut rig = Rig::new(|_| {});
    let room = rig.host();
    let (member, ..) = rig.applicant(room);
    rig.admit(&[room.0, member]);
    let loiterers = Vec::from_iter((0..126).map(|_| rig.applicant(room).0));
    let joiner = rig.add();
    rig.say(joiner, Up::Join(room.1));
    assert!(matches!(rig.clients[room.0].heard.last(), Some(Down::News(_, News::Opened(..)))));
    assert_failed(rig.news(loiterers[0]), Reason::LobbyFull, "too many");
    assert_eq!(rig.clients[member].heard, []);
}

#[test]
fn when_too_much_waits_in_all_the_address_that_has_most_pays() {
    let mut rig = Rig::new(|limits| limits.max_waiting_bytes = 2 << 20);
    let (host, mut large) = (rig.add(), advert());
    large.data.insert(instep::keys::GAME.into(), "game".into());
    large.data.insert("key".into(), "x".repeat(19 << 10));
    rig.say(host, Up::Create(large));
    let hoarders = [(); 6].map(|()| rig.log_in("10.2.0.1"));
    let slow = rig.add();
    let query = Query { game: "game".into(), text: String::new(), include_playing: true };
    let search = codec::encode(&Up::Search(1, query));
    let clients = || [slow].into_iter().chain(hoarders);
    for client in clients() {
        rig.clients[client].is_stuck = true;
        (0..49).for_each(|_| rig.queue(client, Lane::Control, search.clone()));
        rig.settle();
    }
    clients().for_each(|it| rig.clients[it].is_stuck = false);
    rig.run(Duration::from_secs(4));
    assert_eq!(rig.clients[slow].heard.len(), 49);
    let mut endings = hoarders.iter().filter_map(|&it| rig.clients[it].ending.as_ref());
    assert_ending(endings.next(), Reason::Overwhelmed, "most for this address");
}

#[test]
fn what_a_closed_circuit_never_delivered_is_off_its_senders_account() {
    let mut rig = Rig::new(|limits| limits.max_waiting_bytes = 1 << 20);
    let (host, lobby) = rig.host();
    let member = rig.add();
    rig.clients[member].is_stuck = true;
    let goodbye = || Up::Leave(Ending::new(Reason::Left, ""), Vec::new());
    for round in 1..=30 {
        rig.say(member, Up::Join(lobby));
        (0..15).for_each(|_| rig.piece(host, (Circuit(round), Lane::Bulk), PIECE_BYTES));
        rig.settle();
        rig.say(member, goodbye());
    }
    let metrics = rig.hub.metrics();
    assert!(metrics.relayed_bytes > 4 << 20, "{metrics:?}");
    assert_eq!(metrics.clients, 2);
}

#[test]
fn a_transfer_past_the_rate_costs_its_sender_no_datagram() {
    let mut rig = Rig::new(|limits| limits.max_relay_rate = 20_000);
    let room = rig.host();
    let (member, own, _) = rig.applicant(room);
    (0..10).for_each(|_| rig.piece(member, (own, Lane::Bulk), PIECE_BYTES));
    rig.settle();
    rig.piece(member, (own, Lane::Unreliable), 9);
    rig.settle();
    assert_eq!(rig.hub.metrics().relayed_bytes, 10 * PIECE_BYTES as u64 + 9);
}

#[test]
fn a_host_that_keeps_changing_its_queue_is_flooding() {
    let mut rig = Rig::new(|_| {});
    let [(steady, _), (fickle, _)] = [rig.host(), rig.host()];
    for round in 0..60 {
        for (host, pool) in [(steady, 0), (fickle, round)] {
            let mut advert = advert();
            advert.data.insert(instep::keys::QUEUE.into(), format!("2-{pool}"));
            rig.queue(host, Lane::Control, codec::encode(&Up::Advertise(advert)));
        }
    }
    rig.settle();
    assert_dropped(&rig, fickle, Reason::Flooding, "too many requests");
    assert_eq!(rig.clients[steady].ending, None);
}

#[test]
fn only_a_ticket_gets_a_client_past_the_limit() {
    let mut rig = Rig::new(|limits| limits.max_clients = 1);
    let (_, lobby) = rig.host();
    for request in [None, Some(Up::Join(lobby)), Some(Up::Return(lobby, Ticket::default()))] {
        let liar = rig.connect("10.2.0.1");
        rig.say(
            liar,
            Up::Login { version: VERSION, token: String::new(), hops: 0, is_returning: true },
        );
        request.into_iter().for_each(|request| rig.say(liar, request));
        rig.run(Duration::from_secs(10));
        assert_dropped(&rig, liar, Reason::ServerBusy, "it is full");
    }
}
