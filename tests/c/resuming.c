// Saving a match that is being played, and starting one from a save.

#include "rig.h"

static InstepSaveInfo save_info(InstepSave save) {
    InstepSaveInfo info = {.struct_size = sizeof info};
    OK(instep_save_info(save, &info));
    return info;
}

// By way of a file's bytes.
static InstepSave save_and_reopen(const Player *player) {
    InstepSave save;
    OK(instep_match_save(player->peer, &save));
    OK(instep_save_export(save, OUT));
    OK(instep_save_destroy(save));
    OK(instep_save_open(out, len, SIZED(InstepOpenOptions), &save));
    return save;
}

static void commit_with_the_turn_of(InstepSave save, Player *leader) {
    uint32_t active[INSTEP_MAX_SEATS];
    OK(instep_save_active_seats(save, active, COUNT(active), &len));
    OK(instep_entry_commit(leader->peer, active, len, save_info(save).turn_id, 0));
    OK(instep_save_destroy(save));
    AWAIT(leader, HOST_READY);
}

static void a_member_hosts_its_save_another_day_and_the_old_host_joins_late(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    join(add_player(config_for(INSTEP_PLATFORM_MEMORY, "Kicked")));
    OK(instep_lobby_kick(host->peer, third->id));
    OK(instep_match_set_turn_limit(host->peer, 60000));
    start_match();
    play_turn("settle");
    play_ms(2000);
    InstepSave save = save_and_reopen(guest);
    InstepSaveInfo saved = save_info(save);
    CHECK(saved.version == 1 && saved.turn_id == 1 && saved.turn_limit_ms == 60000 && !saved.is_solo);
    CHECK(memcmp(saved.state_hash, match_info(host).state_hash, 32) == 0);
    uint64_t state = host->state;
    crash(host);
    crash(guest);

    restart(guest);
    OK(instep_lobby_create(guest->peer, SIZED(InstepLobbyOptions)));
    uint64_t lobby = AWAIT(guest, LOBBY_ENTERED).lobby;
    OK(instep_match_begin_resume(guest->peer, save, NULL, 0));
    commit_with_the_turn_of(save, guest);
    CHECK(guest->state == state && match_info(guest).seed == MATCH_SEED);
    EQUAL(match_info(guest).checkpoint, saved.version + 1);
    CHECK(turn_clock(guest).left_ms > 57500 && turn_clock(guest).left_ms < 58500);
    CHECK(seat_info(guest, 0).holder == host->id && seat_info(guest, 0).is_ai);

    OK(instep_lobby_join_id(third->peer, lobby, NULL, 0));
    EQUAL(AWAIT(third, LOBBY_FAILED).reason, INSTEP_REASON_BANNED);
    restart(host);
    OK(instep_lobby_join_id(host->peer, lobby, NULL, 0));
    CHECK(!AWAIT(guest, SEAT_CHANGED).is_ai);
    act(guest, "scout");
    await_in_step(host, guest);
}

static void a_newer_game_upgrades_a_save_and_deals_its_seats_anew(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    play_turn("settle");
    InstepSave save = save_and_reopen(host);

    InstepConfig config = config_for(INSTEP_PLATFORM_OFFLINE, "Newer");
    config.game_version = (InstepText){TEXT("2.0")};
    Player *newer = add_player(config);
    OK(instep_lobby_create(newer->peer, SIZED(InstepLobbyOptions)));
    AWAIT(newer, LOBBY_ENTERED);
    InstepSeat seats[] = {{.seat = 0, .holder = INSTEP_AI}, {.seat = 1, .holder = newer->id}};
    OK(instep_match_begin_resume(newer->peer, save, seats, COUNT(seats)));
    OK(instep_store_write(newer->peer, TEXT("weather"), 0, TEXT("rain")));
    commit_with_the_turn_of(save, newer);
    EQUAL(newer->state, host->state);
    OK(instep_store_read(newer->peer, TEXT("weather"), 0, OUT));
    OUT_IS("rain");
    CHECK(seat_info(newer, 0).is_ai && seat_info(newer, 1).holder == newer->id);
}

