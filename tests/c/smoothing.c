// The smoother. Rust's tests hold its arithmetic.

#include <math.h>

#include "check.h"

#define AT(x) (&(InstepPose){.position = {x}})

static InstepSmoother new_smoother(void) {
    InstepSmoother smoother = {.struct_size = sizeof smoother};
    OK(instep_smoother_init(&smoother));
    return smoother;
}

static bool is_near(float value, float wanted) {
    return value > wanted - 0.001f && value < wanted + 0.001f;
}

static void a_unit_moves_on_closes_its_error_and_stands_when_updates_stop(void) {
    InstepSmoother smoother = new_smoother();
    CHECK(is_near(smoother.threshold, 0.1f) && smoother.gain == 20 && !smoother.has_pose);
    OK(instep_smoother_correct(&smoother, &(InstepPose){.position = {1}, .velocity = {0, 8}}));
    OK(instep_smoother_advance(&smoother, 0.125f));
    CHECK(smoother.pose.position[0] == 1 && smoother.pose.position[1] == 1);
    CHECK(smoother.pose.velocity[1] == 8 && smoother.pose.rotation[3] == 1);
    OK(instep_smoother_advance(&smoother, 60));
    CHECK(smoother.pose.position[1] == 2 && smoother.pose.velocity[1] == 0);

    OK(instep_smoother_correct(&smoother, &(InstepPose){.position = {2, 2}}));
    OK(instep_smoother_advance(&smoother, 0.05f));
    CHECK(is_near(smoother.pose.position[0], 1.632f));
}

static void a_smoother_snaps_past_its_teleport_distance_or_when_told(void) {
    InstepSmoother smoother = new_smoother();
    smoother.teleport_distance = 1;
    OK(instep_smoother_correct(&smoother, AT(0)));
    OK(instep_smoother_correct(&smoother, AT(2)));
    OK(instep_smoother_correct(&smoother, AT(3)));
    CHECK(smoother.pose.position[0] == 2);
    smoother.has_pose = 0;
    OK(instep_smoother_correct(&smoother, &smoother.target));
    CHECK(smoother.pose.position[0] == 3 && smoother.has_pose == 1);
}

static void every_call_refuses(InstepSmoother smoother, const char *words) {
    InstepSmoother before = smoother;
    FAILS(instep_smoother_correct(&smoother, AT(1)), BAD_ARGUMENT, words);
    FAILS(instep_smoother_advance(&smoother, 1), BAD_ARGUMENT, words);
    CHECK(memcmp(&smoother, &before, sizeof smoother) == 0);
}

#define BAD_SMOOTHER(field, value, words) \
    (smoother = new_smoother(), smoother.field = value, every_call_refuses(smoother, words))

static void a_senseless_smoother_pose_or_time_is_refused(void) {
    InstepSmoother smoother;
    BAD_SMOOTHER(struct_size, 0, "`smoother->struct_size` is 0");
    BAD_SMOOTHER(threshold, -1, "`threshold` is negative");
    BAD_SMOOTHER(gain, NAN, "`gain` is NaN or infinite");
    BAD_SMOOTHER(max_extrapolation, INFINITY, "`max_extrapolation` is NaN or infinite");
    BAD_SMOOTHER(teleport_distance, -1, "`teleport_distance` is negative");
    BAD_SMOOTHER(has_pose, 2, "`has_pose` is 2");
    BAD_SMOOTHER(pose.velocity[2], NAN, "the `velocity` of the smoother's `pose` is NaN");

    smoother = new_smoother();
    FAILS(instep_smoother_correct(&smoother, AT(NAN)), BAD_ARGUMENT, "of the correction is NaN");
    FAILS(instep_smoother_advance(&smoother, -1), BAD_ARGUMENT, "`seconds` is negative");
    FAILS(instep_smoother_init(&(InstepSmoother){0}), BAD_ARGUMENT, "struct_size` is 0");
    FAILS(instep_smoother_init(NULL), NULL_POINTER, "`smoother` is null");
    FAILS(instep_smoother_correct(NULL, AT(1)), NULL_POINTER, "`smoother` is null");
    FAILS(instep_smoother_correct(&smoother, NULL), NULL_POINTER, "`pose` is null");
    FAILS(instep_smoother_advance(NULL, 1), NULL_POINTER, "`smoother` is null");
    EQUAL(smoother.has_pose, 0);
}

void smoothing_tests(void) {
    RUN(a_unit_moves_on_closes_its_error_and_stands_when_updates_stop);
    RUN(a_smoother_snaps_past_its_teleport_distance_or_when_told);
    RUN(a_senseless_smoother_pose_or_time_is_refused);
}
