//! What a search lists.

use instep::codes::Visibility;
use instep::ids::LobbyId;
use instep::link::{Advert, Command, Listing, Notice, Query, keys};

use crate::stage::{Peer, Stage};

/// A search over a real network may miss an answer, or see an advert that was just replaced.
const SEARCHES: usize = 20;

/// Searches until `view` of the results is as expected.
#[track_caller]
fn assert_found<T: PartialEq + std::fmt::Debug>(
    stage: &mut Stage,
    (peer, query): (Peer, Query),
    view: impl Fn(Listing) -> T,
    expected: &[T],
) {
    let mut found = Vec::new();
    for _ in 0..SEARCHES {
        found = stage.search(peer, query.clone()).into_iter().map(&view).collect();
        if found == expected {
            break;
        }
    }
    assert_eq!(found, expected, "{query:?}");
}

#[track_caller]
fn assert_lists(stage: &mut Stage, peer: Peer, query: Query, expected: &[LobbyId]) {
    assert_found(stage, (peer, query), |listing| listing.lobby, expected);
}

fn with(mut advert: Advert, key: &str, value: &str) -> Advert {
    advert.data.insert(key.into(), value.into());
    advert
}

pub fn a_search_lists_what_the_host_advertises(stage: &mut Stage) {
    let (host, searcher) = (stage.add(), stage.add());
    let advert = with(stage.advert("天下 Ünï 🎲"), "Map", "Pangaea");
    let entrance = stage.create(host, advert.clone());

    let data = with(advert, keys::ROOM_CODE, &entrance.room_code).data;
    let expected = (entrance.lobby, stage.id(host), 1, 8, data);
    let view = |it: Listing| (it.lobby, it.host, it.members, it.max_members, it.data);
    assert_found(stage, (searcher, stage.query("")), view, &[expected]);
}

pub fn a_new_advert_replaces_the_old(stage: &mut Stage) {
    let (host, searcher) = (stage.add(), stage.add());
    let entrance = stage.create(host, with(stage.advert("Old"), "Map", "Pangaea"));
    let advert = Advert { members: 3, max_members: 4, ..stage.advert("New") };
    stage.command(host, Command::Advertise(advert.clone()));

    let listing = Listing::new(&entrance, stage.id(host), &advert);
    assert_found(stage, (searcher, stage.query("")), |it| it, &[listing]);
}

pub fn results_come_in_the_order_of_their_ids(stage: &mut Stage) {
    let mut lobbies = ["A", "B", "C", "D"].map(|name| stage.host(name).1.lobby);
    lobbies.sort();
    let searcher = stage.add();
    assert_lists(stage, searcher, stage.query(""), &lobbies);
}

pub fn text_picks_lobbies_by_name_or_room_code(stage: &mut Stage) {
    let (_, friday) = stage.host("Friday Night");
    let (_, sunday) = stage.host("Sunday Morning");
    let searcher = stage.add();
    assert_lists(stage, searcher, stage.query(" nIGHT "), &[friday.lobby]);
    assert_lists(stage, searcher, stage.query(&sunday.room_code.to_lowercase()), &[sunday.lobby]);
    assert_lists(stage, searcher, stage.query("Monday"), &[]);
}

pub fn running_matches_are_listed_on_request(stage: &mut Stage) {
    let (host, searcher) = (stage.add(), stage.add());
    let entrance = stage.create(host, with(stage.advert("Lobby"), keys::GAME_STATE, "1"));
    let query = Query { include_playing: true, ..stage.query("") };
    assert_lists(stage, searcher, query, &[entrance.lobby]);
    assert_lists(stage, searcher, stage.query(""), &[]);
}

pub fn private_lobbies_and_other_games_are_unlisted(stage: &mut Stage) {
    let (_, public) = stage.host("Public");
    let searcher = stage.add();
    for advert in [
        Advert { visibility: Visibility::Private, ..stage.advert("Private") },
        Advert { visibility: Visibility::FriendsOnly, ..stage.advert("Friends") },
        with(stage.advert("Other"), keys::GAME, "another game"),
    ] {
        let host = stage.add();
        let entrance = stage.create(host, advert);
        assert_eq!(stage.search(searcher, stage.query(&entrance.room_code)), []);
    }
    assert_lists(stage, searcher, stage.query(""), &[public.lobby]);
}

pub fn a_lobby_that_was_left_is_unlisted(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    let searcher = stage.add();
    assert_lists(stage, searcher, stage.query(""), &[entrance.lobby]);
    stage.leave(host);
    assert_lists(stage, searcher, stage.query(""), &[]);
}

pub fn a_new_search_replaces_a_running_one(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    let searcher = stage.add();
    let queries = [stage.query("Lobby"), stage.query("another name")];
    stage.pump(searcher, |platform, now| {
        queries.into_iter().for_each(|query| platform.handle_command(now, Command::Search(query)));
    });
    assert_eq!(stage.next(searcher), Notice::Found(Vec::new()));
    // A second answer would come in the middle of this.
    stage.join(searcher, host, &entrance.invite);
}
