#define _POSIX_C_SOURCE 200809L

#include "os.h"

#ifndef _WIN32

#include <arpa/inet.h>
#include <dirent.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "check.h"

static char folder[32], file[64];
static struct rlimit usual_limit;

static size_t count_files(const char *path) {
    DIR *listing = opendir(path);
    CHECK(listing != NULL);
    size_t count = 0;
    for (struct dirent *entry; (entry = readdir(listing));) count += entry->d_name[0] != '.';
    closedir(listing);
    return count;
}

#ifndef SANITIZER_THREADS
#define SANITIZER_THREADS 0
#endif

size_t count_threads(void) {
    return count_files("/proc/self/task") - SANITIZER_THREADS;
}

size_t count_descriptors(void) {
    return count_files("/proc/self/fd");
}

const char *make_folder_for(const char *name) {
    CHECK(mkdtemp(strcpy(folder, "/tmp/instep-XXXXXX")) != NULL);
    snprintf(file, sizeof file, "%s/%s", folder, name);
    return file;
}

void remove_folder(void) {
    CHECK(unlink(file) == 0 && rmdir(folder) == 0);
}

// The system takes the first 100 bytes and refuses the rest, as a full disk would.
const char *obstruct_writing(void) {
    CHECK(getrlimit(RLIMIT_FSIZE, &usual_limit) == 0);
    signal(SIGXFSZ, SIG_IGN);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual_limit.rlim_max}) == 0);
    return "File too large";
}

void allow_writing(void) {
    setrlimit(RLIMIT_FSIZE, &usual_limit);
    signal(SIGXFSZ, SIG_DFL);
}

intptr_t bind_port(uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int bound = socket(AF_INET, SOCK_DGRAM, 0);
    if (bind(bound, (struct sockaddr *)&address, sizeof address) == 0) return bound;
    close(bound);
    return -1;
}

void close_port(intptr_t socket) {
    close((int)socket);
}

void *load_library(const char *path) {
    return dlopen(path, RTLD_NOW);
}

Function find_function(void *library, const char *name) {
    Function function;
    void *address = dlsym(library, name);
    memcpy(&function, &address, sizeof function);
    return function;
}

#endif
