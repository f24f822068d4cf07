use super::*;

#[test]
fn a_message_waits_until_its_sender_is_accepted() {
    let (mut world, [a, b, _]) = world();
    let user = world.user_of(a);
    world.send_to_user(a, world.user_of(b), 7, b"hello").unwrap();
    assert_eq!(world.heard(b), [Callback::SessionRequested { user }]);
    assert!(world.receive_on_channel(b, 7, 9).is_empty());
    assert!(world.accept_session(b, user));
    assert!(world.receive_on_channel(b, 0, 9).is_empty());
    assert_eq!(world.receive_on_channel(b, 7, 9)[0].bytes, b"hello");
    world.wait_ms(11_000);
    assert_eq!(world.heard(a), []);
}

#[test]
fn a_request_that_is_ignored_fails_for_its_sender() {
    let (mut world, [a, b, _]) = world();
    world.send_to_user(a, world.user_of(b), 0, b"hello").unwrap();
    world.wait_ms(10_000);
    assert!(matches!(world.heard(a)[..], [Callback::SessionFailed { .. }]));
    assert!(!world.accept_session(b, world.user_of(a)));
}

#[test]
fn closing_the_last_channel_ends_the_session() {
    let (mut world, [a, b, _]) = world();
    let (me, user) = (world.user_of(a), world.user_of(b));
    for channel in [1, 2] {
        world.send_to_user(a, user, channel, b"hello").unwrap();
    }
    for (channel, sessions) in [(1, 1), (2, 0)] {
        assert!(world.close_channel(a, user, channel));
        assert_eq!(world.leaks(me).sessions, sessions);
    }
}
