//! Contacts and successors, on the seeded network.

use std::net::SocketAddrV4;
use std::time::Duration;

use instep::codes::Reason;
use instep::link::{Command, Contact, Notice};
use instep::platform::direct::seeded::SeededNetwork;
use instep::platform::pipe::Conditions;

use crate::rigs::SeededRig;
use crate::stage::{Peer, Stage};

const SECOND: Duration = Duration::from_secs(1);

fn stage(seed: u64, conditions: Conditions) -> Stage {
    Stage::new("dialling", SeededRig::on(SeededNetwork::new(seed, conditions)))
}

fn delayed() -> Conditions {
    Conditions { delay: SECOND / 20, ..Conditions::default() }
}

/// A peer's contact with other addresses, as `docs/direct.md` lays it out.
fn contact(stage: &Stage, peer: Peer, seen: &str, advertised: &str) -> Contact {
    let address = |text: &str| {
        let address: SocketAddrV4 = text.parse().unwrap();
        [&[0], &address.ip().octets()[..], &[251], &address.port().to_le_bytes()].concat()
    };
    let fingerprint = &stage.contact(peer).0[..16];
    Contact([fingerprint, &address(seen), &[1], &address(advertised)].concat().into())
}

#[test]
fn either_address_of_a_contact_will_do_and_both_make_one_link() {
    let (right, silent, impostor) = ("10.0.0.3:7000", "10.0.0.9:7000", "10.0.0.1:7000");
    let pairs = [(right, silent), (impostor, right), ("0.0.0.0:7000", right), (right, right)];
    for (seen, advertised) in pairs {
        let stage = &mut stage(1, delayed());
        let (_, [one, other]) = stage.lobby();
        stage.command(one, Command::Dial(stage.id(other), contact(stage, other, seen, advertised)));
        stage.connected(one, other);
        stage.connected(other, one);
        stage.run(15 * SECOND, |_| false);
        stage.assert_linked(one, other);
    }
}

#[test]
fn a_contact_that_is_nonsense_or_anothers_is_unreached_at_once() {
    let stage = &mut stage(1, delayed());
    let (host, [one, other]) = stage.lobby();
    let many = contact(stage, other, "255.255.255.255:7000", "224.0.0.1:7000");
    let cut_short = Contact(stage.contact(other).0.slice(..20));
    let start = stage.now();
    for contact in [Contact::default(), cut_short, many, stage.contact(host)] {
        stage.command(one, Command::Dial(stage.id(other), contact));
        assert_eq!((stage.next(one), stage.now()), (Notice::Unreached(stage.id(other)), start));
    }
}

#[test]
fn dials_that_cross_at_any_moment_leave_one_link() {
    for offset_ms in (0..300).step_by(25) {
        for order in [[0, 1], [1, 0]] {
            let stage = &mut stage(1, delayed());
            let (_, members) = stage.lobby::<2>();
            let [first, second] = order.map(|index| members[index]);
            stage.dial(first, second);
            stage.run(Duration::from_millis(offset_ms), |_| false);
            stage.dial(second, first);
            stage.connected(first, second);
            stage.connected(second, first);
            stage.run(15 * SECOND, |_| false);
            stage.assert_linked(first, second);
        }
    }
}

#[test]
fn a_dial_that_is_begun_again_is_never_taken_for_a_second_login() {
    let lossy = Conditions { loss_per_million: 300_000, ..delayed() };
    for seed in 0..60 {
        let network = SeededNetwork::new(seed, delayed());
        let stage = &mut Stage::new("", SeededRig::on(network.clone()));
        let (_, [one, other]) = stage.lobby();
        network.set_conditions(lossy);
        for _ in 0..4 {
            stage.command(one, Command::Close(stage.id(other), crate::stage::goodbye()));
            stage.dial(one, other);
            stage.run(SECOND / 8, |_| false);
        }
        stage.run(6 * SECOND, |_| false);
        for notice in stage.notices(one) {
            assert!(!matches!(notice, Notice::Closed(..)), "seed {seed}: {notice:?}");
        }
    }
}

#[test]
fn an_old_invite_finds_the_successor_within_two_seconds() {
    let stage = &mut stage(1, delayed());
    let ((host, old), heir, late) = (stage.host("Old"), stage.add(), stage.add());
    stage.join(heir, host, &old.room_code);
    stage.command(heir, Command::Remember(old.clone()));
    stage.crash(host);
    stage.command(heir, Command::Host(stage.advert("New")));
    stage.next(heir);
    let start = stage.now();
    stage.join(late, heir, &old.invite);
    assert!(stage.now() - start < 2 * SECOND);
}

#[test]
fn an_old_invite_does_not_lead_to_one_who_was_never_admitted() {
    let stage = &mut stage(1, delayed());
    let ((host, old), usurper, late) = (stage.host("Old"), stage.add(), stage.add());
    stage.join(usurper, host, &old.room_code);
    stage.crash(host);
    stage.command(usurper, Command::Host(stage.advert("Mine now")));
    stage.next(usurper);
    let ending = stage.attempt(late, stage.target(late, &old.invite)).unwrap_err();
    assert_eq!((ending.reason, stage.notices(usurper).len()), (Reason::Unreachable, 0));
}

#[test]
fn of_two_hosts_a_room_code_leads_to_the_newer_and_an_invite_to_its_own() {
    let stage = &mut stage(1, delayed());
    let ((host, old), heir) = (stage.host("Old"), stage.add());
    stage.join(heir, host, &old.room_code);
    stage.command(heir, Command::Remember(old.clone()));
    stage.command(heir, Command::Host(stage.advert("New")));
    stage.next(heir);
    let [by_code, by_invite] = [(); 2].map(|()| stage.add());
    stage.join(by_code, heir, &old.room_code);
    stage.join(by_invite, host, &old.invite);
}

#[test]
fn one_who_joined_by_address_learns_the_lobby_and_can_host_it() {
    let stage = &mut stage(1, delayed());
    let ((host, old), heir) = (stage.host("Old"), stage.add());
    stage.join(heir, host, "10.0.0.1:7000");
    stage.command(heir, Command::Host(stage.advert("New")));
    assert!(matches!(stage.next(heir), Notice::Moved(new) if new.room_code == old.room_code));
}
