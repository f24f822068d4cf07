// The Steam platform, from a game that pumps Steam itself.

#include <ctype.h>
#include <stdio.h>

#include "steam_game.h"

#define GUEST INSTEP_PLATFORM_STEAM_GUEST
#define OWNER INSTEP_PLATFORM_STEAM_OWNER
#define UNAVAILABLE(config, words) \
    FAILS(instep_peer_create(&config, &number), PLATFORM_FAILED, words)

#ifdef _WIN32
#define NO_SUCH_LIBRARY "missing/libsteam_api.so\" could not be loaded: "
#define OTHER_LIBRARY "kernel32.dll"
#else
#define NO_SUCH_LIBRARY "missing/libsteam_api.so: cannot open shared object file"
#define OTHER_LIBRARY "libc.so.6"
#endif

static SteamGame *add_guest(User user) {
    SteamGame *game = start_steam(user);
    add_steam_guest(game, steam_config(GUEST, user));
    return game;
}

static void await_entry(Player *player) {
    AWAIT(player, LOBBY_ENTERED);
    EQUAL(AWAIT(host, MEMBER_JOINED).member, player->id);
    EQUAL(lobby_info(player).lobby, lobby_info(host).lobby);
}

static void join_by_id(Player *player, uint64_t lobby) {
    OK(instep_lobby_join_id(player->peer, lobby, NULL, 0));
    await_entry(player);
}

// Runs first, while this process has loaded no copy.
static void by_default_a_steam_guest_uses_the_copy_that_the_game_loaded(void) {
    InstepConfig config = config_for(GUEST, "");
    UNAVAILABLE(config, "the game has not loaded");
    EQUAL(add_steam_guest(start_steam(ANN), config)->id, ask_hub("id", ANN));
    open_lobby((InstepLobbyOptions){0});
    OK(instep_member_name(host->peer, host->id, OUT));
    OUT_IS("Ann");
}

static void a_steam_that_cannot_be_used_is_named(void) {
    InstepConfig owner = steam_config(OWNER, ANN), visitor = steam_config(GUEST, ANN);
    load_steam(ANN);
    UNAVAILABLE(visitor, "the game has not initialised Steam");
    start_steam(ANN);
    UNAVAILABLE(owner, "already initialised: there can be one owner");

    owner.steam_library = visitor.steam_library = (InstepText){TEXT("./missing/libsteam_api.so")};
    UNAVAILABLE(owner, NO_SUCH_LIBRARY);
    UNAVAILABLE(visitor, "has not loaded \"./missing/libsteam_api.so\"");
    owner.steam_library = visitor.steam_library = (InstepText){TEXT(OTHER_LIBRARY)};
    UNAVAILABLE(owner, "not Steam's");
    UNAVAILABLE(visitor, "not Steam's");
}

static void two_steam_guests_play_a_match_joined_by_a_lower_case_code(void) {
    add_guest(ANN);
    add_guest(BOB);
    open_lobby((InstepLobbyOptions){0});
    OK(instep_lobby_room_code(host->peer, OUT));
    for (uint32_t i = 0; i < len; i++) out[i] = (char)tolower((unsigned char)out[i]);
    OK(instep_lobby_join(guest->peer, out, len, NULL, 0));
    await_entry(guest);
    start_match();
    check_match_goes_on();
}

static void a_steam_owner_finds_a_guest_by_search_and_plays(void) {
    add_guest(ANN);
    add_player(steam_config(OWNER, CY));
    FAILS(instep_steam_callback(guest->peer, 101, out, 1), WRONG_PHASE, "this peer owns Steam");
    open_lobby((InstepLobbyOptions){.visibility = INSTEP_VISIBILITY_PUBLIC});
    OK(instep_lobby_search(guest->peer, NULL, 0, 0));
    EQUAL(AWAIT(guest, SEARCH_FINISHED).count, 1);
    InstepListingInfo listing = {.struct_size = sizeof listing};
    OK(instep_listing_info(guest->peer, 0, &listing));
    EQUAL(listing.host, host->id);
    join_by_id(guest, listing.lobby);
    start_match();
    check_match_goes_on();
}

static void a_steam_owner_hosts_a_guest_that_joins_by_id_and_shuts_steam_down(void) {
    add_player(steam_config(OWNER, CY));
    add_guest(BOB);
    open_lobby((InstepLobbyOptions){0});
    join_by_id(guest, lobby_info(host).lobby);
    start_match();
    check_match_goes_on();
    EQUAL(ask_hub("is-initialised", CY), true);
    OK(instep_peer_destroy(host->peer));
    EQUAL(ask_hub("is-initialised", CY), false);
}

