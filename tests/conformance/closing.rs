//! How links end.

use instep::codes::Reason;
use instep::link::{Command, Ending, Lane, Notice};

use crate::stage::{Peer, Stage, goodbye, messages};

fn kicked() -> Ending {
    Ending::new(Reason::Kicked, "再见, and take your catapults")
}

/// Sends control messages and gives the command in one pump, so that the messages are all queued.
fn send_last_words(stage: &mut Stage, from: Peer, to: &[Peer], command: Command) {
    let to: Vec<_> = to.iter().map(|&peer| stage.id(peer)).collect();
    stage.pump(from, |platform, now| {
        for message in messages(1, [1000; 40]) {
            to.iter().for_each(|&to| platform.send(to, Lane::Control, &message).unwrap());
        }
        platform.handle_command(now, command);
        assert!(platform.is_lingering());
    });
}

#[track_caller]
fn expect_last_words(stage: &mut Stage, at: Peer, from: Peer, ending: Ending) {
    for message in messages(1, [1000; 40]) {
        assert_eq!(stage.next(at), Notice::Message(stage.id(from), Lane::Control, message));
    }
    assert_eq!(stage.next(at), Notice::Closed(stage.id(from), ending));
}

pub fn closing_delivers_the_last_messages_and_then_the_ending(stage: &mut Stage) {
    let (host, [first, second]) = stage.lobby();
    for (from, to) in [(host, first), (second, host)] {
        send_last_words(stage, from, &[to], Command::Close(stage.id(to), kicked()));
        expect_last_words(stage, to, from, kicked());
        stage.finish_lingering(from);
    }
}

pub fn the_longest_ending_arrives_whole(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    let ending = Ending::new(Reason::OtherContent, "é".repeat(Ending::MAX_DETAIL_BYTES / 2));
    stage.command(host, Command::Close(stage.id(member), ending.clone()));
    assert_eq!(stage.next(member), Notice::Closed(stage.id(host), ending));
}

pub fn the_side_that_closes_hears_no_more(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    stage.command(host, Command::Close(stage.id(member), kicked()));
    for lane in [Lane::Control, Lane::Bulk, Lane::Unreliable] {
        stage.send(member, host, lane, &messages(1, [100; 10]));
    }
    assert_eq!(stage.next(member), Notice::Closed(stage.id(host), kicked()));
    stage.finish_lingering(host);
    assert_eq!(stage.notices(host), &[]);
}

pub fn closing_one_link_leaves_the_others_open(stage: &mut Stage) {
    let (host, [closed, other]) = stage.lobby();
    stage.command(host, Command::Close(stage.id(closed), kicked()));
    assert_eq!(stage.next(closed), Notice::Closed(stage.id(host), kicked()));

    let flood = vec![messages(1, [500_000]).remove(0); 100];
    for (from, to) in [(host, closed), (closed, host)] {
        assert_eq!(stage.fill(from, to, Lane::Control, &flood), flood.len());
    }
    stage.assert_linked(host, other);
    assert_eq!(stage.notices(closed), &[]);
}

pub fn both_sides_may_close_at_once(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    stage.command(host, Command::Close(stage.id(member), kicked()));
    stage.command(member, Command::Leave(goodbye()));
    let heard = stage.notices(member).len();
    stage.finish_lingering(host);
    stage.finish_lingering(member);
    assert_eq!(stage.notices(host), &[]);
    assert_eq!(stage.notices(member).len(), heard);
}

pub fn a_host_that_leaves_tells_every_member(stage: &mut Stage) {
    let (host, members) = stage.lobby::<3>();
    let ending = Ending::new(Reason::Disbanded, "that is all for tonight");
    send_last_words(stage, host, &members, Command::Leave(ending.clone()));
    for member in members {
        expect_last_words(stage, member, host, ending.clone());
    }
    stage.finish_lingering(host);
    assert_eq!(stage.notices(host), &[]);
}

pub fn a_member_that_leaves_tells_the_host(stage: &mut Stage) {
    let (host, [member, other]) = stage.lobby();
    send_last_words(stage, member, &[host], Command::Leave(goodbye()));
    expect_last_words(stage, host, member, goodbye());
    stage.finish_lingering(member);
    stage.assert_linked(host, other);
}
