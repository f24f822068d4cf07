//! Chat, debug strings and the game's own messages.

use crate::seen;
use crate::support::*;

#[test]
fn everyone_sees_chat_in_one_order_and_as_it_was_typed() {
    let mut table = Table::lobby(3);
    let lines = ["你好", "<size=999>مرحبا", " two\nlines "];
    for (player, line) in table.players.iter().zip(lines) {
        player.peer().send_chat(line).unwrap();
    }
    table.run(secs(1));
    let expected: Vec<_> =
        table.players.iter().zip(lines).map(|(one, line)| (one.id, line.to_owned())).collect();
    for player in &table.players {
        assert_eq!(seen!(player, Event::Chat(from, line) => (from, line)), expected);
    }
}

#[test]
fn messages_go_to_the_host_to_all_or_to_one() {
    for (sender, reliable) in [(HOST, true), (HOST, false), (1, true), (1, false)] {
        let mut table = Table::lobby(3);
        let audiences = [Audience::Host, Audience::Others, Audience::One(table[2].id)];
        for (audience, tag) in audiences.into_iter().zip(*b"hao") {
            table[sender].peer().send_message(audience, reliable, &[tag]).unwrap();
            table.run(ms(100));
        }
        let from_sender = (table[sender].id, reliable);
        let heard = [0, 1, 2].map(|index| {
            seen!(table[index], Event::Message { from, reliable, bytes } if (from, reliable) == from_sender => char::from(bytes[0]))
        });
        let expected = if sender == HOST { ["h", "a", "ao"] } else { ["ha", "", "ao"] };
        assert_eq!(heard.map(String::from_iter), expected);
    }
}

#[test]
fn a_debug_string_is_no_chat_line() {
    let mut table = Table::lobby(2);
    table[1].peer().send_debug(Audience::Host, "fps 12").unwrap();
    table.run(secs(1));
    assert_eq!(table[HOST].events, [Event::Debug(table[1].id, "fps 12".into())]);
}

#[test]
fn talk_at_its_limit_arrives_and_past_it_is_refused() {
    let mut table = Table::lobby(2);
    let mut peer = table[1].peer();
    for (reliable, limit) in [(true, 256 << 10), (false, 1024)] {
        peer.send_message(Audience::Host, reliable, &vec![0; limit]).unwrap();
        let refused = peer.send_message(Audience::Host, reliable, &vec![0; limit + 1]);
        assert_refused(refused, Status::LimitExceeded, &limit.to_string());
    }
    peer.send_chat(&"x".repeat(2048)).unwrap();
    assert_refused(peer.send_chat(&"x".repeat(2049)), Status::LimitExceeded, "2048");
    assert_refused(peer.send_debug(Audience::One(MemberId(99)), ""), Status::NotFound, "member 99");
    drop(peer);
    table.run(secs(1));
    assert_eq!(table[HOST].events.len(), 3);
}

#[test]
fn a_sender_is_told_to_wait_and_nothing_that_was_taken_is_lost() {
    for (sender, receiver) in [(HOST, 1), (1, HOST)] {
        let mut table = Table::lobby(2);
        table.wires.set_conditions(Conditions {
            bytes_per_second: Some(400_000),
            ..Conditions::default()
        });
        let (mut taken, mut refused) = (0, 0);
        while taken < 150u8 {
            match table[sender].peer().send_message(Audience::Others, true, &[taken; 100_000]) {
                Ok(()) => taken += 1,
                Err(error) => refused += u32::from(error.status() == Status::Busy),
            }
            table.frame();
        }
        table.run(secs(20));
        assert!(refused > 0);
        assert_eq!(
            seen!(table[receiver], Event::Message { bytes, .. } => bytes[0]),
            Vec::from_iter(0..150)
        );
    }
}
