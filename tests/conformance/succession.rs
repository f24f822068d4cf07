//! A lobby that changes hands.

use std::time::Duration;

use instep::codes::Reason;
use instep::ids::MemberId;
use instep::link::{Command, Ending, Entrance, Notice, Target};

use crate::stage::{Peer, Stage};

/// A host, its entrance, and two members that are linked to each other too.
fn triangle(stage: &mut Stage) -> (Peer, Entrance, [Peer; 2]) {
    let (host, entrance) = stage.host("Old");
    let members = [(); 2].map(|()| stage.add());
    for member in members {
        stage.join(member, host, &entrance.room_code);
        stage.command(member, Command::Remember(entrance.clone()));
    }
    stage.link(members[0], members[1]);
    (host, entrance, members)
}

fn leave(stage: &mut Stage, host: Peer, reason: Reason, members: [Peer; 2]) {
    stage.command(host, Command::Leave(Ending::new(reason, "goodbye")));
    members.into_iter().for_each(|member| assert_eq!(stage.closed(member, host), reason));
    stage.finish_lingering(host);
}

fn take_over(stage: &mut Stage, heir: Peer, followers: &[Peer], old: &Entrance) -> Entrance {
    stage.command(heir, Command::Host(stage.advert("New")));
    let Notice::Moved(new) = stage.next(heir) else { panic!("taking over was not answered") };
    assert_eq!((new.lobby, &new.room_code), (old.lobby, &old.room_code));
    for &follower in followers {
        stage.command(follower, Command::Follow(stage.id(heir), new.lobby));
    }
    new
}

/// Searches until the one lobby is listed under this host and this name.
#[track_caller]
fn await_listing(stage: &mut Stage, host: Peer, room_name: &str) {
    let searcher = stage.add();
    for _ in 0..20 {
        let found = stage.search(searcher, stage.query(room_name));
        if Vec::<MemberId>::from_iter(found.iter().map(|it| it.host)) == [stage.id(host)] {
            return assert_eq!(stage.search(searcher, stage.query("")), found);
        }
        stage.run(Duration::from_millis(100), |_| false);
    }
    panic!("the lobby was never listed as {room_name:?}");
}

pub fn every_way_in_leads_to_the_successor_of_a_host_that_left(stage: &mut Stage) {
    let (host, old, [heir, other]) = triangle(stage);
    leave(stage, host, Reason::HostLeft, [heir, other]);
    let new = take_over(stage, heir, &[other], &old);
    stage.assert_linked(heir, other);
    await_listing(stage, heir, "New");
    for typed in [&old.invite, &old.room_code, &new.invite] {
        let late = stage.add();
        stage.join(late, heir, typed);
    }
    assert_eq!(stage.attempt(host, Target::Lobby(old.lobby)), Ok(stage.id(heir)));
}

pub fn a_successor_advertises_and_may_be_succeeded_in_turn(stage: &mut Stage) {
    let (host, first, [heir, other]) = triangle(stage);
    leave(stage, host, Reason::HostLeft, [heir, other]);
    let second = take_over(stage, heir, &[other], &first);
    stage.command(heir, Command::Advertise(stage.advert("Renamed")));
    await_listing(stage, heir, "Renamed");

    stage.command(heir, Command::Leave(Ending::new(Reason::HostLeft, "goodbye")));
    stage.closed(other, heir);
    take_over(stage, other, &[], &second);
    await_listing(stage, other, "New");
    for typed in [&first.invite, &second.invite] {
        let late = stage.add();
        stage.join(late, other, typed);
    }
}

pub fn the_lobby_of_a_crashed_host_is_found_by_others_and_by_itself(stage: &mut Stage) {
    let (host, old, [heir, other]) = triangle(stage);
    stage.crash(host);
    take_over(stage, heir, &[other], &old);
    let survivors = [heir, other].map(|peer| stage.id(peer));
    let joiners = [stage.add(), stage.add(), stage.add_twin(host)];
    for (joiner, typed) in joiners.into_iter().zip([&old.invite, &old.room_code, &old.invite]) {
        let reached = stage.attempt(joiner, stage.target(joiner, typed)).unwrap();
        assert!(survivors.contains(&reached), "{typed} led to {reached}");
    }
}

pub fn a_host_that_steps_down_keeps_its_links_and_is_no_longer_listed(stage: &mut Stage) {
    let (host, old, [heir, other]) = triangle(stage);
    take_over(stage, heir, &[host, other], &old);
    await_listing(stage, heir, "New");
    for (one, another) in [(host, heir), (host, other), (heir, other)] {
        stage.assert_linked(one, another);
    }
    let late = stage.add();
    stage.join(late, heir, &old.room_code);
}

pub fn a_lobby_goes_with_its_last_member(stage: &mut Stage) {
    let (host, old, members) = triangle(stage);
    leave(stage, host, Reason::HostLeft, members);
    members.into_iter().for_each(|member| stage.leave(member));
    assert_gone(stage, &old);
}

pub fn a_disbanded_lobby_goes_though_its_members_linger(stage: &mut Stage) {
    let (host, old, members) = triangle(stage);
    leave(stage, host, Reason::Disbanded, members);
    assert_gone(stage, &old);
}

fn assert_gone(stage: &mut Stage, entrance: &Entrance) {
    let late = stage.add();
    assert_eq!(stage.search(late, stage.query("")), []);
    let ending = stage.attempt(late, Target::Lobby(entrance.lobby)).unwrap_err();
    assert_eq!(ending.reason, Reason::NoSuchLobby, "{ending:?}");
}
