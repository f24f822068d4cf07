// Values that make no sense, and names of things that do not exist.

#include "rig.h"

#define BAD(call, words) REFUSED(call, BAD_ARGUMENT, words)
#define NOBODY 987654321

#define BAD_CONFIG(field, value, words)                                           \
    (config = config_for(INSTEP_PLATFORM_DIRECT, "Player"), config.field = value, \
     BAD(instep_peer_create(&config, &number), words))

#define BAD_STEAM_CONFIG(field, value, words)                                          \
    (config = config_for(INSTEP_PLATFORM_STEAM_GUEST, "Player"), config.field = value, \
     BAD(instep_peer_create(&config, &number), words))

static InstepText text(const char *string) {
    return (InstepText){TEXT(string)};
}

static void a_senseless_config_makes_no_peer(void) {
    InstepConfig config;
    number = 0;
    BAD_CONFIG(platform, 99, "`platform` is 99");
    BAD_CONFIG(report_only, 2, "`report_only` is 2");
    BAD_CONFIG(no_search, 2, "`no_search` is 2");
    BAD_CONFIG(no_reload_all, 2, "`no_reload_all` is 2");
    BAD_CONFIG(salted_rolls, 2, "`salted_rolls` is 2");
    BAD_CONFIG(search_port, 65536, "`search_port` is 65536");
    BAD_CONFIG(game, text(" "), "the game's name is empty");
    BAD_CONFIG(player_name, text("\x1b[2J"), "control character");
    BAD_CONFIG(listen_address, text("127.0.0.1"), "`listen_address`");
    BAD_CONFIG(invite_address, text("127.0.0.1"), "`invite_address`");
    BAD_CONFIG(identity, ((InstepBytes){TEXT("junk")}), "not an exported identity");
    BAD_CONFIG(heartbeat_ms, 9, "heartbeat (9ms)");
    BAD_CONFIG(silence_ms, 1000, "silence timeout (1s)");
    BAD_CONFIG(link_ms, 4000, "link timeout (4s)");
    BAD_CONFIG(link_ms, 86400001, "from 100 ms to a day");
    BAD_STEAM_CONFIG(steam_virtual_port, 65536, "`steam_virtual_port` is 65536");
    BAD_STEAM_CONFIG(steam_bytes_per_second, (16 << 10) - 1, "16383 bytes a second");
    BAD_STEAM_CONFIG(steam_bytes_per_second, (64 << 20) + 1, "from 16 KiB to 64 MiB");
    BAD_STEAM_CONFIG(steam_game_invites, 2, "`steam_game_invites` is 2");
    BAD_STEAM_CONFIG(steam_update_only, 2, "`steam_update_only` is 2");

    InstepContent twice[] = {{.name = {TEXT("mod")}}, {.name = {TEXT("mod")}}};
    config = config_for(INSTEP_PLATFORM_OFFLINE, "Player");
    config.content = twice;
    config.content_count = COUNT(twice);
    BAD(instep_peer_create(&config, &number), "\"mod\" twice");
    EQUAL(number, 0);
}

static void a_damaged_identity_is_refused(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_DIRECT, "Player");
    OK(instep_peer_identity(add_player(config)->peer, OUT));
    BAD_CONFIG(identity, ((InstepBytes){out, len - 1}), "store it whole");
    out[len / 2] ^= 1;
    BAD_CONFIG(identity, ((InstepBytes){out, len}), "damaged");

    config = config_for(INSTEP_PLATFORM_MEMORY, "Player");
    config.identity = (InstepBytes){out, len};
    BAD(instep_peer_create(&config, &number), "the 8 that a memory peer exported");
    config.identity = (InstepBytes){&(uint64_t){0}, 8};
    BAD(instep_peer_create(&config, &number), "0 is no member id");
}

