// Calls at the wrong time, or by the wrong player.

#include "rig.h"

#define WRONG(call, words) REFUSED(call, WRONG_PHASE, words)

// Expands to a use of `refused` for each call that only a host may make.
#define HOST_CALLS(refused, peer)                                    \
    (refused(instep_lobby_disband(peer)),                            \
     refused(instep_lobby_kick(peer, host->id)),                     \
     refused(instep_lobby_set_data(peer, TEXT("k"), TEXT("value"))), \
     refused(instep_lobby_set_settings(peer, TEXT("hard"))),         \
     refused(instep_match_begin(peer, 0, NULL, 0)),                  \
     refused(instep_match_begin_imported(peer, 0, 0, NULL, 0)),      \
     refused(instep_match_use_state_sync(peer, NULL)),               \
     refused(instep_match_set_tempo(peer, 0, 100)),                  \
     refused(instep_tick_commit(peer)),                              \
     refused(instep_match_begin_end(peer)),                          \
     refused(instep_match_assign_seat(peer, 1, INSTEP_AI)),          \
     refused(instep_match_set_turn_limit(peer, 1000)),               \
     refused(instep_match_push_force_update(peer, INSTEP_TO_OTHERS)),     \
     refused(instep_request_begin(peer, TEXT("move"))),              \
     refused(instep_request_accept_choice(peer)),                    \
     refused(instep_request_reject(peer, 0)),                        \
     refused(instep_action_begin(peer, 0, TEXT("move"))),            \
     refused(instep_entry_checkpoint_due(peer, 0, &len)),            \
     refused(instep_entry_commit(peer, NULL, 0, 0, 0)),              \
     refused(instep_entry_abort(peer)))

#define NO_LOBBY(call) WRONG(call, "no lobby")
#define NO_MATCH(call) WRONG(call, "no match")
#define NOT_THE_HOST(call) REFUSED(call, NOT_HOST, "only the lobby's host")

static void refuse_what_needs_a_match(InstepPeer peer) {
    NO_MATCH(instep_match_quit(peer));
    NO_MATCH(instep_match_loaded(peer, 1));
    NO_MATCH(instep_match_request_force_update(peer));
    NO_MATCH(instep_match_info(peer, SIZED(InstepMatchInfo)));
    NO_MATCH(instep_match_changed_record(peer, 0, &number, OUT));
    NO_MATCH(instep_match_save(peer, &number));
    NO_MATCH(instep_snapshot_begin(peer));
    NO_MATCH(instep_snapshot_cancel(peer));
    NO_MATCH(instep_snapshot_check(peer, &number));
    NO_MATCH(instep_match_seats(peer, NULL, 0, &len));
    NO_MATCH(instep_match_active_seats(peer, NULL, 0, &len));
    NO_MATCH(instep_action_propose(peer, 0, 0, TEXT("move"), &number));
    NO_MATCH(instep_entry_applied(peer));
    NO_MATCH(instep_entry_failed(peer));
    NO_MATCH(instep_log_read(peer, 0, SIZED(InstepEntry), OUT));
    NO_MATCH(instep_store_write(peer, TEXT("game"), 0, TEXT("content")));
    NO_MATCH(instep_store_remove(peer, TEXT("game"), 0));
    NO_MATCH(instep_store_read(peer, TEXT("game"), 0, OUT));
    NO_MATCH(instep_store_read_at(peer, 0, TEXT("game"), 0, OUT));
    NO_MATCH(instep_store_table(peer, 0, OUT));
    NO_MATCH(instep_store_ids(peer, TEXT("game"), &number, 1, &len));
    NO_MATCH(instep_store_hash_text(peer, OUT));
    NO_MATCH(instep_match_timing(peer, SIZED(InstepTiming)));
    NO_MATCH(instep_input_send(peer, 0, TEXT("fire")));
    NO_MATCH(instep_input_set(peer, 0, TEXT("left")));
    NO_MATCH(instep_frame_info(peer, SIZED(InstepFrame)));
    GIVES(instep_tick_begin(peer), EMPTY);
    GIVES(instep_tick_next(peer, SIZED(InstepTick)), EMPTY);
    GIVES(instep_request_next(peer, SIZED(InstepRequest), OUT), EMPTY);
    GIVES(instep_entry_next(peer, SIZED(InstepEntry), OUT), EMPTY);
    GIVES(instep_match_turn_clock(peer, SIZED(InstepTurnClock)), EMPTY);
    GIVES(instep_match_desync_report(peer, guest->id, &number), EMPTY);
}

