// Saves and reports with no peer. The input is the fixtures that tests/formats checks in full.

#include "os.h"
#include "rig.h"

#define SAVE_PATH "tests/formats/fixtures/format-1.save"
#define REPORT_PATH "tests/formats/fixtures/format-1.report"
#define FILE_NAME "存档 1"
#define ANY SIZED(InstepOpenOptions)
#define ONLY(...) WITH(InstepOpenOptions, __VA_ARGS__)
#define ANN 76561197960287930
#define BO 42

static InstepSave open_save(void) {
    InstepSave save;
    OK(instep_save_open_file(TEXT(SAVE_PATH), ONLY(.game = {TEXT("Outposts")}), &save));
    return save;
}

static InstepReport open_report(void) {
    InstepReport report;
    OK(instep_report_open_file(TEXT(REPORT_PATH), ONLY(.game = {TEXT("Outposts")}), &report));
    return report;
}

static void a_save_tells_of_its_match(void) {
    InstepSave save = open_save();
    InstepSaveInfo info = {.struct_size = sizeof info};
    OK(instep_save_info(save, &info));
    CHECK(info.seed == 0x0123456789abcdef && info.version == 70000 && info.turn_id == 251);
    CHECK(info.turn_limit_ms == 180000 && info.turn_left_ms == 42500);
    CHECK(info.record_count == 5 && info.record_bytes == 90015);
    CHECK(info.state_hash[0] == 0x24 && info.chain_hash[31] == 31);
    OK(instep_save_game(save, OUT));
    OUT_IS("Outposts");
    OK(instep_save_game_version(save, OUT));
    OUT_IS("1.0");
    OK(instep_save_settings(save, OUT));
    CHECK(len == 8 && memcmp(out, "fog=on\0\xff", len) == 0);

    InstepSeat seats[4];
    OK(instep_save_seats(save, seats, COUNT(seats), &len));
    CHECK(len == 4 && seats[0].holder == ANN && seats[1].holder == INSTEP_AI);
    CHECK(seats[2].seat == 7 && seats[2].holder == BO);
    OK(instep_save_member_name(save, BO, OUT));
    OUT_IS("小波");
    GIVES(instep_save_member_name(save, seats[3].holder, OUT), EMPTY);

    uint32_t active[2];
    uint64_t bans[2];
    OK(instep_save_active_seats(save, active, COUNT(active), &len));
    CHECK(len == 2 && active[0] == 7 && active[1] == 0);
    OK(instep_save_bans(save, bans, COUNT(bans), &len));
    CHECK(len == 2 && bans[0] == 900 && bans[1] == 5);
}

static void a_saves_records_are_read_like_a_stores(void) {
    InstepSave save = open_save();
    OK(instep_save_table(save, 2, OUT));
    OUT_IS("城市");
    GIVES(instep_save_table(save, 3, OUT), EMPTY);

    uint64_t ids[3];
    FAILS(instep_save_ids(save, TEXT("units"), ids, 2, &len), BUFFER_TOO_SMALL, "3 is needed");
    OK(instep_save_ids(save, TEXT("units"), ids, COUNT(ids), &len));
    CHECK(len == 3 && ids[0] == 0 && ids[1] == 1 && ids[2] == UINT64_MAX);
    OK(instep_save_read(save, TEXT("units"), 1, OUT));
    OUT_IS("scout");
    OK(instep_save_read(save, TEXT("units"), 0, OUT));
    OUT_IS("");
    GIVES(instep_save_read(save, TEXT("units"), 2, OUT), EMPTY);
    FAILS(instep_save_read(save, NULL, 0, 0, OUT), BAD_ARGUMENT, "name is empty");
    FAILS(instep_save_ids(save, LETTERS(129), ids, 3, &len), LIMIT_EXCEEDED, "129 bytes");
}

static void a_report_tells_who_disagreed_and_after_what(void) {
    InstepReport report = open_report();
    InstepReportInfo info = {.struct_size = sizeof info};
    OK(instep_report_info(report, &info));
    CHECK(info.cause == INSTEP_DESYNC_CAUSE_MISMATCH && info.evidence == INSTEP_EVIDENCE_COMPARED);
    CHECK(info.version == 412 && info.agreed == 409 && info.host == ANN && info.member == BO);
    CHECK(info.has_action == 1 && info.action_seat == 7 && info.action_member == BO);
    CHECK(info.witness_count == 4 && info.is_host_alone == 1);
    CHECK(info.difference_count == 3 && info.unlisted == 300);
    OK(instep_report_game(report, OUT));
    OUT_IS("Outposts");
    OK(instep_report_game_version(report, OUT));
    OUT_IS("1.0");
    OK(instep_report_action(report, OUT));
    CHECK(len == 15 && strcmp(out, "move 1 to 12,7") == 0);

    InstepWitness witness = {.struct_size = sizeof witness};
    OK(instep_report_witness(report, 1, &witness, OUT));
    OUT_IS("小波");
    CHECK(witness.member == BO && witness.has_hash == 1 && witness.state_hash[31] == 0xbb);
    OK(instep_report_witness(report, 3, &witness, OUT));
    CHECK(witness.member == 44 && witness.has_hash == 0);
    GIVES(instep_report_witness(report, 4, &witness, OUT), EMPTY);

    OK(instep_report_text(report, OUT));
    out[len] = 0;
    CHECK(strstr(out, "At version 412, \"小波\" (42) disagreed") && strstr(out, "|swamp|"));
}

