//! What each lane promises.

use std::time::Duration;

use instep::link::{Command, Lane, Notice};

use crate::stage::{Stage, messages};

const RELIABLE: [Lane; 2] = [Lane::Control, Lane::Bulk];
const CHUNK_BYTES: usize = 16 << 10;

/// Sizes from 1 to the lane's largest, on both sides of where a length prefix or a packet grows.
fn every_size(lane: Lane) -> impl Iterator<Item = usize> {
    let largest = lane.max_message_bytes();
    let edges = [2, 64, 128, 256, 1_200, 1 << 14, 1 << 16].into_iter();
    let sizes = edges.flat_map(|edge| [edge - 1, edge, edge + 1]).chain([largest - 1, largest, 1]);
    sizes.filter(move |&size| size <= largest)
}

fn keeps_order_and_bytes(stage: &mut Stage, lane: Lane) {
    let (host, [member]) = stage.lobby();
    let messages = messages(1, every_size(lane));
    for (from, to) in [(host, member), (member, host)] {
        stage.send(from, to, lane, &messages);
        stage.expect(to, from, lane, &messages);
    }
    stage.assert_linked(host, member);
}

pub fn control_keeps_order_and_bytes_at_every_size(stage: &mut Stage) {
    keeps_order_and_bytes(stage, Lane::Control);
}

pub fn bulk_keeps_order_and_bytes_at_every_size(stage: &mut Stage) {
    keeps_order_and_bytes(stage, Lane::Bulk);
}

pub fn both_lanes_keep_their_order_in_both_directions_at_once(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    let mut flows = Vec::new();
    for (from, to) in [(host, member), (member, host)] {
        for lane in RELIABLE {
            let messages = messages(flows.len() as u64, (0..3000).map(|index| 8 + index % 300));
            stage.send(from, to, lane, &messages);
            flows.push((from, to, lane, messages));
        }
    }
    for (from, to, lane, messages) in flows {
        stage.expect(to, from, lane, &messages);
    }
}

pub fn an_idle_lane_takes_the_largest_message(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    let largest = |lane: Lane| messages(lane as u64, [lane.max_message_bytes()]);
    for lane in RELIABLE {
        assert_eq!(stage.fill(host, member, lane, &largest(lane)), 1, "{lane:?}");
    }
    for lane in RELIABLE {
        stage.expect(member, host, lane, &largest(lane));
    }
}

pub fn a_full_lane_loses_nothing(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    let messages = messages(1, [CHUNK_BYTES; 2048]);
    for lane in RELIABLE {
        let taken = stage.fill(host, member, lane, &messages);
        assert!(taken + 64 <= messages.len(), "{lane:?} took 31 MiB in one pump");
        // Only the platform's own call for a pump gets the rest sent.
        stage.send(host, member, lane, &messages[taken..taken + 64]);
        stage.expect(member, host, lane, &messages[..taken + 64]);
    }
    stage.assert_linked(host, member);
}

pub fn control_is_not_stuck_behind_bulk(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    let (transfer, action) = (messages(1, [CHUNK_BYTES; 1024]), messages(2, [50]));
    stage.send(host, member, Lane::Bulk, &transfer);
    stage.send(host, member, Lane::Control, &action);

    let action = Notice::Message(stage.id(host), Lane::Control, action[0].clone());
    stage.until("the control message", |stage| stage.notices(member).contains(&action));
    let ahead = stage.notices(member).iter().take_while(|&notice| *notice != action).count();
    assert!(ahead < transfer.len() / 4, "{ahead} of {} chunks came first", transfer.len());
}

pub fn unreliable_messages_arrive_whole_or_not_at_all(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    let sent = messages(1, every_size(Lane::Unreliable));
    for (from, to) in [(host, member), (member, host)] {
        let mut missing = sent.clone();
        for _ in 0..100 {
            stage.send(from, to, Lane::Unreliable, &missing);
            let count = missing.len();
            stage.run(Duration::from_millis(500), |stage| stage.notices(to).len() >= count);
            for message in stage.take_messages(to, from, Lane::Unreliable) {
                assert!(sent.contains(&message), "{message:?} was never sent");
                missing.retain(|other| *other != message);
            }
            if missing.is_empty() {
                break;
            }
        }
        assert_eq!(missing.iter().map(|message| message.len()).collect::<Vec<_>>(), [0; 0]);
    }
}

pub fn the_unreliable_lane_is_never_full(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    let (flood, action) = (messages(1, [1000; 5000]), messages(2, [50]));
    assert_eq!(stage.fill(host, member, Lane::Unreliable, &flood), flood.len());
    stage.send(host, member, Lane::Control, &action);
    stage.expect(member, host, Lane::Control, &action);
}

pub fn a_host_may_send_as_soon_as_a_member_connects(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    let messages = messages(1, [100; 5]);
    for _ in 0..8 {
        let member = stage.add();
        stage.command(member, Command::Join(stage.target(member, &entrance.invite)));
        stage.connected(host, member);
        RELIABLE.into_iter().for_each(|lane| stage.send(host, member, lane, &messages));

        assert_eq!(stage.answer(member), Ok(stage.id(host)));
        RELIABLE.into_iter().for_each(|lane| stage.expect(member, host, lane, &messages));
    }
}
