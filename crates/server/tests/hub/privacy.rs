//! Nobody sends into, reads from or takes over a lobby that it is not in.

use instep::link::Query;

use super::*;

#[test]
fn a_stranger_reaches_nobody_by_a_circuits_number_a_dial_or_a_made_up_ticket() {
    let mut rig = Rig::new(|_| {});
    let (host, lobby) = rig.host();
    let (member, own, hosts) = rig.applicant((host, lobby));
    let (neighbour, _) = rig.host();
    let stranger = rig.add();
    let answer = rig.ask(stranger, Up::Return(lobby, Ticket::default()));
    assert_failed(answer, Reason::NoSuchLobby, "ticket");

    for intruder in [neighbour, stranger] {
        for circuit in [own, hosts] {
            LANES.into_iter().for_each(|lane| rig.piece(intruder, (circuit, lane), 9));
            rig.say(intruder, Up::Close(circuit, Ending::new(Reason::Kicked, "")));
        }
        for id in [host, member].map(|it| rig.clients[it].id) {
            assert_eq!(rig.ask(intruder, Up::Dial(id)), News::Unreached(id));
        }
    }
    rig.piece(member, (own, Lane::Control), 5);
    rig.settle();
    let piece = Piece { circuit: hosts, has_more: false, bytes: vec![7; 5].into() };
    assert_eq!(rig.clients[host].heard, [Down::Piece(piece)]);
    [member, neighbour, stranger].iter().for_each(|&it| assert_eq!(rig.clients[it].heard, []));
}

#[test]
fn one_who_only_knows_the_code_reaches_only_the_host() {
    let mut rig = Rig::new(|_| {});
    let (host, lobby) = rig.host();
    let (member, ..) = rig.applicant((host, lobby));
    let ids = [host, member].map(|it| rig.clients[it].id);
    rig.say(host, Up::Admit(ids.into()));
    let News::Ticket(ticket) = rig.news(member) else { panic!() };

    let (applicant, ..) = rig.applicant((host, lobby));
    let mut claim = advert();
    claim.data.insert(instep::keys::GAME.into(), "taken".into());
    rig.say(applicant, Up::Host(claim));
    rig.say(applicant, Up::Admit(vec![rig.clients[applicant].id, ids[1]]));
    assert_eq!(rig.ask(applicant, Up::Dial(ids[1])), News::Unreached(ids[1]));
    let query = Query { game: "taken".into(), text: String::new(), include_playing: true };
    rig.say(applicant, Up::Search(1, query));
    assert_eq!(rig.clients[applicant].heard, [Down::Found(1, Vec::new())]);

    let thief = rig.add();
    assert_failed(rig.ask(thief, Up::Return(lobby, ticket)), Reason::NoSuchLobby, "ticket");
    assert_eq!(rig.ask(thief, Up::Dial(ids[0])), News::Unreached(ids[0]));
    assert_eq!(rig.clients[member].heard, []);
}

#[test]
fn one_who_has_left_is_sent_nothing_more() {
    let mut rig = Rig::new(|_| {});
    let room = rig.host();
    let (member, own, hosts) = rig.applicant(room);
    rig.say(member, Up::Leave(Ending::new(Reason::Left, ""), vec![own]));
    LANES.into_iter().for_each(|lane| rig.piece(room.0, (hosts, lane), 9));
    rig.run(Duration::from_secs(6));
    assert!(matches!(rig.clients[member].heard[..], [Down::Closed(..)]));
    assert_eq!(rig.hub.metrics().circuits, 0);
}

#[test]
fn one_who_was_kicked_and_stays_as_a_rival_host_gets_no_member_and_no_joiner() {
    let mut rig = Rig::new(|_| {});
    let room = rig.host();
    let [rogue, heir, member, puppet] = [(); 4].map(|()| rig.applicant(room).0);
    let host = room.0;
    rig.admit(&[host, rogue, heir, member]);
    rig.say(rogue, Up::Host(advert()));
    rig.admit(&[rogue, puppet]);
    rig.say(puppet, Up::Follow(rig.clients[rogue].id));
    rig.admit(&[host, heir, member]);
    let is_called = |rig: &mut Rig, callee: usize| {
        rig.clients[callee].heard.clear();
        let joiner = rig.add();
        rig.say(joiner, Up::Join(room.1));
        matches!(rig.clients[callee].heard[..], [Down::News(_, News::Opened(..))])
    };
    assert!(is_called(&mut rig, host));

    rig.say(host, Up::Leave(Ending::new(Reason::Left, ""), Vec::new()));
    let ids = [rogue, puppet, heir, member].map(|it| rig.clients[it].id);
    rig.say(rogue, Up::Admit(ids.into()));
    rig.clients[rogue].heard.clear();
    assert_eq!(rig.ask(rogue, Up::Dial(ids[3])), News::Unreached(ids[3]));
    rig.clients[heir].heard.clear();
    rig.say(member, Up::Dial(ids[2]));
    assert!(matches!(rig.news(heir), News::Opened(_, id, _) if id == ids[3]));
    rig.say(heir, Up::Host(advert()));
    assert!(is_called(&mut rig, heir));
}
