// Hashes and random numbers, against values that Instep did not compute.

#include <stdio.h>

#include "rig.h"

static bool is_hex(const uint8_t *bytes, const char *digits) {
    char text[65] = "";
    for (size_t i = 0; i < strlen(digits) / 2; i++) sprintf(text + 2 * i, "%02x", bytes[i]);
    return strcmp(text, digits) == 0;
}

static InstepStream stream_from(uint64_t seed) {
    InstepStream stream;
    OK(instep_stream_create(seed, &stream));
    return stream;
}

static void the_library_has_the_version_of_its_header(void) {
    EQUAL(instep_abi_version(), INSTEP_ABI_VERSION);
}

// BLAKE3's own test vectors, whose inputs count from 0 to 250 again and again.
static void the_hash_is_plain_blake3(void) {
    uint8_t input[1025], hash[32];
    for (size_t i = 0; i < sizeof input; i++) input[i] = i % 251;
    OK(instep_hash(NULL, 0, hash));
    CHECK(is_hex(hash, "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"));
    OK(instep_hash(input, 1, hash));
    CHECK(is_hex(hash, "2d3adedff11b61f14c886e35afa036736dcd87a74d27b5c1510225d0f592e213"));
    OK(instep_hash(input, 1025, hash));
    CHECK(is_hex(hash, "d00278ae47eb27b34faecf67b4fe263f82d5412916c1ffd97c8cb7fb814b8444"));
}

// RFC 8439, appendix A.1, test vector 1.
static void seed_zero_gives_the_published_chacha20_keystream(void) {
    uint8_t bytes[32];
    OK(instep_random_fill(stream_from(0), bytes, sizeof bytes));
    CHECK(is_hex(bytes, "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7"));
}

// From `openssl enc -chacha20`, with a key of 2a and then zeros. A die is 1 + (draw * 6 >> 64).
static void a_stream_gives_the_draws_and_dice_of_its_seed(void) {
    const uint64_t draws[] = {0x6ae30a5126e5761f, 0xb4eb7f595c8b5c62, 0xb389b53dce2c0416};
    const int64_t dice[] = {3, 5, 5};
    InstepStream first = stream_from(42), second = stream_from(42);
    for (size_t i = 0; i < COUNT(draws); i++) {
        int64_t die;
        OK(instep_random_next(first, &number));
        EQUAL(number, draws[i]);
        OK(instep_random_range(second, 1, 7, &die));
        EQUAL(die, dice[i]);
    }
}

static void a_refused_draw_uses_up_nothing_and_part_of_one_uses_it_all(void) {
    InstepStream stream = stream_from(42);
    uint8_t bytes[4] = {0};
    FAILS(instep_random_next(stream, NULL), NULL_POINTER, "`value`");
    FAILS(instep_random_range(stream, 5, 5, &(int64_t){0}), BAD_ARGUMENT, "from 5 up to 5");
    OK(instep_random_fill(stream, bytes, 3));
    CHECK(is_hex(bytes, "1f76e500"));
    OK(instep_random_next(stream, &number));
    EQUAL(number, 0xb4eb7f595c8b5c62);
}

// From OpenSSL too: the key's ninth byte is 1, and the nonce is the version.
static void a_draw_in_an_action_depends_only_on_the_seed_and_the_count_of_actions(void) {
    start_match_on(INSTEP_PLATFORM_OFFLINE);
    OK(instep_match_assign_seat(host->peer, 1, INSTEP_AI));
    EQUAL(match_info(host).applied, 1);
    OK(instep_random_next(host->peer, &number));
    OK(instep_action_begin(host->peer, 0, TEXT("roll")));
    OK(instep_random_next(host->peer, &number));
    EQUAL(number, 0x5eb63faa9740925f);
}

void number_tests(void) {
    RUN(the_library_has_the_version_of_its_header);
    RUN(the_hash_is_plain_blake3);
    RUN(seed_zero_gives_the_published_chacha20_keystream);
    RUN(a_stream_gives_the_draws_and_dice_of_its_seed);
    RUN(a_refused_draw_uses_up_nothing_and_part_of_one_uses_it_all);
    RUN(a_draw_in_an_action_depends_only_on_the_seed_and_the_count_of_actions);
}