static void refuse_what_needs_a_lobby(InstepPeer peer) {
    HOST_CALLS(NO_LOBBY, peer);
    NO_LOBBY(instep_lobby_info(peer, SIZED(InstepLobbyInfo)));
    NO_LOBBY(instep_lobby_go_on_alone(peer));
    NO_LOBBY(instep_lobby_room_code(peer, OUT));
    NO_LOBBY(instep_lobby_invite(peer, OUT));
    NO_LOBBY(instep_lobby_data(peer, TEXT("Owner"), OUT));
    NO_LOBBY(instep_lobby_settings(peer, OUT));
    NO_LOBBY(instep_lobby_request_settings(peer));
    NO_LOBBY(instep_lobby_members(peer, &number, 1, &len));
    NO_LOBBY(instep_lobby_choose(peer, TEXT("red"), &number));
    NO_LOBBY(instep_member_info(peer, host->id, SIZED(InstepMemberInfo)));
    NO_LOBBY(instep_member_name(peer, host->id, OUT));
    NO_LOBBY(instep_member_choice(peer, host->id, OUT));
    NO_LOBBY(instep_chat_send(peer, TEXT("hello")));
    NO_LOBBY(instep_debug_send(peer, INSTEP_TO_HOST, TEXT("hello")));
    NO_LOBBY(instep_message_send(peer, host->id, 1, TEXT("hello")));
    refuse_what_needs_a_match(peer);
}

static void refuse_another_lobby(InstepPeer peer) {
    OK(instep_lobby_invite(host->peer, OUT));
    WRONG(instep_lobby_join(peer, out, len, NULL, 0), "leave first");
    WRONG(instep_lobby_join_id(peer, 1, NULL, 0), "leave first");
    WRONG(instep_lobby_create(peer, SIZED(InstepLobbyOptions)), "leave first");
}

static void before_entering_a_lobby_its_calls_are_refused(void) {
    add_player(config_for(INSTEP_PLATFORM_MEMORY, "Host"));
    add_player(config_for(INSTEP_PLATFORM_MEMORY, "Guest"));
    open_lobby((InstepLobbyOptions){0});
    OK(instep_lobby_leave(guest->peer));
    refuse_what_needs_a_lobby(guest->peer);

    OK(instep_lobby_join_id(guest->peer, lobby_info(host).lobby, NULL, 0));
    EQUAL(peer_info(guest).lobby_state, INSTEP_LOBBY_STATE_JOINING);
    refuse_what_needs_a_lobby(guest->peer);
    refuse_another_lobby(guest->peer);
    AWAIT(guest, LOBBY_ENTERED);
}

static void in_a_lobby_the_calls_of_a_match_are_refused(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    refuse_another_lobby(host->peer);
    refuse_another_lobby(guest->peer);
    refuse_what_needs_a_match(guest->peer);
    NO_MATCH(instep_match_begin_end(host->peer));
    NO_MATCH(instep_match_assign_seat(host->peer, 0, guest->id));
    NO_MATCH(instep_match_push_force_update(host->peer, INSTEP_TO_OTHERS));
    NO_MATCH(instep_action_begin(host->peer, 0, TEXT("move")));
    start_match();
    check_match_goes_on();
}

