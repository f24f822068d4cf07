// Repairs, the reports that explain them, and the development check.

#include "rig.h"

static InstepReportInfo report_info(InstepReport report) {
    InstepReportInfo info = {.struct_size = sizeof info};
    OK(instep_report_info(report, &info));
    return info;
}

static InstepReport await_report(Player *reader, const Player *member) {
    InstepReport report;
    InstepEvent ready = AWAIT(reader, REPORT_READY);
    EQUAL(ready.member, member->id);
    OK(instep_match_desync_report(reader->peer, member->id, &report));
    EQUAL(report_info(report).version, ready.version);
    return report;
}

// The host commits "train" with one text in record 7 of "units", and the guest writes another.
static void disagree_on_a_unit(const char *hosts, const char *guests) {
    guest->is_manual = true;
    OK(instep_action_begin(host->peer, 0, TEXT("train")));
    OK(instep_store_write(host->peer, TEXT("units"), 7, TEXT(hosts)));
    commit_turn();
    UNTIL(instep_entry_next(guest->peer, SIZED(InstepEntry), OUT) == INSTEP_STATUS_OK);
    OK(instep_store_write(guest->peer, TEXT("units"), 7, TEXT(guests)));
    OK(instep_entry_applied(guest->peer));
}

static void a_repair_names_only_the_records_that_it_changes(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    EQUAL(AWAIT(guest, LOAD).count, INSTEP_ALL_RECORDS);
    disagree_on_a_unit("archer", "knight");
    EQUAL(AWAIT(guest, LOAD).count, 1);
    OK(instep_match_changed_record(guest->peer, 0, &number, OUT));
    OUT_IS("units");
    EQUAL(number, 7);
    GIVES(instep_match_changed_record(guest->peer, 1, &number, OUT), EMPTY);
    OK(instep_store_read(guest->peer, TEXT("units"), 7, OUT));
    OUT_IS("archer");
}

static void a_first_load_names_no_record(void) {
    gather_on(INSTEP_PLATFORM_MEMORY);
    guest->is_manual = true;
    begin_match();
    OK(instep_entry_commit(host->peer, NULL, 0, 0, INSTEP_CHECKPOINT_CHOICE_DEFAULT));
    EQUAL(AWAIT(guest, LOAD).count, INSTEP_ALL_RECORDS);
    GIVES(instep_match_changed_record(guest->peer, 0, &number, OUT), EMPTY);
}

static void host_and_member_each_get_the_version_the_record_and_the_bytes(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    play_turn("settle");
    disagree_on_a_unit("archer at 12,7", "archer at 13,7");
    for (Player *reader = host; reader <= guest; reader++) {
        InstepReport report = await_report(reader, guest);
        InstepReportInfo info = report_info(report);
        EQUAL(info.cause, INSTEP_DESYNC_CAUSE_MISMATCH);
        EQUAL(info.evidence, INSTEP_EVIDENCE_COMPARED);
        CHECK(info.version == 2 && info.agreed == 1 && info.difference_count == 1);
        CHECK(info.host == host->id && info.member == guest->id && !info.is_host_alone);
        OK(instep_report_action(report, OUT));
        OUT_IS("train");

        InstepDifference record = {.struct_size = sizeof record};
        OK(instep_report_difference(report, 0, &record, OUT));
        OUT_IS("units");
        EQUAL(record.id, 7);
        InstepByteRange at;
        OK(instep_report_ranges(report, 0, &at, 1, &len));
        CHECK(at.host_start == 11 && at.host_end == 12 && at.member_start == 11);
        OK(instep_report_content(report, 0, INSTEP_REPORT_SIDE_HOST, OUT));
        OUT_IS("archer at 12,7");
        OK(instep_report_content(report, 0, INSTEP_REPORT_SIDE_MEMBER, OUT));
        OUT_IS("archer at 13,7");
        GIVES(instep_match_desync_report(reader->peer, host->id, &number), EMPTY);
    }
}

static void a_report_outlives_its_peer_and_opens_from_its_export(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    InstepReport report = report_a_desync(), opened;
    crash(host);
    OK(instep_report_export(report, OUT));
    OK(instep_report_open(out, len, SIZED(InstepOpenOptions), &opened));
    InstepReportInfo before = report_info(report), after = report_info(opened);
    CHECK(before.difference_count == 1 && memcmp(&before, &after, sizeof before) == 0);
}

static void a_report_says_when_the_host_is_the_odd_one_out(void) {
    start_match_of_three();
    host->is_faulty = true;
    act(host, "storm");
    InstepReportInfo info = report_info(await_report(third, third));
    CHECK(info.witness_count == 3 && info.is_host_alone);
}

