use super::*;
use crate::world::connections::NO_DELAY;

#[test]
fn a_message_and_the_send_buffer_hold_512_kib() {
    let (mut world, [a, b, _]) = world();
    let (outgoing, incoming) = world.link(a, b, Options::default());
    assert_eq!(world.send(a, outgoing, &vec![0; 524_289], RELIABLE), Err(Refusal::InvalidParam));
    assert_eq!(world.send(a, outgoing, &vec![0; 524_288], RELIABLE), Ok(1));
    assert_eq!(world.send(a, outgoing, b"x", RELIABLE), Err(Refusal::LimitExceeded));
    world.wait_ms(2_100);
    assert_eq!(world.received_lens(b, incoming), [524_288]);
    assert_eq!(world.user(world.user_of(a)).peak_queued_bytes, 524_288);
}

#[test]
fn a_small_message_waits_behind_a_large_one() {
    let (mut world, [a, b, _]) = world();
    let (outgoing, incoming) = world.link(a, b, Options::default());
    world.send(a, outgoing, &vec![0; 400_000], RELIABLE).unwrap();
    world.send(a, outgoing, b"x", NO_NAGLE).unwrap();
    assert_eq!(world.send(a, outgoing, b"x", NO_DELAY), Err(Refusal::Ignored));
    world.wait_ms(1_500);
    assert_eq!(world.received_lens(b, incoming), []);
    world.wait_ms(50);
    assert_eq!(world.received_lens(b, incoming), [400_000, 1]);
}

#[test]
fn bytes_go_from_pending_to_unacked_at_the_configured_rate() {
    let (mut world, [a, b, _]) = world();
    let mut options = Options::default();
    options.set(10, 1_000_000).unwrap();
    assert_eq!(options.bytes_per_second(), 256 * 1024);
    options.set(11, 1_000_000).unwrap();
    let (outgoing, _) = world.link(a, b, options);
    world.send(a, outgoing, &vec![0; 300_000], RELIABLE).unwrap();
    for (ms, expected) in
        [(0, (300_000, 0)), (250, (50_000, 250_000)), (52, (0, 300_000)), (10, (0, 0))]
    {
        world.wait_ms(ms);
        let status = world.status(a, outgoing).unwrap();
        assert_eq!((status.pending_reliable, status.unacked), expected);
    }
}

#[test]
fn nagle_holds_a_small_message_for_5_ms_or_until_a_flush() {
    let (mut world, [a, b, _]) = world();
    let (outgoing, incoming) = world.link(a, b, Options::default());
    world.send(a, outgoing, b"x", RELIABLE).unwrap();
    world.wait_ms(7);
    assert_eq!(world.received_lens(b, incoming), []);
    world.wait_ms(1);
    assert_eq!(world.received_lens(b, incoming), [1]);
    world.send(a, outgoing, b"xy", RELIABLE).unwrap();
    world.flush(a, outgoing).unwrap();
    world.wait_ms(3);
    assert_eq!(world.received_lens(b, incoming), [2]);
}

#[test]
fn a_full_receive_buffer_drops_unreliable_messages_and_holds_up_reliable_ones() {
    let (mut world, [a, b, _]) = world();
    let (outgoing, incoming) = world.link(a, b, Options::default());
    for _ in 0..1_010 {
        world.send(a, outgoing, b"x", 0).unwrap();
    }
    world.send(a, outgoing, b"xy", RELIABLE).unwrap();
    world.settle();
    assert_eq!(world.received_lens(b, incoming), [1; 1_000]);
    world.settle();
    assert_eq!(world.received_lens(b, incoming), [2]);
}

#[test]
fn a_receiver_who_never_reads_fills_the_senders_buffer() {
    let (mut world, [a, b, _]) = world();
    let (outgoing, incoming) = world.link(a, b, Options::default());
    let sent = (0..20).take_while(|_| {
        world.wait_ms(600);
        world.send(a, outgoing, &vec![0; 128 * 1024], RELIABLE).is_ok()
    });
    // Eight received, one on the wire, and four waiting.
    assert_eq!(sent.count(), 13);
    assert_eq!(world.received_lens(b, incoming).len(), 8);
}
