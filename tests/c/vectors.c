// C gets the results in tests/vectors/vectors.txt, whose first lines say how to read it.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "rig.h"

#define LINE_BYTES 2048
#define MAX_NUMBERS 64

typedef union {
    int64_t bits;
    double real;
} Bits;

// An operation that is not known has none.
typedef struct {
    size_t count;
    int64_t values[MAX_NUMBERS];
} Numbers;

static Numbers one(int64_t value) {
    return (Numbers){1, {value}};
}

static Numbers two(InstepVec2 vector) {
    return (Numbers){2, {vector.x, vector.y}};
}

static Numbers three(InstepVec3 vector) {
    return (Numbers){3, {vector.x, vector.y, vector.z}};
}

static Numbers bits(double value) {
    return one((Bits){.real = value}.bits);
}

static InstepStatus next_bits(uint64_t source, int64_t min, int64_t max, int64_t *value) {
    (void)min, (void)max;
    return instep_random_next(source, (uint64_t *)value);
}

static Numbers draws(InstepStatus (*draw)(uint64_t, int64_t, int64_t, int64_t *),
                     const int64_t *n) {
    Numbers results = {.count = (size_t)n[1]};
    CHECK(results.count <= MAX_NUMBERS);
    InstepStream stream;
    OK(instep_stream_create((uint64_t)n[0], &stream));
    for (size_t i = 0; i < results.count; i++) OK(draw(stream, n[2], n[3], &results.values[i]));
    OK(instep_stream_destroy(stream));
    return results;
}

static Numbers clock_updates(const int64_t *n) {
    InstepFrameClock clock = {
        .struct_size = sizeof clock, .rate = (uint32_t)n[0], .max_steps = (uint32_t)n[1]};
    Numbers results = {0};
    CHECK(n[2] <= MAX_NUMBERS / 4);
    for (const int64_t *update = n + 3; update < n + 3 + 3 * n[2]; update += 3) {
        clock.speed_percent = (uint32_t)update[0];
        clock.is_paused = update[0] == 0;
        OK(instep_clock_advance(&clock, (uint64_t)update[1]));
        for (int64_t step = 0; step < update[2]; step++) CHECK(instep_clock_step(&clock) >= 0);
        results.values[results.count++] = (int64_t)clock.frame;
        results.values[results.count++] = clock.due;
        results.values[results.count++] = (int64_t)clock.dropped;
        OK(instep_clock_fraction(&clock, &results.values[results.count++]));
    }
    return results;
}

static Numbers memory(const void *value, size_t size) {
    Numbers words = {.count = size / sizeof(int64_t)};
    memcpy(words.values, value, size);
    return words;
}

#define IS(name) (strcmp(operation, name) == 0)
#define V2(at) ((InstepVec2){n[at], n[at + 1]})
#define V3(at) ((InstepVec3){n[at], n[at + 1], n[at + 2]})
#define TIMER ((InstepFrameTimer){n[0], n[1], n[2]})
#define MOVE(type, from, to) ((type){n[0], n[1], 0, from, to})
#define MEMORY(value) memory(&value, sizeof value)