static void a_reports_ranges_point_into_both_contents(void) {
    InstepReport report = open_report();
    InstepDifference record = {.struct_size = sizeof record};
    OK(instep_report_difference(report, 0, &record, OUT));
    OUT_IS("map");
    CHECK(record.range_count == 2 && record.host_len == 90000 && record.member_len == 90002);

    InstepByteRange at[2];
    OK(instep_report_ranges(report, 0, at, COUNT(at), &len));
    CHECK(len == 2 && at[1].host_start == 45000 && at[1].host_end == 45000);
    CHECK(at[1].member_start == 45000 && at[1].member_end == 45002);
    OK(instep_report_content(report, 0, INSTEP_REPORT_SIDE_HOST, OUT));
    CHECK(len == 90000 && memcmp(out + at[0].host_start, "hills", 5) == 0);
    OK(instep_report_content(report, 0, INSTEP_REPORT_SIDE_MEMBER, OUT));
    CHECK(len == 90002 && memcmp(out + at[0].member_start, "swamp", 5) == 0);

    OK(instep_report_difference(report, 2, &record, OUT));
    CHECK(record.id == UINT64_MAX && record.host_has == 0 && record.member_has == 1);
    GIVES(instep_report_content(report, 2, INSTEP_REPORT_SIDE_HOST, OUT), EMPTY);
    OK(instep_report_content(report, 2, INSTEP_REPORT_SIDE_MEMBER, OUT));
    OUT_IS("");

    GIVES(instep_report_difference(report, 3, &record, OUT), EMPTY);
    FAILS(instep_report_ranges(report, 3, at, 2, &len), NOT_FOUND, "the report lists 3");
    FAILS(instep_report_content(report, 3, 0, OUT), NOT_FOUND, "no difference 3");
    FAILS(instep_report_content(report, 0, 2, OUT), BAD_ARGUMENT, "`side` is 2");
}

static void an_export_gives_its_size_and_then_bytes_that_open(void) {
    uint64_t save = open_save(), report = open_report();
    uint32_t size;
    GIVES(instep_save_export(save, NULL, 0, &size), BUFFER_TOO_SMALL);
    GIVES(instep_save_export(save, out, size - 1, &len), BUFFER_TOO_SMALL);
    OK(instep_save_export(save, out, size, &len));
    EQUAL(len, size);
    OK(instep_save_open(out, len, ANY, &save));
    memset(out, 0, size);
    OK(instep_save_read(save, TEXT("units"), 1, OUT));
    OUT_IS("scout");

    GIVES(instep_report_export(report, NULL, 0, &size), BUFFER_TOO_SMALL);
    OK(instep_report_export(report, out, size, &len));
    OK(instep_report_open(out, len, ANY, &report));
    OK(instep_report_content(report, 1, INSTEP_REPORT_SIDE_HOST, OUT));
    OUT_IS("scout");
}

static void each_fault_of_a_file_has_its_own_status(void) {
    InstepSave save = 0;
    OK(instep_save_export(open_save(), OUT));
    FAILS(instep_save_open(out, len - 1, ANY, &save), FILE_TRUNCATED, "truncated");
    FAILS(instep_save_open(NULL, 0, ANY, &save), FILE_TRUNCATED, "empty");
    FAILS(instep_report_open(out, len, ANY, &save), FILE_OF_OTHER_KIND, "is a save");
    FAILS(instep_save_open(TEXT("a letter"), ANY, &save), FILE_FOREIGN, "not one of Instep's");
    FAILS(instep_save_open(out, len, ONLY(.game = {TEXT("Go")}), &save), FILE_OF_OTHER_GAME, "Go");
    FAILS(instep_save_open(out, len, ONLY(.store_bytes = 90014), &save), LIMIT_EXCEEDED, "90015");
    FAILS(instep_save_open(out, len, ONLY(.store_records = 4), &save), LIMIT_EXCEEDED, "of 5");
    FAILS(instep_save_open_file(TEXT("no such file"), ANY, &save), NOT_FOUND, "no such file");
    FAILS(instep_report_open_file("a\0b", 3, ANY, &save), BAD_ARGUMENT, "a\\0b");

    // The format's number, and then the header's checksum to match it.
    uint8_t hash[32];
    out[14] = 2;
    FAILS(instep_save_open(out, len, ANY, &save), FILE_ALTERED, "header");
    OK(instep_hash((uint8_t *)out, 16, hash));
    memcpy(out + 16, hash, 16);
    FAILS(instep_save_open(out, len, ANY, &save), FILE_TOO_NEW, "format 2");
    EQUAL(save, 0);
}

