// Finding, entering, using and leaving a lobby.

#include "rig.h"

static InstepMemberInfo as_the_host_sees(const Player *player) {
    InstepMemberInfo info = {.struct_size = sizeof info};
    OK(instep_member_info(host->peer, player->id, &info));
    return info;
}

static void a_search_lists_a_lobby_that_its_password_opens(void) {
    add_player(config_for(INSTEP_PLATFORM_MEMORY, "Host"));
    add_player(config_for(INSTEP_PLATFORM_MEMORY, "Guest"));
    open_lobby((InstepLobbyOptions){
        .room_name = {TEXT("Evening game")}, .password = {TEXT("Secret")}, .max_members = 3});

    InstepListingInfo listing = {.struct_size = sizeof listing};
    OK(instep_lobby_search(guest->peer, TEXT(" EVENING "), 0));
    EQUAL(AWAIT(guest, SEARCH_FINISHED).count, 1);
    OK(instep_listing_info(guest->peer, 0, &listing));
    CHECK(listing.host == host->id && listing.members == 1 && listing.max_members == 3);
    OK(instep_listing_data(guest->peer, 0, TEXT("RoomName"), OUT));
    OUT_IS("Evening game");
    GIVES(instep_listing_data(guest->peer, 0, TEXT("Unset"), OUT), EMPTY);

    OK(instep_lobby_join_id(guest->peer, listing.lobby, TEXT("secret")));
    EQUAL(AWAIT(guest, LOBBY_FAILED).reason, INSTEP_REASON_WRONG_PASSWORD);
    OK(instep_lobby_join_id(guest->peer, listing.lobby, TEXT(" Secret\r\n")));
    EQUAL(AWAIT(guest, LOBBY_ENTERED).lobby, listing.lobby);

    uint64_t members[INSTEP_MAX_MEMBERS];
    OK(instep_lobby_members(guest->peer, members, COUNT(members), &len));
    CHECK(len == 2 && members[0] == host->id && members[1] == guest->id);
}

static void data_settings_and_choices_reach_the_members(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_lobby_set_data(host->peer, TEXT("Map"), TEXT("islands")));
    UNTIL(instep_lobby_data(guest->peer, TEXT("Map"), OUT) == INSTEP_STATUS_OK);
    OUT_IS("islands");
    OK(instep_lobby_set_data(host->peer, TEXT("Map"), NULL, 0));
    UNTIL(instep_lobby_data(guest->peer, TEXT("Map"), OUT) == INSTEP_STATUS_EMPTY);

    OK(instep_lobby_set_settings(host->peer, TEXT("hard")));
    UNTIL(instep_lobby_settings(guest->peer, OUT) == INSTEP_STATUS_OK && len > 0);
    OUT_IS("hard");
    size_t changes = SEEN(guest, SETTINGS_CHANGED);
    OK(instep_lobby_request_settings(guest->peer));
    UNTIL(SEEN(guest, SETTINGS_CHANGED) == changes + 1);

    OK(instep_lobby_choose(guest->peer, TEXT("red"), &number));
    EQUAL(AWAIT(guest, REQUEST_APPLIED).request, number);
    OK(instep_lobby_choose(guest->peer, TEXT("no"), &number));
    EQUAL(AWAIT(guest, REQUEST_REJECTED).game_code, GAME_SAID_NO);
    OK(instep_member_choice(host->peer, guest->id, OUT));
    OUT_IS("red");
}

static void chat_debug_strings_and_messages_name_their_sender(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_chat_send(guest->peer, TEXT("hello")));
    EQUAL(AWAIT(host, CHAT).member, guest->id);
    EQUAL(AWAIT(guest, CHAT).member, guest->id);
    OUT_IS("hello");
    OK(instep_debug_send(guest->peer, INSTEP_TO_HOST, TEXT("frame 7")));
    EQUAL(AWAIT(host, DEBUG).member, guest->id);
    OUT_IS("frame 7");
    for (uint32_t reliable = 0; reliable <= 1; reliable++) {
        OK(instep_message_send(host->peer, INSTEP_TO_OTHERS, reliable, TEXT("\xff\xfe")));
        InstepEvent message = AWAIT(guest, MESSAGE);
        CHECK(message.member == host->id && message.reliable == reliable);
        OUT_IS("\xff\xfe");
    }
}