// An operation has the name of its function, after the prefix.
#define CALL(results, function, ...) \
    if (IS(strchr(#function, '_') + 1)) return results(function(__VA_ARGS__))

// The operations from integers to integers.
static Numbers compute(const char *operation, const int64_t *n) {
    CALL(one, instep_fixed_from_int, (int32_t)n[0]);
    CALL(one, instep_fixed_to_int, n[0]);
    CALL(one, instep_fixed_from_ratio, n[0], n[1]);
    CALL(one, instep_fixed_from_double, (Bits){.bits = n[0]}.real);
    CALL(bits, instep_fixed_to_double, n[0]);
    CALL(one, instep_fixed_add, n[0], n[1]);
    CALL(one, instep_fixed_sub, n[0], n[1]);
    CALL(one, instep_fixed_mul, n[0], n[1]);
    CALL(one, instep_fixed_div, n[0], n[1]);
    CALL(one, instep_fixed_rem, n[0], n[1]);
    CALL(one, instep_fixed_mul_div, n[0], n[1], n[2]);
    CALL(one, instep_fixed_neg, n[0]);
    CALL(one, instep_fixed_abs, n[0]);
    CALL(one, instep_fixed_min, n[0], n[1]);
    CALL(one, instep_fixed_max, n[0], n[1]);
    CALL(one, instep_fixed_clamp, n[0], n[1], n[2]);
    CALL(one, instep_fixed_floor, n[0]);
    CALL(one, instep_fixed_ceil, n[0]);
    CALL(one, instep_fixed_round, n[0]);
    CALL(one, instep_fixed_trunc, n[0]);
    CALL(one, instep_fixed_lerp, n[0], n[1], n[2]);
    CALL(one, instep_fixed_sqrt, n[0]);
    CALL(one, instep_fixed_sin, n[0]);
    CALL(one, instep_fixed_cos, n[0]);
    CALL(one, instep_fixed_tan, n[0]);
    CALL(one, instep_fixed_asin, n[0]);
    CALL(one, instep_fixed_acos, n[0]);
    CALL(one, instep_fixed_atan2, n[0], n[1]);

    CALL(two, instep_vec2_add, V2(0), V2(2));
    CALL(two, instep_vec2_sub, V2(0), V2(2));
    CALL(two, instep_vec2_mul, V2(0), n[2]);
    CALL(two, instep_vec2_div, V2(0), n[2]);
    CALL(one, instep_vec2_dot, V2(0), V2(2));
    CALL(one, instep_vec2_cross, V2(0), V2(2));
    CALL(one, instep_vec2_length, V2(0));
    CALL(one, instep_vec2_distance, V2(0), V2(2));
    CALL(two, instep_vec2_normalize, V2(0));
    CALL(two, instep_vec2_with_length, V2(0), n[2]);
    CALL(two, instep_vec2_lerp, V2(0), V2(2), n[4]);
    CALL(two, instep_vec2_move_towards, V2(0), V2(2), n[4]);
    CALL(two, instep_vec2_rotate, V2(0), n[2]);
    CALL(one, instep_vec2_angle, V2(0));
    CALL(one, instep_vec2_angle_to, V2(0), V2(2));

    CALL(three, instep_vec3_add, V3(0), V3(3));
    CALL(three, instep_vec3_sub, V3(0), V3(3));
    CALL(three, instep_vec3_mul, V3(0), n[3]);
    CALL(three, instep_vec3_div, V3(0), n[3]);
    CALL(one, instep_vec3_dot, V3(0), V3(3));
    CALL(three, instep_vec3_cross, V3(0), V3(3));
    CALL(one, instep_vec3_length, V3(0));
    CALL(one, instep_vec3_distance, V3(0), V3(3));
    CALL(three, instep_vec3_normalize, V3(0));
    CALL(three, instep_vec3_with_length, V3(0), n[3]);
    CALL(three, instep_vec3_lerp, V3(0), V3(3), n[6]);
    CALL(three, instep_vec3_move_towards, V3(0), V3(3), n[6]);
    CALL(three, instep_vec3_rotate, V3(0), V3(3), n[6]);
    CALL(one, instep_vec3_angle_to, V3(0), V3(3));

    CALL(one, instep_timer_fires, TIMER, n[3]);
    CALL(one, instep_timer_count, TIMER, n[3]);
    CALL(one, instep_timer_frames_left, TIMER, n[3]);
    CALL(one, instep_move_position, MOVE(InstepFrameMove, n[2], n[3]), n[4], n[5]);
    CALL(two, instep_move2_position, MOVE(InstepFrameMove2, V2(2), V2(4)), n[6], n[7]);
    CALL(three, instep_move3_position, MOVE(InstepFrameMove3, V3(2), V3(5)), n[8], n[9]);
    if (IS("timer_memory")) return MEMORY(TIMER);
    if (IS("move3_memory")) return MEMORY(MOVE(InstepFrameMove3, V3(2), V3(5)));
    if (IS("clock")) return clock_updates(n);

    if (IS("random_next")) return draws(next_bits, n);
    if (IS("random_range")) return draws(instep_random_range, n);
    if (IS("random_fixed")) return draws(instep_random_fixed, n);
    return (Numbers){0};
}

static Numbers sweep(const char *operation) {
    InstepStream stream;
    OK(instep_stream_create(0, &stream));
    uint64_t sum = 0, value, shift;
    Numbers results;
    for (int call = 0; call < 1000; call++) {
        int64_t arguments[8];
        for (size_t i = 0; i < COUNT(arguments); i++) {
            CHECK(instep_random_next(stream, &value) == INSTEP_STATUS_OK);
            CHECK(instep_random_next(stream, &shift) == INSTEP_STATUS_OK);
            arguments[i] = (int64_t)value >> shift % 64;
        }
        results = compute(operation, arguments);
        for (size_t i = 0; i < results.count; i++) sum = sum * 1000003 + results.values[i];
    }
    OK(instep_stream_destroy(stream));
    return results.count > 0 ? one((int64_t)sum) : results;
}

static const uint8_t *pattern(int64_t size) {
    CHECK(size <= OUT_BYTES);
    for (int64_t i = 0; i < size; i++) out[i] = (char)(i % 251);
    return (const uint8_t *)out;
}

static InstepMatchInfo match_of(int64_t records) {
    gather_on(INSTEP_PLATFORM_OFFLINE);
    OK(instep_match_begin(host->peer, 0, &(InstepSeat){0}, 1));
    for (int64_t id = 0; id < records; id++) {
        OK(instep_store_write(host->peer, TEXT("tiles"), id, pattern(id), (uint32_t)id));
    }
    OK(instep_entry_commit(host->peer, &(uint32_t){0}, 1, 0, INSTEP_CHECKPOINT_CHOICE_YES));
    InstepMatchInfo info = match_info(host);
    clear_rig();
    return info;
}

static void print_hash(char *text, const uint8_t *hash) {
    for (int i = 0; i < 32; i++) text += sprintf(text, "%02x", hash[i]);
}

static void print_numbers(char *text, Numbers numbers) {
    for (size_t i = 0; i < numbers.count; i++) {
        text += sprintf(text, "%s%" PRId64, i > 0 ? " " : "", numbers.values[i]);
    }
}

// `text` is zeroed, and stays so for an operation that is not known.
static void answer(const char *operation, char *rest, char *text) {
    int64_t n[MAX_NUMBERS] = {0};
    char *next = rest;
    for (size_t i = 0; i < COUNT(n); i++) n[i] = strtoll(next, &next, 10);

    if (IS("fixed_parse")) {
        InstepFixed value;
        if (instep_fixed_parse(rest + 1, (uint32_t)strlen(rest) - 2, &value) == INSTEP_STATUS_OK) {
            print_numbers(text, one(value));
        } else {
            OK(instep_last_error(text, LINE_BYTES - 1, &len));
        }
    } else if (IS("fixed_format")) {
        OK(instep_fixed_format(n[0], text, INSTEP_FIXED_TEXT_BYTES, &len));
    } else if (IS("hash")) {
        uint8_t hash[32];
        OK(instep_hash(pattern(n[0]), (uint32_t)n[0], hash));
        print_hash(text, hash);
    } else if (IS("state_hash")) {
        InstepMatchInfo info = match_of(n[0]);
        print_hash(text, info.state_hash);
    } else {
        print_numbers(text, IS("sweep") ? sweep(rest) : compute(operation, n));
    }
}

// Gives the first fault, or an empty string. It cuts `file` into pieces.
static const char *first_fault(char *file) {
    static char fault[2 * LINE_BYTES];
    const char *verdict = "there are no vectors";
    for (char *line = strtok(file, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        if (*line == '#') continue;
        char *rest = strchr(line, ' '), *wanted = strstr(line, " = "), given[LINE_BYTES] = "";
        CHECK(wanted && rest < wanted);
        *rest++ = *wanted = '\0';
        answer(line, rest, given);
        if (!*given || strcmp(given, wanted + 3) != 0) {
            snprintf(fault, sizeof fault, "%s %s = %s", line, rest, *given ? given : "not known");
            return fault;
        }
        verdict = "";
    }
    return verdict;
}

static void every_vector_holds(void) {
    static char file[1 << 18];
    FILE *stream = fopen("tests/vectors/vectors.txt", "rb");
    CHECK(stream != NULL);
    size_t size = fread(file, 1, sizeof file, stream);
    fclose(stream);
    CHECK(size < sizeof file);
    const char *fault = first_fault(file);
    check(__FILE__, __LINE__, fault, !*fault);
}

#define FAULT_IS(file, fault) CHECK(strcmp(first_fault((char[]){file}), fault) == 0)

static void the_vector_reader_takes_either_line_end_and_passes_nothing_by_default(void) {
    FAULT_IS("# A sum.\r\n\r\nfixed_add 1 2 = 3\r\n", "");
    FAULT_IS("fixed_add 1 2 = 4", "fixed_add 1 2 = 3");
    FAULT_IS("cube 2 = 8", "cube 2 = not known");
    FAULT_IS("# Nothing.\n", "there are no vectors");
}

void vector_tests(void) {
    RUN(every_vector_holds);
    RUN(the_vector_reader_takes_either_line_end_and_passes_nothing_by_default);
}