static void an_export_that_fails_half_way_leaves_the_previous_file_and_no_other(void) {
    uint64_t save = open_save(), report = open_report();
    const char *path = make_folder_for(FILE_NAME);
    OK(instep_report_export_file(report, TEXT(path)));

    const char *words = obstruct_writing();
    InstepStatus status = instep_save_export_file(save, TEXT(path));
    allow_writing();
    check_status(HERE(status), status, INSTEP_STATUS_FILE_FAILED, words);
    OK(instep_report_open_file(TEXT(path), ANY, &report));

    OK(instep_save_export_file(save, TEXT(path)));
    OK(instep_save_open_file(TEXT(path), ANY, &save));
    remove_folder();
}

static void bad_arguments_are_refused_before_any_file_is_touched(void) {
    uint64_t save = open_save(), report = open_report();
    FAILS(instep_save_open(NULL, 1, ANY, &number), NULL_POINTER, "`data`");
    FAILS(instep_report_open(NULL, 1, ANY, &number), NULL_POINTER, "`data`");
    FAILS(instep_save_open_file(TEXT(SAVE_PATH), ANY, NULL), NULL_POINTER, "`save`");
    FAILS(instep_report_open_file(TEXT(REPORT_PATH), ANY, NULL), NULL_POINTER, "`report`");
    FAILS(instep_save_open(NULL, 0, ONLY(.game = {NULL, 1}), &number), NULL_POINTER, "`game`");
    FAILS(instep_save_open(NULL, 0, ONLY(.reserved = 1), &number), BAD_ARGUMENT, "`reserved`");
    FAILS(instep_save_open(NULL, 0, &(InstepOpenOptions){0}, &number), BAD_ARGUMENT, "struct_size");
    FAILS(instep_save_export(save, NULL, 1, &len), NULL_POINTER, "`buffer`");
    FAILS(instep_report_export(report, NULL, 0, NULL), NULL_POINTER, "`len`");
    FAILS(instep_save_export_file(save, NULL, 1), NULL_POINTER, "`path`");
    FAILS(instep_save_export_file(save, NULL, 0), BAD_ARGUMENT, "cannot write \"\"");
    FAILS(instep_report_export_file(report, TEXT("\xff")), BAD_TEXT, "`path`");
    FAILS(instep_save_info(save, &(InstepSaveInfo){0}), BAD_ARGUMENT, "struct_size");
    FAILS(instep_report_info(report, NULL), NULL_POINTER, "`info`");
    FAILS(instep_report_witness(report, 9, NULL, OUT), NULL_POINTER, "`witness`");
    FAILS(instep_report_difference(report, 9, NULL, OUT), NULL_POINTER, "`difference`");
}

static void a_save_or_a_report_ends_when_destroyed_or_shut_down(void) {
    uint64_t save = open_save(), report = open_report();
    OK(instep_save_destroy(save));
    OK(instep_report_destroy(report));
    FAILS(instep_save_game(save, OUT), BAD_HANDLE, "was destroyed");
    FAILS(instep_report_text(report, OUT), BAD_HANDLE, "was destroyed");

    save = open_save(), report = open_report();
    GIVES(instep_save_export(save, NULL, 0, &len), BUFFER_TOO_SMALL);
    OK(instep_shutdown_all());
    FAILS(instep_save_export(save, OUT), BAD_HANDLE, "was destroyed");
    FAILS(instep_report_destroy(report), BAD_HANDLE, "was destroyed");
}

void save_tests(void) {
    RUN(a_save_tells_of_its_match);
    RUN(a_saves_records_are_read_like_a_stores);
    RUN(a_report_tells_who_disagreed_and_after_what);
    RUN(a_reports_ranges_point_into_both_contents);
    RUN(an_export_gives_its_size_and_then_bytes_that_open);
    RUN(each_fault_of_a_file_has_its_own_status);
    RUN(an_export_that_fails_half_way_leaves_the_previous_file_and_no_other);
    RUN(bad_arguments_are_refused_before_any_file_is_touched);
    RUN(a_save_or_a_report_ends_when_destroyed_or_shut_down);
}