static void heartbeats_carry_the_game_state_and_stop_at_a_cut(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_peer_set_game_state(guest->peer, 7));
    UNTIL(as_the_host_sees(guest).game_state == 7);
    OK(instep_network_set_cut(network, guest->id, host->id, 1));
    UNTIL(as_the_host_sees(guest).state == INSTEP_MEMBER_STATE_TIMEOUT);
    OK(instep_network_set_cut(network, guest->id, host->id, 0));
    UNTIL(as_the_host_sees(guest).state == INSTEP_MEMBER_STATE_OK);
}

static void one_who_left_may_return_until_the_lobby_is_disbanded(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_lobby_leave(guest->peer));
    EQUAL(AWAIT(guest, LOBBY_LEFT).reason, INSTEP_REASON_LEFT);
    EQUAL(AWAIT(host, MEMBER_LEFT).reason, INSTEP_REASON_LEFT);
    join(guest);
    OK(instep_lobby_disband(host->peer));
    EQUAL(AWAIT(guest, LOBBY_LEFT).reason, INSTEP_REASON_DISBANDED);
}

static void other_content_is_refused_by_name(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Modder");
    config.content = &(InstepContent){.name = {TEXT("dragons")}, .value = {TEXT("2")}};
    config.content_count = 1;
    Player *modder = add_player(config);
    OK(instep_lobby_join_id(modder->peer, lobby_info(host).lobby, NULL, 0));
    EQUAL(AWAIT(modder, LOBBY_FAILED).reason, INSTEP_REASON_OTHER_CONTENT);
    CHECK(strstr(out, "dragons"));
}

static void an_exported_identity_keeps_its_member_id_and_its_ban(void) {
    gather_on(INSTEP_PLATFORM_DIRECT);
    OK(instep_lobby_kick(host->peer, guest->id));
    EQUAL(AWAIT(guest, LOBBY_LEFT).reason, INSTEP_REASON_KICKED);
    OK(instep_peer_identity(guest->peer, OUT));
    OK(instep_peer_destroy(guest->peer));
    guest->peer = 0;

    InstepConfig config = config_for(INSTEP_PLATFORM_DIRECT, "Restarted");
    config.identity = (InstepBytes){out, len};
    Player *restarted = add_player(config);
    EQUAL(restarted->id, guest->id);
    CHECK(restarted->id != host->id);
    OK(instep_lobby_invite(host->peer, OUT));
    OK(instep_lobby_join(restarted->peer, out, len, NULL, 0));
    EQUAL(AWAIT(restarted, LOBBY_FAILED).reason, INSTEP_REASON_BANNED);
}

static void offline_there_is_no_key_room_code_or_invite(void) {
    gather_on(INSTEP_PLATFORM_OFFLINE);
    GIVES(instep_peer_identity(host->peer, OUT), EMPTY);
    OK(instep_lobby_room_code(host->peer, OUT));
    OUT_IS("");
    OK(instep_lobby_invite(host->peer, OUT));
    OUT_IS("");
}

void lobby_tests(void) {
    RUN(a_search_lists_a_lobby_that_its_password_opens);
    RUN(data_settings_and_choices_reach_the_members);
    RUN(chat_debug_strings_and_messages_name_their_sender);
    RUN(heartbeats_carry_the_game_state_and_stop_at_a_cut);
    RUN(one_who_left_may_return_until_the_lobby_is_disbanded);
    RUN(other_content_is_refused_by_name);
    RUN(an_exported_identity_keeps_its_member_id_and_its_ban);
    RUN(offline_there_is_no_key_room_code_or_invite);
}
