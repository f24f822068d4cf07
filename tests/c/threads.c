// Calls from several threads at once. A worker only records; the main thread asserts.

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#include "os.h"
#include "rig.h"

#define WORKERS 4
#define DRAWS 200

typedef struct {
    pthread_t thread;
    uint64_t handle;
    uint64_t result;
    InstepStatus status;
} Worker;

static Worker workers[WORKERS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int busy_workers;

static int add_busy_workers(int count) {
    pthread_mutex_lock(&lock);
    int total = busy_workers += count;
    pthread_mutex_unlock(&lock);
    return total;
}

static void start_workers(void *(*work)(void *), uint64_t handle) {
    busy_workers = 0;
    for (Worker *worker = workers; worker < workers + WORKERS; worker++) {
        *worker = (Worker){.handle = handle};
        EQUAL(pthread_create(&worker->thread, NULL, work, worker), 0);
    }
}

// Gives the sum of their results.
static uint64_t join_workers(InstepStatus last_status) {
    uint64_t sum = 0;
    for (int i = 0; i < WORKERS; i++) EQUAL(pthread_join(workers[i].thread, NULL), 0);
    for (int i = 0; i < WORKERS; i++) {
        EQUAL(workers[i].status, last_status);
        sum += workers[i].result;
    }
    return sum;
}

static void *draw(void *argument) {
    Worker *worker = argument;
    for (int i = 0; i < DRAWS && worker->status == INSTEP_STATUS_OK; i++) {
        uint64_t value = 0;
        worker->status = instep_random_next(worker->handle, &value);
        worker->result += value;
        sched_yield();
    }
    return NULL;
}

static void threads_that_share_a_stream_get_each_draw_once(void) {
    InstepStream shared, alone;
    OK(instep_stream_create(7, &shared));
    OK(instep_stream_create(7, &alone));
    start_workers(draw, shared);
    uint64_t sum = join_workers(INSTEP_STATUS_OK);
    for (int i = 0; i < WORKERS * DRAWS; i++) {
        OK(instep_random_next(alone, &number));
        sum -= number;
    }
    EQUAL(sum, 0);
}

static void *read_error_then_fail(void *argument) {
    Worker *worker = argument;
    uint32_t size;
    instep_last_error(NULL, 0, &size);
    worker->result = size;
    worker->status = instep_peer_update(worker->handle);
    return NULL;
}

static void each_thread_has_its_own_last_error(void) {
    GIVES(instep_stream_create(0, NULL), NULL_POINTER);
    start_workers(read_error_then_fail, 0);
    EQUAL(join_workers(INSTEP_STATUS_BAD_HANDLE), 0);
    OK(instep_last_error(OUT));
    OUT_IS("`stream` is null");
}

static void *call_until_refused(void *argument) {
    Worker *worker = argument;
    for (bool is_first = true; worker->status == INSTEP_STATUS_OK; is_first = false) {
        InstepPeer peer = worker->handle;
        InstepStatus status = instep_peer_update(peer);
        if (status == INSTEP_STATUS_OK) status = instep_peer_info(peer, SIZED(InstepPeerInfo));
        if (status == INSTEP_STATUS_OK) status = instep_match_info(peer, SIZED(InstepMatchInfo));
        worker->status = status;
        if (is_first) add_busy_workers(1);
        sched_yield();
    }
    return NULL;
}

static void keep_calling(InstepPeer peer) {
    start_workers(call_until_refused, peer);
    UNTIL(add_busy_workers(0) == WORKERS);
}

static void a_peer_plays_and_is_destroyed_while_other_threads_call_it(void) {
    start_match_on(INSTEP_PLATFORM_DIRECT);
    keep_calling(guest->peer);
    check_match_goes_on();
    OK(instep_peer_destroy(guest->peer));
    join_workers(INSTEP_STATUS_BAD_HANDLE);
    guest->peer = 0;
    EQUAL(AWAIT(host, MEMBER_LEFT).reason, INSTEP_REASON_LEFT);
}

static void everything_shuts_down_while_other_threads_call(void) {
    start_match_on(INSTEP_PLATFORM_DIRECT);
    keep_calling(host->peer);
    OK(instep_shutdown_all());
    join_workers(INSTEP_STATUS_BAD_HANDLE);
}

static void *update_until_refused(void *argument) {
    Worker *worker = argument;
    add_busy_workers(1);
    while ((worker->status = instep_peer_update(worker->handle)) == INSTEP_STATUS_OK) sched_yield();
    return NULL;
}

static void a_port_is_free_once_its_peer_has_ended_while_other_threads_called(void) {
    uint16_t port = 22000;
    intptr_t socket;
    while ((socket = bind_port(port)) < 0) CHECK(++port < 23000);
    char address[32];
    sprintf(address, "127.0.0.1:%d", port);
    InstepConfig config = config_for(INSTEP_PLATFORM_DIRECT, "Player");
    config.listen_address = (InstepText){TEXT(address)};

    for (int round = 0; round < 40; round++) {
        close_port(socket);
        start_workers(update_until_refused, add_player(config)->peer);
        UNTIL(add_busy_workers(0) == WORKERS);
        OK(round % 2 ? instep_shutdown_all() : instep_peer_destroy(host->peer));
        socket = bind_port(port);
        join_workers(INSTEP_STATUS_BAD_HANDLE);
        CHECK(socket >= 0);
        clear_rig();
    }
    close_port(socket);
}

static void *destroy(void *argument) {
    Worker *worker = argument;
    add_busy_workers(1);
    while (add_busy_workers(0) < WORKERS) sched_yield();
    worker->result = instep_peer_destroy(worker->handle) == INSTEP_STATUS_OK;
    worker->status = instep_peer_update(worker->handle);
    return NULL;
}

static void of_threads_that_destroy_one_peer_exactly_one_succeeds(void) {
    InstepConfig config = config_for(INSTEP_PLATFORM_DIRECT, "Player");
    for (int round = 0; round < 5; round++) {
        start_workers(destroy, add_player(config)->peer);
        EQUAL(join_workers(INSTEP_STATUS_BAD_HANDLE), 1);
    }
}

void thread_tests(void) {
    RUN(threads_that_share_a_stream_get_each_draw_once);
    RUN(each_thread_has_its_own_last_error);
    RUN(a_peer_plays_and_is_destroyed_while_other_threads_call_it);
    RUN(everything_shuts_down_while_other_threads_call);
    RUN(a_port_is_free_once_its_peer_has_ended_while_other_threads_called);
    RUN(of_threads_that_destroy_one_peer_exactly_one_succeeds);
}