static void a_report_says_when_an_entry_failed(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    guest->is_manual = true;
    act(host, "storm");
    UNTIL(instep_entry_next(guest->peer, SIZED(InstepEntry), OUT) == INSTEP_STATUS_OK);
    OK(instep_entry_failed(guest->peer));
    InstepReportInfo info = report_info(await_report(host, guest));
    CHECK(info.cause == INSTEP_DESYNC_CAUSE_FAILURE && info.version == 1 && info.has_action);
}

static void a_report_says_when_the_host_no_longer_held_the_checkpoint(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Host");
    config.retained_bytes = 1;
    gather(config);
    start_match();
    guest->state++;
    act(host, "storm");
    act(host, "flood");
    InstepReportInfo info = report_info(await_report(host, guest));
    CHECK(info.evidence == INSTEP_EVIDENCE_HOST_FORGOT && info.version == 1);
    await_in_step(guest, host);
}

static void a_report_says_when_the_member_went_before_sending_its_state(void) {
    start_match_on(INSTEP_PLATFORM_MEMORY);
    guest->state++;
    act(host, "storm");
    AWAIT(host, DESYNC);
    crash(guest);
    EQUAL(report_info(await_report(host, guest)).evidence, INSTEP_EVIDENCE_MEMBER_SILENT);
}

static void at_a_second_repair_everyone_reloads(void) {
    start_match_of_three();
    guest->is_faulty = true;
    act(host, "storm");
    EQUAL(AWAIT(guest, LOAD).load_cause, INSTEP_LOAD_CAUSE_REPAIR);
    act(host, "flood");
    for (Player *player = host; player <= third; player++) {
        EQUAL(AWAIT(player, LOAD).load_cause, INSTEP_LOAD_CAUSE_RELOAD_ALL);
    }
    await_in_step(guest, host);
    await_in_step(third, host);
}

static void repairs_run_out_and_a_force_update_is_one_more(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_MEMORY, "Host");
    config.repair_attempts = 2;
    config.no_reload_all = 1;
    gather(config);
    start_match();
    forget_events();
    guest->is_faulty = true;
    for (uint32_t attempt = 0; attempt < config.repair_attempts; attempt++) {
        act(host, "storm");
        EQUAL(AWAIT(guest, LOAD).load_cause, INSTEP_LOAD_CAUSE_REPAIR);
    }
    act(host, "storm");
    EQUAL(AWAIT(host, REPAIR_FAILED).member, guest->id);
    EQUAL(AWAIT(guest, REPAIR_FAILED).member, guest->id);
    CHECK(AWAIT(host, SEAT_CHANGED).is_ai);
    CHECK(SEEN(guest, LOAD) == 2 && SEEN(host, LOAD) == 0);

    guest->is_faulty = false;
    OK(instep_match_request_force_update(guest->peer));
    CHECK(!AWAIT(host, SEAT_CHANGED).is_ai);
    forget_events();
    check_match_goes_on();
}

static void the_development_check_finds_a_change_outside_an_entry(void) {
    InstepReport report = 0;
    start_match_on(INSTEP_PLATFORM_MEMORY);
    play_turn("settle");
    OK(instep_snapshot_begin(guest->peer));
    write_state(guest);
    OK(instep_snapshot_check(guest->peer, &report));
    EQUAL(report, 0);

    guest->state++;
    OK(instep_snapshot_begin(guest->peer));
    write_state(guest);
    OK(instep_snapshot_check(guest->peer, &report));
    InstepReportInfo info = report_info(report);
    CHECK(info.cause == INSTEP_DESYNC_CAUSE_CHECK && info.version == 1);
    CHECK(info.host == guest->id && info.member == guest->id && info.difference_count == 1);
    OK(instep_report_content(report, 0, INSTEP_REPORT_SIDE_MEMBER, &number, sizeof number, &len));
    EQUAL(number, guest->state);

    guest->state--;
    check_match_goes_on();
}

void desync_tests(void) {
    RUN(a_repair_names_only_the_records_that_it_changes);
    RUN(a_first_load_names_no_record);
    RUN(host_and_member_each_get_the_version_the_record_and_the_bytes);
    RUN(a_report_outlives_its_peer_and_opens_from_its_export);
    RUN(a_report_says_when_the_host_is_the_odd_one_out);
    RUN(a_report_says_when_an_entry_failed);
    RUN(a_report_says_when_the_host_no_longer_held_the_checkpoint);
    RUN(a_report_says_when_the_member_went_before_sending_its_state);
    RUN(at_a_second_repair_everyone_reloads);
    RUN(repairs_run_out_and_a_force_update_is_one_more);
    RUN(the_development_check_finds_a_change_outside_an_entry);
}
