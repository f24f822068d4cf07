// The server platform, against the `instep serve` that `cargo xtask test` runs. Its verifier reads a
// replay as an exit code and a sentence.

#include <stdlib.h>

#include "rig.h"

static InstepText from_environment(const char *name) {
    const char *value = getenv(name);
    CHECK(value != NULL);
    return (InstepText){TEXT(value)};
}

static InstepConfig served(const char *name) {
    InstepConfig config = config_for(INSTEP_PLATFORM_SERVER, name);
    config.server_address = from_environment("SERVER_ADDRESS");
    config.server_fingerprint = from_environment("SERVER_FINGERPRINT");
    return config;
}

static InstepStatus queue(const Player *player, uint32_t size, const char *pool) {
    return instep_lobby_find_match(player->peer,
                              WITH(InstepQueueOptions, .room_size = size, .pool = {TEXT(pool)}));
}

static void two_players_meet_by_a_servers_room_code_and_play(void) {
    add_player(served("Host"));
    add_player(served("Guest"));
    EQUAL(AWAIT(host, PLATFORM_CHANGED).platform_state, INSTEP_PLATFORM_STATE_ONLINE);
    open_lobby((InstepLobbyOptions){0});
    OK(instep_lobby_room_code(host->peer, OUT));
    OK(instep_lobby_join(guest->peer, out, len, NULL, 0));
    AWAIT(guest, LOBBY_ENTERED);
    AWAIT(host, MEMBER_JOINED);
    start_match();
    check_match_goes_on();
}

static void the_servers_queue_finds_a_match_is_cancelled_and_times_out(void) {
    add_player(served("Host"));
    add_player(served("Guest"));
    FAILS(instep_lobby_find_match(host->peer, &(InstepQueueOptions){0}), BAD_ARGUMENT, "struct_size");
    FAILS(queue(host, 0, ""), BAD_ARGUMENT, "1 to 64");
    OK(queue(host, 3, "cancelled"));
    EQUAL(peer_info(host).lobby_state, INSTEP_LOBBY_STATE_QUEUED);
    OK(instep_lobby_leave(host->peer));
    OK(instep_lobby_find_match(guest->peer, WITH(InstepQueueOptions, .room_size = 3, .timeout_ms = 1)));
    EQUAL(AWAIT(guest, LOBBY_FAILED).reason, INSTEP_REASON_TIMED_OUT);

    OK(queue(host, 2, "duel"));
    OK(queue(guest, 2, "duel"));
    AWAIT(host, MATCH_FOUND);
    AWAIT(guest, MATCH_FOUND);
    EQUAL(lobby_info(guest).lobby, lobby_info(host).lobby);
}

static void the_servers_queue_fills_a_hosts_lobby(void) {
    add_player(served("Host"));
    add_player(served("Guest"));
    open_lobby((InstepLobbyOptions){.max_members = 2});
    OK(instep_lobby_fill_from_queue(host->peer, 4, TEXT("hosted")));
    OK(queue(guest, 4, "hosted"));
    AWAIT(guest, MATCH_FOUND);
    EQUAL(lobby_info(guest).host, host->id);
}

static void a_servers_verdict_is_an_event(void) {
    add_player(served("Host"));
    FAILS(instep_server_submit_replay(host->peer, NULL, 0), BAD_ARGUMENT, "empty");
    FAILS(instep_server_submit_replay(host->peer, NULL, 1), NULL_POINTER, "replay");
    OK(instep_server_submit_replay(host->peer, TEXT("10 at version 7")));
    EQUAL(AWAIT(host, REPLAY_JUDGED).verdict, INSTEP_VERDICT_DIVERGED);
    OUT_IS("at version 7");
    OK(instep_server_submit_replay(host->peer, TEXT("99")));
    EQUAL(AWAIT(host, REPLAY_UNJUDGED).reason, INSTEP_REASON_NO_VERDICT);
}

static void a_server_that_cannot_be_used_is_named(void) {
    InstepConfig config = served("Host");
    config.server_roots = (InstepBytes){TEXT("not PEM")};
    FAILS(instep_peer_create(&config, &number), BAD_ARGUMENT, "not both");
    config.server_fingerprint.len = 0;
    FAILS(instep_peer_create(&config, &number), BAD_ARGUMENT, "BEGIN CERTIFICATE");
    config.server_roots.len = 0;
    add_player(config);
    EQUAL(AWAIT(host, SERVER_LOST).reason, INSTEP_REASON_WRONG_IDENTITY);
    FAILS(instep_server_use_token(host->peer, LETTERS(4097)), LIMIT_EXCEEDED, "the token");
    OK(instep_server_use_token(host->peer, TEXT("another try")));
    AWAIT(host, SERVER_LOST);
    config.server_address.len = 0;
    FAILS(instep_peer_create(&config, &number), BAD_ARGUMENT, "the server's address");
}

void server_tests(void) {
    RUN(two_players_meet_by_a_servers_room_code_and_play);
    RUN(the_servers_queue_finds_a_match_is_cancelled_and_times_out);
    RUN(the_servers_queue_fills_a_hosts_lobby);
    RUN(a_servers_verdict_is_an_event);
    RUN(a_server_that_cannot_be_used_is_named);
}