static void each_role_is_refused_the_calls_of_the_other(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    HOST_CALLS(NOT_THE_HOST, guest->peer);
    WRONG(instep_match_quit(host->peer), "the host cannot quit");
    WRONG(instep_match_request_force_update(host->peer), "nobody to ask");
    GIVES(instep_lobby_go_on_alone(host->peer), EMPTY);
    GIVES(instep_lobby_go_on_alone(guest->peer), EMPTY);

    InstepSave save;
    OK(instep_match_save(guest->peer, &save));
    NOT_THE_HOST(instep_match_begin_resume(guest->peer, save, NULL, 0));
    WRONG(instep_match_begin_resume(host->peer, save, NULL, 0), "match");
    WRONG(instep_match_begin_imported(host->peer, 0, 0, NULL, 0), "match");
    check_match_goes_on();
}

static void a_match_starts_with_one_commit_and_the_right_load(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    begin_match();
    WRONG(instep_match_begin(peer, 0, NULL, 0), "not committed");
    WRONG(instep_action_begin(peer, 0, TEXT("move")), "not committed");
    REFUSED(instep_entry_commit(peer, NULL, 0, 0, INSTEP_CHECKPOINT_CHOICE_NO), BAD_ARGUMENT,
            "always checkpoints");
    OK(instep_entry_commit(peer, &(uint32_t){0}, 1, 0, 0));

    host->is_manual = true;
    uint64_t load = AWAIT(host, LOAD).load;
    WRONG(instep_action_begin(peer, 0, TEXT("move")), "load");
    REFUSED(instep_match_loaded(peer, load + 1), BAD_ARGUMENT, "the load in progress is");
    host->is_manual = false;
    AWAIT(guest, MATCH_STARTED);
    WRONG(instep_match_loaded(peer, load), "not in progress");
    WRONG(instep_match_begin(peer, 0, NULL, 0), "match");
    check_match_goes_on();
}

static void a_request_gets_one_answer_of_its_own_kind(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    WRONG(instep_request_begin(peer, TEXT("move")), "no request");
    WRONG(instep_request_accept_choice(peer), "no request");
    OK(instep_lobby_choose(peer, TEXT("red"), &number));
    OK(instep_request_next(peer, SIZED(InstepRequest), OUT));
    WRONG(instep_request_begin(peer, TEXT("move")), "for a choice");
    WRONG(instep_match_begin(peer, 0, NULL, 0), "not been answered");
    OK(instep_request_accept_choice(peer));

    start_match();
    OK(instep_action_propose(peer, 0, 0, TEXT("move"), &number));
    OK(instep_request_next(peer, SIZED(InstepRequest), OUT));
    WRONG(instep_request_accept_choice(peer), "for an action");
    WRONG(instep_request_next(peer, SIZED(InstepRequest), OUT), "not been answered");
    WRONG(instep_action_begin(peer, 0, TEXT("move")), "not been answered");
    OK(instep_request_reject(peer, 0));
    WRONG(instep_request_reject(peer, 0), "no request");
    check_match_goes_on();
}

static void entries_are_begun_and_finished_one_at_a_time(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    WRONG(instep_entry_checkpoint_due(peer, 0, &len), "no entry");
    WRONG(instep_entry_commit(peer, NULL, 0, 0, 0), "no entry");
    WRONG(instep_entry_abort(peer), "no entry");
    WRONG(instep_store_write(peer, TEXT("game"), 1, TEXT("content")), "during an entry");
    WRONG(instep_store_remove(peer, TEXT("game"), 0), "during an entry");

    OK(instep_action_begin(peer, 0, TEXT("move")));
    WRONG(instep_action_begin(peer, 0, TEXT("move")), "begun");
    WRONG(instep_match_begin_end(peer), "begun");
    WRONG(instep_match_assign_seat(peer, 1, INSTEP_AI), "begun");
    WRONG(instep_snapshot_begin(peer), "begun");
    WRONG(instep_match_save(peer, &number), "between entries");
    WRONG(instep_entry_applied(peer), "no entry is being applied");
    GIVES(instep_request_next(peer, SIZED(InstepRequest), OUT), EMPTY);
    execute(host, TEXT("move"));
    commit_turn();

    pass_ms(100);
    WRONG(instep_entry_applied(guest->peer), "no entry is being applied");
    WRONG(instep_entry_failed(guest->peer), "no entry is being applied");
    OK(instep_entry_next(guest->peer, SIZED(InstepEntry), OUT));
    WRONG(instep_entry_next(guest->peer, SIZED(InstepEntry), OUT), "say that it was applied");
    WRONG(instep_snapshot_begin(guest->peer), "between entries");
    WRONG(instep_match_save(guest->peer, &number), "between entries");
    WRONG(instep_match_changed_record(guest->peer, 0, &number, OUT), "no load");
    execute(guest, TEXT("move"));
    OK(instep_entry_applied(guest->peer));
    check_match_goes_on();
}