static void a_stranger_on_steam_joins_by_an_in_game_invite(void) {
    add_guest(ANN);
    InstepConfig config = steam_config(GUEST, CY);
    config.steam_game_invites = 1;
    add_steam_guest(start_steam(CY), config);
    FAILS(instep_invite_in_game(host->peer, guest->id), WRONG_PHASE, "no lobby");
    open_lobby((InstepLobbyOptions){0});
    OK(instep_invite_in_game(host->peer, guest->id));
    InstepEvent invite = AWAIT(guest, INVITED);
    OUT_IS("Ann");
    EQUAL(invite.member, host->id);
    join_by_id(guest, invite.lobby);
}

static void a_steam_friend_joins_by_accepting_an_invite(void) {
    add_guest(ANN);
    SteamGame *bob = add_guest(BOB);
    FAILS(instep_invite_friend(host->peer, guest->id), WRONG_PHASE, "no lobby");
    FAILS(instep_invite_open_overlay(host->peer), WRONG_PHASE, "no lobby");
    open_lobby((InstepLobbyOptions){.visibility = INSTEP_VISIBILITY_PRIVATE});
    OK(instep_invite_open_overlay(host->peer));
    OK(instep_invite_friend(host->peer, guest->id));
    UNTIL(find_heard(bob, LOBBY_INVITE, host->id));
    EQUAL(ask_hub("overlay-lobby", ANN), lobby_info(host).lobby);

    ask_hub("accept-invite", BOB);
    InstepEvent request = AWAIT(guest, JOIN_REQUESTED);
    EQUAL(request.member, host->id);
    join_by_id(guest, request.lobby);
}

static void steam_friends_and_their_avatars_are_read(void) {
    add_guest(ANN);
    add_guest(BOB);
    InstepPeer peer = host->peer;
    OK(instep_friends_watch(peer));
    EQUAL(AWAIT(host, FRIENDS_CHANGED).count, 1);
    InstepFriendInfo info = {.struct_size = sizeof info};
    OK(instep_friend_info(peer, 0, &info));
    EQUAL(info.member, guest->id);
    EQUAL(info.status, INSTEP_FRIEND_STATUS_ONLINE);
    EQUAL(info.is_in_game, 1);
    EQUAL(info.lobby, 0);
    OK(instep_friend_name(peer, 0, OUT));
    OUT_IS("Bob");
    FAILS(instep_friend_info(peer, 1, &info), NOT_FOUND, "no friend 1; the list has 1");

    OK(instep_avatar_fetch(peer, guest->id, INSTEP_AVATAR_SIZE_MEDIUM));
    InstepEvent avatar = AWAIT(host, AVATAR);
    EQUAL(avatar.member, guest->id);
    CHECK(avatar.width == 64 && avatar.height == 64);
    EQUAL(len, 64 * 64 * 4);
    CHECK(memcmp(out, "RGBARGBA", 8) == 0);
}

static void calls_that_wait_for_steam_are_bounded(void) {
    add_guest(ANN);
    for (int i = 0; i < 256; i++) OK(instep_friends_watch(host->peer));
    FAILS(instep_friends_watch(host->peer), BUSY, "update the peer");
    AWAIT(host, FRIENDS_CHANGED);
    OK(instep_friends_watch(host->peer));
}

static uint64_t ask_for_own_lobby(SteamGame *game) {
    const int public_type = 2, limit = 4;
    return FLAT(game, uint64_t, ISteamMatchmaking_CreateLobby, void *, int, int)(
        matchmaking(game), public_type, limit);
}

// The stand-in delivers a call's result just before the notice that it is complete.
static uint64_t await_own_lobby(SteamGame *game, uint64_t call) {
    UNTIL(find_heard(game, CALL_COMPLETED, call));
    const Heard *created = find_heard(game, CALL_COMPLETED, call) - 1;
    EQUAL(created->id, LOBBY_CREATED);
    uint64_t lobby;
    memcpy(&lobby, (const char *)created->words + CALLBACK_PACKING, sizeof lobby);
    UNTIL(find_heard(game, LOBBY_ENTER, lobby));
    return lobby;
}

static void check_untouched(SteamGame *game, uint64_t lobby, int members) {
    EQUAL(ON_LOBBY(game, uint64_t, GetLobbyOwner, lobby), host->id);
    EQUAL(ON_LOBBY(game, int, GetNumLobbyMembers, lobby), members);
    EQUAL(ON_LOBBY(game, int, GetLobbyMemberLimit, lobby), 4);
    EQUAL(ON_LOBBY(game, int, GetLobbyDataCount, lobby), 0);
}

