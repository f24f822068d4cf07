use super::*;
use crate::world::Filter;
use crate::world::lobbies::{FRIENDS_ONLY, PRIVATE};
use crate::world::search::WORLDWIDE;

fn found(world: &mut World, client: ClientId) -> Vec<u64> {
    world.search(client);
    world.settle();
    world.found(client).into()
}

#[test]
fn full_private_and_friends_only_lobbies_are_left_out() {
    let (mut world, [a, b, _]) = world();
    let kinds = [(PUBLIC, 2), (PUBLIC, 1), (PRIVATE, 2), (FRIENDS_ONLY, 2)];
    let [open, ..] = kinds.map(|(kind, limit)| world.lobby_of(&[a], kind, limit));
    assert_eq!(found(&mut world, b), [open]);
}

#[test]
fn a_filter_lasts_for_one_search_which_brings_the_data() {
    let (mut world, [a, b, _]) = world();
    let lobbies = [(); 2].map(|()| world.lobby_of(&[a], PUBLIC, 4));
    world.set_lobby_data(a, lobbies[1], "game", "ours");
    world.add_filter(b, Filter::Text { key: "GAME".into(), value: "ours".into(), comparison: 0 });
    assert_eq!(found(&mut world, b), [lobbies[1]]);
    assert_eq!(world.view(b, lobbies[1]).get("game"), "ours");
    assert_eq!(found(&mut world, b), lobbies);
}

#[test]
fn only_a_worldwide_search_sees_another_region() {
    let (mut world, [a, b, _]) = world();
    let lobby = world.lobby_of(&[a], PUBLIC, 4);
    world.user_mut(world.user_of(b)).region = 1;
    assert!(found(&mut world, b).is_empty());
    world.add_filter(b, Filter::Distance(WORLDWIDE));
    assert_eq!(found(&mut world, b), [lobby]);
}

#[test]
fn a_new_search_cancels_the_last_and_finds_at_most_50() {
    let (mut world, [a, b, _]) = world();
    for _ in 0..51 {
        world.create_lobby(a, PUBLIC, 4);
    }
    world.search(b);
    let call = world.search(b);
    let completed = Callback::Completed { call, id: 510, len: 4 };
    assert_eq!(world.heard(b), [Callback::LobbyList { count: 50 }, completed]);
}
