use super::*;
use crate::world::lobbies::{
    DOES_NOT_EXIST, FRIENDS_ONLY, FULL, LEFT, NOT_ALLOWED, PRIVATE, SUCCESS,
};

fn response(world: &mut World, client: ClientId, lobby: u64) -> u32 {
    world.settle();
    world.join_lobby(client, lobby);
    match world.heard(client)[..] {
        [Callback::Entered { response, .. }, Callback::Completed { id: 504, .. }, ..] => response,
        ref other => panic!("{other:?}"),
    }
}

#[test]
fn creating_completes_the_call_and_enters_the_lobby() {
    let (mut world, [a, ..]) = world();
    let call = world.create_lobby(a, PUBLIC, 4);
    let callbacks = world.heard(a);
    let lobby = *world.lobbies.keys().next().unwrap();
    assert_eq!(lobby >> 32, 0x0186_0000);
    let expected = [
        Callback::Created { lobby, result: 1 },
        Callback::Completed { call, id: 513, len: 12 },
        Callback::Entered { lobby, response: SUCCESS },
    ];
    assert_eq!(callbacks[..3], expected);
}

#[test]
fn a_private_lobby_takes_anyone_with_its_id_until_it_is_full() {
    let (mut world, [a, b, c]) = world();
    let lobby = world.lobby_of(&[a], PRIVATE, 2);
    assert_eq!(response(&mut world, b, lobby), SUCCESS);
    assert_eq!(response(&mut world, c, lobby), FULL);
    assert_eq!(response(&mut world, c, lobby + 1), DOES_NOT_EXIST);
}

#[test]
fn a_friends_only_lobby_takes_friends_and_invitees() {
    let (mut world, [a, b, c]) = world();
    let (lobby, friend) = (world.lobby_of(&[a], FRIENDS_ONLY, 4), world.user_of(a));
    world.befriend(friend, world.user_of(b));
    assert_eq!(response(&mut world, b, lobby), SUCCESS);
    assert_eq!(response(&mut world, c, lobby), NOT_ALLOWED);
    assert!(world.invite(a, lobby, world.user_of(c)));
    world.accept_invite(world.user_of(c));
    assert_eq!(world.heard(c)[1], Callback::JoinRequested { lobby, friend });
    assert_eq!(response(&mut world, c, lobby), SUCCESS);
}

#[test]
fn only_the_owner_writes_and_members_read_it_later_in_either_case() {
    let (mut world, [a, b, _]) = world();
    let lobby = world.lobby_of(&[a, b], PUBLIC, 4);
    assert!(!world.set_lobby_data(b, lobby, "map", "mine"));
    assert!(world.set_lobby_data(a, lobby, "Map", "first"));
    assert_eq!((world.view(a, lobby).get("map"), world.view(b, lobby).get("map")), ("first", ""));
    world.wait_ms(2);
    world.set_lobby_data(a, lobby, "MAP", "second");
    world.wait_ms(1);
    assert_eq!(
        (world.view(a, lobby).get("map"), world.view(b, lobby).get("map")),
        ("second", "first")
    );
    world.set_lobby_data(a, lobby, "map", "");
    world.settle();
    assert!(world.view(b, lobby).data.is_empty());
}

#[test]
fn an_over_long_key_or_value_is_refused() {
    let (mut world, [a, ..]) = world();
    let lobby = world.lobby_of(&[a], PUBLIC, 4);
    assert!(world.set_lobby_data(a, lobby, &"k".repeat(255), &"v".repeat(8192)));
    assert!(!world.set_lobby_data(a, lobby, &"k".repeat(256), "v"));
    assert!(!world.set_lobby_data(a, lobby, "k", &"v".repeat(8193)));
    assert_eq!(world.violations.len(), 2);
}

#[test]
fn an_outsider_gets_the_data_on_request_and_never_the_members() {
    let (mut world, [a, b, _]) = world();
    let lobby = world.lobby_of(&[a], PRIVATE, 4);
    world.set_lobby_data(a, lobby, "map", "isles");
    world.settle();
    assert_eq!(world.view(b, lobby).get("map"), "");
    world.request_lobby_data(b, lobby);
    world.request_lobby_data(b, 1);
    let answers = [(lobby, true), (1, false)];
    assert_eq!(
        world.heard(b),
        answers.map(|(lobby, exists)| Callback::LobbyData { lobby, exists })
    );
    let view = world.view(b, lobby);
    assert_eq!((view.get("map"), view.owner, view.members.len()), ("isles", 0, 0));
}

#[test]
fn the_newest_member_succeeds_the_owner_and_can_hand_over() {
    let (mut world, [a, b, c]) = world();
    let (lobby, user) = (world.lobby_of(&[a, b, c], PUBLIC, 4), world.user_of(a));
    world.leave_lobby(a, lobby);
    let notice = Callback::LobbyData { lobby, exists: true };
    assert_eq!(
        world.heard(b),
        [Callback::MemberChanged { lobby, user, change: LEFT }, notice.clone()]
    );
    assert_eq!(world.view(b, lobby).owner, world.user_of(c));
    assert!(!world.set_lobby_owner(c, lobby, user));
    assert!(world.set_lobby_owner(c, lobby, world.user_of(b)));
    assert!(!world.set_lobby_kind(c, lobby, PRIVATE));
    assert_eq!(world.heard(b), [notice]);
    assert_eq!(world.view(b, lobby).owner, world.user_of(b));
}
