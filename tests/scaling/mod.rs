//! A match of a usual size, and the same with ten times as much of one thing. Shared by the test of
//! memory and the benchmark of time.

use std::time::Duration;

use instep::*;

#[derive(Clone, Copy)]
pub struct Size {
    members: usize,
    records: u64,
    record_bytes: usize,
    actions: u64,
}

const SMALL: Size = Size { members: 2, records: 1, record_bytes: 80, actions: 10 };

/// What grows, with the usual size and the large one.
pub fn cases() -> [(&'static str, [Size; 2]); 4] {
    let both = |size: fn(usize) -> Size| [1, 10].map(size);
    [
        ("a blob", both(|times| Size { record_bytes: times << 20, ..SMALL })),
        ("records", both(|times| Size { records: 13_000 * times as u64, ..SMALL })),
        ("actions", both(|times| Size { actions: 1000 * times as u64, ..SMALL })),
        (
            "members",
            both(|times| Size { members: 6 * times, records: 1000, actions: 100, ..SMALL }),
        ),
    ]
}

/// Gathers the members, starts, plays, repairs one of them and saves.
pub fn play(size: Size) {
    let network = Network::new(1, Conditions::default());
    let add = |_| network.add(Config::new("Scaling", "1", "Player")).unwrap();
    let drivers = Vec::from_iter((0..size.members).map(add));
    let frame = || {
        network.advance(Duration::from_millis(20));
        drivers.iter().for_each(|driver| follow(&mut driver.peer(), size));
    };
    let (host, turn) = (&drivers[0], Turn { id: 0, active: vec![Seat(0)] });

    let mut options = LobbyOptions::default();
    options.max_members = 64;
    host.peer().create_lobby(&options).unwrap();
    frame();
    let lobby = Target::Lobby(host.peer().lobby().unwrap().entrance.lobby);
    drivers[1..].iter().for_each(|it| it.peer().join_lobby(lobby.clone(), "").unwrap());
    frame();
    let seats = [(Seat(0), Some(host.peer().id()))].into();
    host.peer().begin_match(7, seats).unwrap();
    let (mut content, mut random) = (vec![0; size.record_bytes], Random::from_seed(1));
    for id in 0..size.records {
        random.fill(&mut content);
        host.peer().write("state", id, &content).unwrap();
    }
    host.peer().commit(turn.clone(), CheckpointChoice::Default).unwrap();
    while !host.peer().is_host_ready() {
        frame();
    }

    for action in 1..=size.actions {
        let mut peer = host.peer();
        peer.begin_action(Some(Seat(0)), b"move").unwrap();
        execute(&mut peer, size);
        peer.commit(turn.clone(), CheckpointChoice::Default).unwrap();
        drop(peer);
        action.is_multiple_of(5).then(frame);
    }
    drivers[1].peer().request_force_update().unwrap();
    (0..5).for_each(|_| frame());
    let hash = host.peer().save().unwrap().state_hash();
    assert!(drivers.iter().all(|it| it.peer().match_info().unwrap().state_hash == hash));
}

fn execute(peer: &mut Peer, size: Size) {
    let id = peer.random().next_u64() % size.records;
    let mut content = peer.read("state", id).unwrap().unwrap().to_vec();
    content[0] = content[0].wrapping_add(1);
    peer.write("state", id, &content).unwrap();
}

fn follow(peer: &mut PeerGuard, size: Size) {
    peer.update();
    while let Some(event) = peer.next_event() {
        match event {
            Event::Load { load, .. } => peer.loaded(load).unwrap(),
            Event::Desync { .. } | Event::LobbyFailed(_) => panic!("{event:?}"),
            _ => {}
        }
    }
    while let Some(entry) = peer.next_entry().unwrap() {
        (entry.kind() == EntryKind::Action).then(|| execute(peer, size));
        peer.applied().unwrap();
    }
}