static void the_games_own_steam_lobbies_are_untouched_and_outlive_the_peer(void) {
    SteamGame *ann = add_guest(ANN), *bob = add_guest(BOB);
    InstepLobbyOptions alike = {
        .struct_size = sizeof alike, .visibility = INSTEP_VISIBILITY_PUBLIC, .max_members = 4};
    uint64_t call_before = ask_for_own_lobby(ann);
    OK(instep_lobby_create(host->peer, &alike));
    OK(instep_peer_update(host->peer));
    uint64_t call_after = ask_for_own_lobby(ann);
    uint64_t first = await_own_lobby(ann, call_before), second = await_own_lobby(ann, call_after);
    AWAIT(host, LOBBY_ENTERED);
    uint64_t ours = lobby_info(host).lobby;
    CHECK(ours != first && ours != second);

    ON_LOBBY(bob, uint64_t, JoinLobby, first);
    UNTIL(find_heard(ann, LOBBY_MEMBER_CHANGE, first) && find_heard(bob, LOBBY_ENTER, first));
    EQUAL(lobby_info(host).members, 1);
    EQUAL(SEEN(guest, LOBBY_ENTERED), 0);
    join_by_id(guest, ours);
    start_match();
    check_match_goes_on();

    for (Player *player = host; player <= guest; player++) {
        OK(instep_peer_destroy(player->peer));
        player->peer = 0;
    }
    EQUAL(ask_hub("is-initialised", ANN), true);
    ON_LOBBY(bob, uint64_t, JoinLobby, second);
    UNTIL(find_heard(ann, LOBBY_MEMBER_CHANGE, second));
    const uint64_t own[] = {first, second};
    for (size_t i = 0; i < COUNT(own); i++) {
        check_untouched(ann, own[i], 2);
        ON_LOBBY(bob, void, LeaveLobby, own[i]);
        ON_LOBBY(ann, void, LeaveLobby, own[i]);
    }
}

static void a_bad_steam_callback_is_refused_and_an_unknown_one_ignored(void) {
    add_guest(ANN);
    add_guest(BOB);
    open_lobby((InstepLobbyOptions){0});
    join(guest);
    start_match();
    InstepPeer peer = host->peer;
    const uint32_t size = CALLBACK_PACKING + sizeof(uint64_t);
    const uint32_t size_elsewhere = size == 12 ? 16 : 12;
    char words[64];
    sprintf(words, "callback 513 has %u bytes on this system, and %u were given", size,
            size_elsewhere);
    FAILS(instep_steam_callback(peer, LOBBY_CREATED, LETTERS(size_elsewhere)), BAD_ARGUMENT, words);
    FAILS(instep_steam_callback(peer, LOBBY_CREATED, LETTERS(11)), BAD_ARGUMENT, "11 were given");
    FAILS(instep_steam_callback(peer, LOBBY_CREATED, NULL, 0), BAD_ARGUMENT, "0 were given");
    FAILS(instep_steam_callback(peer, LOBBY_CREATED, NULL, size), NULL_POINTER, "`data` is null");
    OK(instep_steam_callback(peer, LOBBY_CREATED, LETTERS(size)));
    OK(instep_steam_callback(peer, 999999, LETTERS(100)));
    OK(instep_steam_callback(peer, -1, NULL, 0));
    check_match_goes_on();
}

void steam_tests(void) {
    RUN(by_default_a_steam_guest_uses_the_copy_that_the_game_loaded);
    RUN(a_steam_that_cannot_be_used_is_named);
    RUN(two_steam_guests_play_a_match_joined_by_a_lower_case_code);
    RUN(a_steam_owner_finds_a_guest_by_search_and_plays);
    RUN(a_steam_owner_hosts_a_guest_that_joins_by_id_and_shuts_steam_down);
    RUN(a_stranger_on_steam_joins_by_an_in_game_invite);
    RUN(a_steam_friend_joins_by_accepting_an_invite);
    RUN(steam_friends_and_their_avatars_are_read);
    RUN(calls_that_wait_for_steam_are_bounded);
    RUN(the_games_own_steam_lobbies_are_untouched_and_outlive_the_peer);
    RUN(a_bad_steam_callback_is_refused_and_an_unknown_one_ignored);
    steam_buffer_tests();
    steam_struct_tests();
}
