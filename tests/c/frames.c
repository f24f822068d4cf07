// The clock, timers and moves. The vectors hold their arithmetic to that of Rust and C#.

#include "check.h"

#define MS UINT64_C(1000000)
#define ONE INSTEP_FIXED_ONE

static InstepFrameClock new_clock(void) {
    return (InstepFrameClock){.struct_size = sizeof(InstepFrameClock), .rate = 20, .max_steps = 8};
}

static InstepFrameTimer fuse;
static InstepFrameMove2 arrow;
static uint64_t exploded_at;
static InstepVec2 drawn;

static void run_frame(uint64_t frame) {
    if (frame == 1) {
        fuse = (InstepFrameTimer){.start = frame, .frames = 3, .times = 1};
        arrow = (InstepFrameMove2){.start = frame, .frames = 4, .to = {8 * ONE, -4 * ONE}};
    }
    if (instep_timer_fires(fuse, frame)) exploded_at = frame;
}

static void update(InstepFrameClock *clock, uint64_t elapsed_ns) {
    instep_clock_advance(clock, elapsed_ns);
    while (instep_clock_step(clock) == INSTEP_STATUS_OK) run_frame(clock->frame);
    InstepFixed fraction = 0;
    instep_clock_fraction(clock, &fraction);
    drawn = instep_move2_position(arrow, clock->frame, fraction);
}

static void a_game_runs_its_frames_and_draws_between_them(void) {
    InstepFrameClock clock = {.struct_size = sizeof clock, .rate = 20, .max_steps = 8};
    update(&clock, 125 * MS);
    CHECK(clock.frame == 2 && drawn.x == 3 * ONE && drawn.y == -3 * ONE / 2);
    EQUAL(instep_timer_frames_left(fuse, clock.frame), 2);
    update(&clock, 1000 * MS);
    CHECK(clock.frame == 10 && clock.dropped == 12 && drawn.x == 8 * ONE);
    CHECK(exploded_at == 4 && instep_timer_count(fuse, clock.frame) == 1);
    EQUAL(clock.speed_percent, 0);
}

static void a_clocks_settings_can_change_between_calls(void) {
    InstepFrameClock clock = new_clock();
    uint64_t wait = 0;
    OK(instep_clock_advance(&clock, 275 * MS));
    clock.is_paused = 1;
    OK(instep_clock_advance(&clock, 9000 * MS));
    GIVES(instep_clock_step(&clock), EMPTY);
    GIVES(instep_clock_until_step(&clock, &wait), EMPTY);
    clock.is_paused = 0;
    clock.max_steps = 1;
    OK(instep_clock_advance(&clock, 0));
    OK(instep_clock_step(&clock));
    GIVES(instep_clock_step(&clock), EMPTY);
    EQUAL(clock.dropped, 4);
    clock.rate = 100;
    clock.speed_percent = 500;
    OK(instep_clock_until_step(&clock, &wait));
    EQUAL(wait, MS);
}

static void every_call_refuses(InstepFrameClock clock, const char *words) {
    InstepFrameClock before = clock;
    FAILS(instep_clock_advance(&clock, 1000 * MS), BAD_ARGUMENT, words);
    FAILS(instep_clock_step(&clock), BAD_ARGUMENT, words);
    FAILS(instep_clock_fraction(&clock, &(InstepFixed){0}), BAD_ARGUMENT, words);
    FAILS(instep_clock_until_step(&clock, &(uint64_t){0}), BAD_ARGUMENT, words);
    CHECK(memcmp(&clock, &before, sizeof clock) == 0);
}

#define BAD_CLOCK(field, value, words) \
    (clock = new_clock(), clock.due = 1, clock.field = value, every_call_refuses(clock, words))

static void a_senseless_clock_is_refused_and_left_as_it_was(void) {
    InstepFrameClock clock;
    BAD_CLOCK(struct_size, 0, "`clock->struct_size` is 0");
    BAD_CLOCK(rate, 0, "`rate` is 0, and must be from 1 to 1000");
    BAD_CLOCK(rate, INSTEP_CLOCK_MAX_RATE + 1, "`rate` is 1001");
    BAD_CLOCK(max_steps, 0, "`max_steps` is 0");
    BAD_CLOCK(speed_percent, INSTEP_CLOCK_MAX_SPEED_PERCENT + 1, "`speed_percent` is 6401");
    BAD_CLOCK(is_paused, 2, "`is_paused` is 2");
    BAD_CLOCK(progress, 100000000000, "`progress` is 100000000000");

    clock = new_clock();
    FAILS(instep_clock_advance(NULL, 1), NULL_POINTER, "`clock` is null");
    FAILS(instep_clock_step(NULL), NULL_POINTER, "`clock` is null");
    FAILS(instep_clock_fraction(NULL, &(InstepFixed){0}), NULL_POINTER, "`clock` is null");
    FAILS(instep_clock_fraction(&clock, NULL), NULL_POINTER, "`fraction` is null");
    FAILS(instep_clock_until_step(NULL, &(uint64_t){0}), NULL_POINTER, "`clock` is null");
    FAILS(instep_clock_until_step(&clock, NULL), NULL_POINTER, "`nanoseconds` is null");
}

static void a_clock_from_a_later_header_keeps_its_size(void) {
    struct {
        InstepFrameClock clock;
        uint64_t later;
    } grown = {new_clock(), 0};
    grown.clock.struct_size = sizeof grown;
    OK(instep_clock_advance(&grown.clock, 50 * MS));
    CHECK(grown.clock.due == 1 && grown.clock.struct_size == sizeof grown);
    grown.later = 1;
    FAILS(instep_clock_step(&grown.clock), BAD_ARGUMENT, "update the library");
}

static void zeroed_timers_and_moves_do_nothing_and_any_bytes_have_a_meaning(void) {
    EQUAL(instep_timer_fires((InstepFrameTimer){0}, 1), 0);
    EQUAL(instep_timer_frames_left((InstepFrameTimer){0}, 0), 0);
    EQUAL(instep_move_position((InstepFrameMove){0}, 1, ONE / 2), 0);

    InstepFrameTimer timer;
    InstepFrameMove3 flight;
    memset(&timer, 0xff, sizeof timer);
    memset(&flight, 0xff, sizeof flight);
    EQUAL(timer.times, INSTEP_TIMER_FOREVER);
    EQUAL(instep_timer_frames_left(timer, 0), UINT64_MAX);
    EQUAL(instep_move3_position(flight, UINT64_MAX, INT64_MAX).z, -1);
}

void frame_tests(void) {
    RUN(a_game_runs_its_frames_and_draws_between_them);
    RUN(a_clocks_settings_can_change_between_calls);
    RUN(a_senseless_clock_is_refused_and_left_as_it_was);
    RUN(a_clock_from_a_later_header_keeps_its_size);
    RUN(zeroed_timers_and_moves_do_nothing_and_any_bytes_have_a_meaning);
}