static void senseless_values_are_refused_in_a_lobby(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    InstepPeer alone = add_player(config_for(INSTEP_PLATFORM_MEMORY, "Alone"))->peer;
    InstepLobbyOptions hidden = {.struct_size = sizeof hidden, .visibility = 3};
    InstepLobbyOptions late = {.struct_size = sizeof late, .late_join = 2};
    BAD(instep_lobby_create(alone, &hidden), "`visibility` is 3");
    BAD(instep_lobby_create(alone, &late), "`late_join` is 2");
    BAD(instep_lobby_search(alone, NULL, 0, 2), "`include_playing` is 2");
    BAD(instep_network_set_cut(network, host->id, guest->id, 2), "`is_cut` is 2");
    BAD(instep_message_send(peer, guest->id, 2, TEXT("hello")), "`reliable` is 2");
    BAD(instep_avatar_fetch(peer, guest->id, 3), "`size` is 3");
    BAD(instep_avatar_fetch(peer, 0, INSTEP_AVATAR_SIZE_SMALL), "no user has the id 0");
    BAD(instep_invite_friend(peer, 0), "no user has the id 0");
    BAD(instep_invite_in_game(peer, 0), "no user has the id 0");
    BAD(instep_lobby_kick(peer, host->id), "kick itself");
    BAD(instep_lobby_set_data(peer, NULL, 0, TEXT("value")), "the key is empty");
    BAD(instep_lobby_set_data(peer, TEXT("Owner"), TEXT("value")), "is the library's");
    BAD(instep_lobby_set_data(peer, TEXT("k"), "a\0b", 3), "NUL");

    InstepSeat twice[] = {{.seat = 4}, {.seat = 4}};
    BAD(instep_match_begin(peer, 0, twice, COUNT(twice)), "seat 4 twice");
    BAD(instep_match_begin_imported(peer, 0, 0, twice, COUNT(twice)), "seat 4 twice");
    BAD(instep_match_begin_imported(peer, 0, UINT64_MAX, NULL, 0), "version 18446744073709551615");
    BAD(instep_match_begin(peer, 0, &(InstepSeat){.seat = INSTEP_NO_SEAT}, 1), "INSTEP_NO_SEAT");
    start_match();
    check_match_goes_on();
}

static void senseless_values_are_refused_in_a_match(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    BAD(instep_action_propose(peer, 0, 4, TEXT("move"), &number), "`waivers` is 0x4");
    BAD(instep_match_push_force_update(peer, host->id), "on itself");
    OK(instep_action_begin(peer, 0, TEXT("move")));
    BAD(instep_random_range(peer, 7, 1, &(int64_t){0}), "from 7 up to 1");
    BAD(instep_random_fixed(peer, INSTEP_FIXED_ONE, 0, &(InstepFixed){0}), "from 1 up to 0 is");
    execute(host, TEXT("move"));
    BAD(instep_store_write(peer, NULL, 0, 0, TEXT("content")), "name is empty");
    BAD(instep_entry_commit(peer, NULL, 0, 1, 3), "`checkpoint` is 3");
    commit_turn();
    check_match_goes_on();
}

#define MISSING(call, words) REFUSED(call, NOT_FOUND, words)

static void what_does_not_exist_is_named(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    MISSING(instep_lobby_kick(peer, NOBODY), "member 987654321");
    MISSING(instep_member_info(peer, NOBODY, SIZED(InstepMemberInfo)), "member 987654321");
    MISSING(instep_member_name(peer, NOBODY, OUT), "member 987654321");
    MISSING(instep_member_choice(peer, NOBODY, OUT), "member 987654321");
    MISSING(instep_debug_send(peer, NOBODY, TEXT("hello")), "member 987654321");
    MISSING(instep_message_send(peer, NOBODY, 1, TEXT("hello")), "member 987654321");
    MISSING(instep_match_begin(peer, 0, &(InstepSeat){.holder = NOBODY}, 1), "member 987654321");
    MISSING(instep_listing_info(peer, 0, SIZED(InstepListingInfo)), "no listing 0");
    MISSING(instep_listing_data(peer, 0, TEXT("Owner"), OUT), "no listing 0");
    MISSING(instep_friend_info(peer, 0, SIZED(InstepFriendInfo)), "no friend 0");
    MISSING(instep_friend_name(peer, 0, OUT), "no friend 0");

    start_match();
    MISSING(instep_match_push_force_update(peer, NOBODY), "member 987654321");
    MISSING(instep_match_assign_seat(peer, 1, NOBODY), "member 987654321");
    MISSING(instep_match_assign_seat(peer, 9, guest->id), "no seat 9");
    MISSING(instep_log_read(peer, 9, SIZED(InstepEntry), OUT), "not 9");
    MISSING(instep_store_read_at(peer, 9, TEXT("game"), 0, OUT), "version 9");
    MISSING(instep_action_begin(peer, 9, TEXT("move")), "no seat 9");
    OK(instep_action_begin(peer, 0, TEXT("move")));
    execute(host, TEXT("move"));
    MISSING(instep_entry_commit(peer, &(uint32_t){9}, 1, 1, 0), "no seat 9");
    commit_turn();
    check_match_goes_on();
}

void value_tests(void) {
    RUN(a_senseless_config_makes_no_peer);
    RUN(a_damaged_identity_is_refused);
    RUN(senseless_values_are_refused_in_a_lobby);
    RUN(senseless_values_are_refused_in_a_match);
    RUN(what_does_not_exist_is_named);
}