static void another_game_cannot_resume_a_save(void) {
    start_match_on(INSTEP_PLATFORM_OFFLINE);
    InstepSave save = save_and_reopen(host);
    CHECK(save_info(save).is_solo);
    InstepConfig config = config_for(INSTEP_PLATFORM_OFFLINE, "Other");
    config.game = (InstepText){TEXT("Go")};
    Player *other = add_player(config);
    OK(instep_lobby_create(other->peer, SIZED(InstepLobbyOptions)));
    AWAIT(other, LOBBY_ENTERED);
    REFUSED(instep_match_begin_resume(other->peer, save, NULL, 0), FILE_OF_OTHER_GAME, "harness");
}

static void between_checkpoints_a_save_needs_a_snapshot(void) {
    start_match_on(INSTEP_PLATFORM_OFFLINE);
    OK(instep_action_begin(host->peer, 0, TEXT("move")));
    host->state = 2;
    OK(instep_entry_commit(host->peer, &(uint32_t){0}, 1, 0, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
    REFUSED(instep_match_save(host->peer, &number), WRONG_PHASE, "begin a snapshot");

    OK(instep_snapshot_begin(host->peer));
    write_state(host);
    FAILS(instep_snapshot_check(host->peer, &number), WRONG_PHASE, "after a checkpoint");
    CHECK(peer_info(host).is_host_ready);
    OK(instep_snapshot_begin(host->peer));
    write_state(host);
    InstepSave save = save_and_reopen(host);
    EQUAL(save_info(save).version, 1);
    OK(instep_save_read(save, TEXT("game"), 0, &number, sizeof number, &len));
    EQUAL(number, 2);
    OK(instep_store_read(host->peer, TEXT("game"), 0, &number, sizeof number, &len));
    EQUAL(number, 1);
    check_match_goes_on();
}

static void a_member_that_has_desynced_saves_its_last_good_checkpoint(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    play_turn("settle");
    uint64_t good = guest->state++;
    act(host, "storm");
    UNTIL(SEEN(guest, DESYNC));
    InstepSave save = save_and_reopen(guest);
    EQUAL(save_info(save).version, 1);
    OK(instep_save_read(save, TEXT("game"), 0, &number, sizeof number, &len));
    EQUAL(number, good);
}

static void a_games_own_save_starts_a_match_at_its_version(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    const uint64_t absent = 987654321;
    InstepSeat seats[] = {{host->id, 0, 0}, {guest->id, 1, 0}, {absent, 2, 0}};
    OK(instep_match_begin_imported(host->peer, 7, 5000, seats, COUNT(seats)));
    host->state = 1234;
    write_state(host);
    OK(instep_entry_commit(host->peer, &(uint32_t){1}, 1, 81, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
    EQUAL(AWAIT(guest, LOAD).version, 5000);
    AWAIT(guest, MATCH_STARTED);
    CHECK(guest->state == 1234 && match_info(guest).seed == 7 && match_info(guest).turn_id == 81);
    CHECK(seat_info(guest, 2).holder == absent && seat_info(guest, 2).is_ai);
    play_turn("scout");
    EQUAL(match_info(guest).applied, 5001);
    check_match_goes_on();
}

void resume_tests(void) {
    RUN(a_member_hosts_its_save_another_day_and_the_old_host_joins_late);
    RUN(a_newer_game_upgrades_a_save_and_deals_its_seats_anew);
    RUN(another_game_cannot_resume_a_save);
    RUN(between_checkpoints_a_save_needs_a_snapshot);
    RUN(a_member_that_has_desynced_saves_its_last_good_checkpoint);
    RUN(a_games_own_save_starts_a_match_at_its_version);
}
