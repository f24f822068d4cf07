use super::*;

fn changes(callbacks: Vec<Callback>) -> Vec<(i32, i32)> {
    let change = |callback| match callback {
        Callback::ConnectionChanged { info, old_state, .. } => (old_state, info.state as i32),
        other => panic!("{other:?}"),
    };
    callbacks.into_iter().map(change).collect()
}

#[test]
fn both_ends_hear_of_every_change_of_state() {
    let (mut world, [a, b, _]) = world();
    world.listen(b, 0, Options::default());
    let outgoing = world.connect(a, world.user_of(b), 0, Options::default());
    world.wait_ms(20);
    let incoming = *world.connections.keys().last().unwrap();
    assert_eq!(world.accept(a, outgoing), Err(Refusal::InvalidState));
    world.accept(b, incoming).unwrap();
    world.wait_ms(20);
    world.close(a, outgoing, 1234, "bye", false);
    assert_eq!(changes(world.heard(a)), [(0, 1), (1, 2), (2, 3), (3, 0)]);
    assert_eq!(changes(world.heard(b)), [(0, 1), (1, 2), (2, 3), (3, 4)]);
    let info = world.info(b, incoming).unwrap();
    assert_eq!((info.end_reason, info.end_debug.as_str()), (1234, "bye"));
}

#[test]
fn a_call_that_nobody_answers_times_out_as_configured() {
    let (mut world, [a, b, _]) = world();
    let mut options = Options::default();
    options.set(24, 500).unwrap();
    let [slow, quick] =
        [Options::default(), options].map(|it| world.connect(a, world.user_of(b), 0, it));
    world.wait_ms(9_990);
    assert_eq!(world.state(a, quick), State::ProblemDetectedLocally);
    assert_eq!(world.state(a, slow), State::Connecting);
    world.wait_ms(10);
    assert_eq!(world.state(a, slow), State::ProblemDetectedLocally);
}

#[test]
fn a_short_cut_loses_only_unreliable_messages_and_a_long_one_ends_the_link() {
    let (mut world, [a, b, _]) = world();
    let (outgoing, incoming) = world.link(a, b, Options::default());
    let users = (world.user_of(a), world.user_of(b));
    world.set_cut(users.0, users.1, true);
    world.send(a, outgoing, &[0; 1], 0).unwrap();
    world.send(a, outgoing, &[0; 2], RELIABLE).unwrap();
    world.wait_ms(9_000);
    assert_eq!(world.received_lens(b, incoming), []);
    world.set_cut(users.1, users.0, false);
    world.settle();
    assert_eq!(world.received_lens(b, incoming), [2]);
    world.set_cut(users.0, users.1, true);
    world.wait_ms(10_000);
    assert_eq!(world.state(a, outgoing), State::ProblemDetectedLocally);
    assert_eq!(world.state(b, incoming), State::ProblemDetectedLocally);
}

#[test]
fn unsent_data_survives_a_close_only_with_linger() {
    for (linger, arrives) in [(true, vec![100_000]), (false, vec![])] {
        let (mut world, [a, b, _]) = world();
        let (outgoing, incoming) = world.link(a, b, Options::default());
        world.send(a, outgoing, &[0; 100_000], RELIABLE).unwrap();
        world.close(a, outgoing, 0, "", linger);
        assert!(world.leaks(world.user_of(a)).is_empty());
        world.wait_ms(500);
        assert_eq!(world.state(b, incoming), State::ClosedByPeer);
        assert_eq!(world.send(b, incoming, b"x", RELIABLE), Err(Refusal::NoConnection));
        assert_eq!(world.received_lens(b, incoming), arrives);
    }
}

#[test]
fn closing_a_listen_socket_kills_its_connections_and_frees_its_port() {
    let (mut world, [a, b, _]) = world();
    let (outgoing, incoming) = world.link(a, b, Options::default());
    assert_eq!(world.listen(b, 0, Options::default()), 0);
    world.close_listen_socket(b, world.info(b, incoming).unwrap().listen_socket);
    world.settle();
    assert_eq!(world.state(b, incoming), State::None);
    assert_eq!(world.state(a, outgoing), State::ClosedByPeer);
    assert_ne!(world.listen(b, 0, Options::default()), 0);
}

#[test]
fn a_closed_handle_or_another_clients_is_a_violation() {
    let (mut world, [a, b, _]) = world();
    let (outgoing, incoming) = world.link(a, b, Options::default());
    assert!(world.close(a, outgoing, 0, "", true));
    assert!(!world.close(a, outgoing, 0, "", true));
    assert_eq!(world.send(a, incoming, b"x", 0), Err(Refusal::InvalidParam));
    assert_eq!(world.violations.len(), 2);
}
