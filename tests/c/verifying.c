// Verifying a replay, and the sync test.

#include "replays.h"

#define USUAL SIZED(InstepVerifyOptions)
#define REQUIRING(...) WITH(InstepVerifyOptions, __VA_ARGS__)

// Verifies bytes with these options. `words` are in the verdict's sentence.
#define VERDICT(verifier, verdict, words, ...)               \
    (OK(instep_verify_start((verifier)->peer, __VA_ARGS__)), \
     await_verdict(__FILE__, __LINE__, verifier, INSTEP_VERDICT_##verdict, words))

static Player *add_verifier(void) {
    Player *verifier = add_viewer();
    verifier->is_verifier = true;
    return verifier;
}

static InstepVerification await_verdict(const char *file, int line, Player *verifier,
                                        InstepVerdict verdict, const char *words) {
    InstepVerification found = {.struct_size = sizeof found};
    AWAIT(verifier, MATCH_STARTING);
    AWAIT(verifier, MATCH_ENDED);
    OK(instep_verify_result(verifier->peer, &found, OUT));
    out[len] = 0;
    check(file, line, out, found.verdict == verdict && strstr(out, words));
    return found;
}

static void an_honest_replay_is_verified_with_its_final_state(void) {
    uint8_t digest[32];
    record_match();
    Player *verifier = add_verifier();
    InstepVerification found = VERDICT(verifier, VERIFIED, "up to version 11", RECORDED, USUAL);
    CHECK(found.version == RECORDED_END && found.steps == RECORDED_END && found.seed == MATCH_SEED);
    OK(instep_store_digest(host->peer, digest));
    CHECK(memcmp(found.final_digest, digest, 32) == 0);
    CHECK(memcmp(found.chain_hash, match_info(host).chain_hash, 32) == 0);
    EQUAL(verifier->state, host->state);
}

static void a_verifier_can_require_the_seed_the_opening_and_the_chain(void) {
    uint8_t opening[32], wrong[32] = {1};
    record_match();
    InstepMatchInfo trusted = match_info(host);
    start_match();
    OK(instep_store_digest(host->peer, opening));

    Player *verifier = add_verifier();
    VERDICT(verifier, VERIFIED, "", RECORDED,
            REQUIRING(.requires_seed = 1, .seed = MATCH_SEED, .opening_digest = {opening, 32},
                      .chain_hash = {trusted.chain_hash, 32}));
    VERDICT(verifier, DIVERGED, "its seed is 42", RECORDED, REQUIRING(.requires_seed = 1));
    VERDICT(verifier, DIVERGED, "opening", RECORDED, REQUIRING(.opening_digest = {wrong, 32}));
    VERDICT(verifier, DIVERGED, "chain hash", RECORDED, REQUIRING(.chain_hash = {wrong, 32}));
}

static void whatever_is_wrong_with_a_replay_is_a_verdict(void) {
    record_match();
    Player *verifier = add_verifier();
    VERDICT(verifier, INCOMPLETE, "budget of 3", RECORDED, REQUIRING(.max_steps = 3));
    VERDICT(verifier, INCOMPLETE, "truncated", replay_bytes, replay_len - 100, USUAL);
    VERDICT(verifier, UNREADABLE, "not one of Instep's", TEXT("a letter"), USUAL);
    VERDICT(verifier, UNREADABLE, "empty", NULL, 0, USUAL);
    OK(instep_verify_start_file(verifier->peer, TEXT("没有"), USUAL));
    await_verdict(__FILE__, __LINE__, verifier, INSTEP_VERDICT_UNREADABLE, "没有");
    OK(instep_verify_start_file(verifier->peer, TEXT(REPLAY_PATH), USUAL));
    await_verdict(__FILE__, __LINE__, verifier, INSTEP_VERDICT_OTHER_BUILD, "Tally");

    verifier->forbids = "storm";
    EQUAL(VERDICT(verifier, DIVERGED, "with code 451", RECORDED, USUAL).version, 3);
    verifier->is_faulty = true;
    EQUAL(VERDICT(verifier, DIVERGED, "not the recorded one", RECORDED, USUAL).version, 1);
}

static void a_verifier_must_judge_each_entry_and_is_told_of_a_wrong_time_or_value(void) {
    record_match();
    Player *verifier = add_verifier();
    InstepPeer peer = verifier->peer;
    InstepVerification found = {.struct_size = sizeof found};
    const uint32_t seat = 0;
    REFUSED(instep_verify_start(host->peer, RECORDED, USUAL), WRONG_PHASE, "lobby");
    REFUSED(instep_verify_entry(peer, &seat, 1, 0, 1, 0), WRONG_PHASE, "not verifying");
    REFUSED(instep_verify_result(peer, &found, OUT), WRONG_PHASE, "not verifying");
    REFUSED(instep_store_digest(peer, (uint8_t *)out), WRONG_PHASE, "no match");
    REFUSED(instep_verify_start(peer, RECORDED, REQUIRING(.requires_seed = 2)), BAD_ARGUMENT,
            "`requires_seed`");
    REFUSED(instep_verify_start(peer, RECORDED, REQUIRING(.chain_hash = {out, 31})), BAD_ARGUMENT,
            "31 bytes");
    REFUSED(instep_verify_start_file(peer, TEXT("\xff"), USUAL), BAD_TEXT, "`path`");

    verifier->is_manual = true;
    OK(instep_verify_start(peer, RECORDED, USUAL));
    AWAIT(verifier, LOAD);
    OK(instep_match_loaded(peer, verifier->load));
    REFUSED(instep_verify_entry(peer, &seat, 1, 0, 1, 0), WRONG_PHASE, "no entry");
    OK(instep_entry_next(peer, SIZED(InstepEntry), OUT));
    REFUSED(instep_entry_applied(peer), WRONG_PHASE, "has not been judged");
    REFUSED(instep_verify_entry(peer, &seat, 1, 0, 2, 0), BAD_ARGUMENT, "`is_legal`");
    REFUSED(instep_verify_entry(peer, &seat, UINT32_MAX, 0, 1, 0), LIMIT_EXCEEDED, "seats");
    GIVES(instep_verify_result(peer, &found, OUT), EMPTY);
    EQUAL(found.verdict, INSTEP_VERDICT_INCOMPLETE);

    verifier->load = 0;
    GIVES(instep_verify_entry(peer, &seat, 1, 9, 1, 0), EMPTY);
    await_verdict(__FILE__, __LINE__, verifier, INSTEP_VERDICT_DIVERGED, "the game turn 9");
}

// Gives the report, or 0 if the test passed, and leaves the steps in `number`.
static InstepReport await_sync_test(Player *tester) {
    InstepReport report;
    GIVES(instep_sync_test_result(tester->peer, &number, &report), EMPTY);
    EQUAL(AWAIT(tester, MATCH_ENDED).match_end, INSTEP_MATCH_END_REPLAY_ENDED);
    OK(instep_sync_test_result(tester->peer, &number, &report));
    return report;
}

// Also leaves the table of the first record that differs in `OUT`.
static InstepReportInfo report_info(InstepReport report) {
    InstepReportInfo info = {.struct_size = sizeof info};
    OK(instep_report_info(report, &info));
    OK(instep_report_difference(report, 0, SIZED(InstepDifference), OUT));
    OK(instep_report_destroy(report));
    return info;
}

static void a_sync_test_passes_a_game_that_writes_all_of_its_state(void) {
    InstepReplay replay = record_match();
    Player *tester = add_viewer();
    REFUSED(instep_sync_test_start(host->peer, replay, 0), WRONG_PHASE, "lobby");
    REFUSED(instep_sync_test_result(tester->peer, &number, &number), WRONG_PHASE, "not sync-test");
    OK(instep_sync_test_start(tester->peer, replay, 0));
    EQUAL(AWAIT(tester, LOAD).load_cause, INSTEP_LOAD_CAUSE_SYNC_TEST);
    CHECK(await_sync_test(tester) == 0 && number == RECORDED_END);
    OK(instep_sync_test_start(tester->peer, replay, 2));
    CHECK(await_sync_test(tester) == 0 && number == 2);
}

static void a_sync_test_names_the_record_that_unwritten_state_spoils(void) {
    InstepReplay replay = record_match();
    Player *tester = add_viewer();
    tester->keeps_a_cache = true;
    OK(instep_sync_test_start(tester->peer, replay, 0));
    InstepReportInfo info = report_info(await_sync_test(tester));
    CHECK(info.cause == INSTEP_DESYNC_CAUSE_SYNC_TEST && info.version == 2 && number == 1);
    OUT_IS("game");
}

static void a_sync_test_shows_whether_a_save_survives_a_reload(void) {
    InstepSave save;
    start_match_on(INSTEP_PLATFORM_MEMORY);
    OK(instep_match_save(host->peer, &save));
    Player *tester = add_viewer();
    OK(instep_sync_test_start_save(tester->peer, save));
    EQUAL(await_sync_test(tester), 0);
    OK(instep_sync_test_start_bytes(tester->peer, TEXT("game"), TEXT("8 bytes.")));
    EQUAL(await_sync_test(tester), 0);

    // The game writes all eight.
    OK(instep_sync_test_start_bytes(tester->peer, TEXT("game"), TEXT("short")));
    EQUAL(report_info(await_sync_test(tester)).cause, INSTEP_DESYNC_CAUSE_RELOAD);
    OUT_IS("game");
    REFUSED(instep_sync_test_start_bytes(tester->peer, NULL, 0, NULL, 0), BAD_ARGUMENT, "is empty");
}

void verifying_tests(void) {
    RUN(an_honest_replay_is_verified_with_its_final_state);
    RUN(a_verifier_can_require_the_seed_the_opening_and_the_chain);
    RUN(whatever_is_wrong_with_a_replay_is_a_verdict);
    RUN(a_verifier_must_judge_each_entry_and_is_told_of_a_wrong_time_or_value);
    RUN(a_sync_test_passes_a_game_that_writes_all_of_its_state);
    RUN(a_sync_test_names_the_record_that_unwritten_state_spoils);
    RUN(a_sync_test_shows_whether_a_save_survives_a_reload);
}
