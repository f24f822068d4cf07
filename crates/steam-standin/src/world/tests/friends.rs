use super::*;
use crate::world::AvatarSize::{Large, Small};
use crate::world::friends::{AVATAR, NAME};

#[test]
fn a_strangers_name_and_avatar_come_late() {
    let (mut world, [a, b, _]) = world();
    let user = world.user_of(b);
    world.set_avatar(user, Some([1, 2, 3, 4]));
    assert_eq!((world.avatar(a, user, Small), world.persona(a, user)), (0, ("[unknown]", 0)));
    assert_eq!(world.heard(a), [Callback::Persona { user, changes: NAME | AVATAR }]);
    assert_eq!(world.persona(a, user), ("b", 1));
    let image = world.avatar(a, user, Small);
    assert_eq!(world.image(image).unwrap().pixels(), [1, 2, 3, 4].repeat(32 * 32));
    assert!(!world.request_user(a, user, false));
}

#[test]
fn a_large_avatar_comes_late_even_for_oneself() {
    let (mut world, [a, ..]) = world();
    let user = world.user_of(a);
    assert_eq!(world.avatar(a, user, Large), 0);
    world.set_avatar(user, Some([9; 4]));
    world.settle();
    assert_eq!(world.avatar(a, user, Large), -1);
    let callbacks = world.heard(a);
    let image = world.avatar(a, user, Large);
    assert_eq!(callbacks, [Callback::AvatarLoaded { user, image, side: 184 }]);
}

#[test]
fn friends_see_a_new_name_and_a_lobby_and_strangers_do_not() {
    let (mut world, [a, b, c]) = world();
    let user = world.user_of(a);
    world.befriend(user, world.user_of(b));
    let lobby = world.lobby_of(&[a], PUBLIC, 4);
    world.set_persona(user, "renamed", 1);
    assert_eq!(world.heard(b), [Callback::Persona { user, changes: NAME }]);
    assert_eq!(world.heard(c), []);
    assert_eq!([b, c].map(|client| world.game_played(client, user)), [Some(lobby), None]);
}

#[test]
fn rich_presence_has_30_short_keys() {
    let (mut world, [a, ..]) = world();
    assert!(!world.set_rich_presence(a, &"k".repeat(65), "v"));
    assert!(!world.set_rich_presence(a, "k", &"v".repeat(257)));
    assert_eq!((0..31).filter(|key| world.set_rich_presence(a, &key.to_string(), "v")).count(), 30);
    assert!(world.set_rich_presence(a, "0", "changed"));
    assert!(world.set_rich_presence(a, "0", ""));
    assert!(world.set_rich_presence(a, "30", "v"));
}