static void a_snapshot_is_begun_and_ended_once_and_holds_up_play(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    WRONG(instep_snapshot_cancel(peer), "no snapshot");
    WRONG(instep_snapshot_check(peer, &number), "no snapshot");

    act(host, "move");
    OK(instep_snapshot_begin(peer));
    OK(instep_snapshot_begin(guest->peer));
    WRONG(instep_snapshot_begin(peer), "snapshot");
    WRONG(instep_snapshot_begin(guest->peer), "snapshot");
    WRONG(instep_action_begin(peer, 0, TEXT("move")), "snapshot");
    WRONG(instep_match_assign_seat(peer, 1, INSTEP_AI), "snapshot");
    WRONG(instep_match_begin_end(peer), "snapshot");
    OK(instep_action_propose(peer, 0, INSTEP_WAIVE_TURN, TEXT("held"), &number));
    play_ms(100);
    CHECK(match_info(host).applied == 1 && match_info(guest).applied == 0);

    OK(instep_snapshot_cancel(peer));
    OK(instep_snapshot_cancel(guest->peer));
    EQUAL(AWAIT(host, REQUEST_APPLIED).version, 2);
    check_match_goes_on();
}

static void a_finished_match_can_only_be_read(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    end_match();
    WRONG(instep_action_propose(guest->peer, 1, 0, TEXT("move"), &number), "the match is over");
    NO_MATCH(instep_action_begin(host->peer, 0, TEXT("move")));
    NO_MATCH(instep_match_quit(guest->peer));
    WRONG(instep_store_remove(guest->peer, TEXT("game"), 0), "during an entry");
    OK(instep_store_read(guest->peer, TEXT("game"), 0, &number, sizeof number, &len));
    EQUAL(number, 1);
}

#define NO_FRIENDS(call) REFUSED(call, PLATFORM_FAILED, "this platform has no friends")

static void off_steam_the_calls_of_steam_are_refused(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    InstepPeer peer = host->peer;
    NO_FRIENDS(instep_friends_watch(peer));
    NO_FRIENDS(instep_avatar_fetch(peer, guest->id, INSTEP_AVATAR_SIZE_SMALL));
    NO_FRIENDS(instep_invite_friend(peer, guest->id));
    NO_FRIENDS(instep_invite_open_overlay(peer));
    NO_FRIENDS(instep_invite_in_game(peer, guest->id));
    WRONG(instep_steam_callback(peer, 101, out, 1), "only a guest of Steam");
    EQUAL(peer_info(host).platform_state, INSTEP_PLATFORM_STATE_ONLINE);
}

void phase_tests(void) {
    RUN(before_entering_a_lobby_its_calls_are_refused);
    RUN(in_a_lobby_the_calls_of_a_match_are_refused);
    RUN(each_role_is_refused_the_calls_of_the_other);
    RUN(a_match_starts_with_one_commit_and_the_right_load);
    RUN(a_request_gets_one_answer_of_its_own_kind);
    RUN(entries_are_begun_and_finished_one_at_a_time);
    RUN(a_snapshot_is_begun_and_ended_once_and_holds_up_play);
    RUN(a_finished_match_can_only_be_read);
    RUN(off_steam_the_calls_of_steam_are_refused);
}
