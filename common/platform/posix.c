// The platform on Linux, and on other systems with POSIX.

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "platform/platform.h"

// In a library that is loaded late, glibc would otherwise allocate this at each thread's first use,
// and end the process if it could not.
#ifdef __GLIBC__
__attribute__((tls_model("initial-exec")))
#endif
static _Thread_local void *thread_value;

bool platform_start(Error *error)
{
    char byte;
    return getentropy(&byte, sizeof byte) == 0 ||
           error_set(error, "the system gives no random numbers: %s", strerror(errno));
}

double platform_now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void platform_sleep(int milliseconds)
{
    poll(NULL, 0, milliseconds);
}

void *platform_thread_value(void)
{
    return thread_value;
}

bool platform_set_thread_value(void *value)
{
    thread_value = value;
    return true;
}

bool platform_find_host(const char *host, struct in_addr *found, Error *error)
{
    struct addrinfo wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM}, *list;
    int problem = getaddrinfo(host, NULL, &wanted, &list);
    if (problem != 0) {
        return error_set(error, "cannot find the host \"%s\": %s", host, gai_strerror(problem));
    }
    struct sockaddr_in first;
    memcpy(&first, list->ai_addr, sizeof first);
    freeaddrinfo(list);
    *found = first.sin_addr;
    return true;
}

bool platform_wait_readable(int socket, int milliseconds)
{
    return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, milliseconds) > 0;
}

bool platform_widen_buffer(int socket, int bytes)
{
    int granted = 0;
    socklen_t size = sizeof granted;
    // Linux caps the request in silence, and reports twice what it granted.
    return setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &bytes, size) == 0 &&
           getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &granted, &size) == 0 && granted / 2 >= bytes;
}

static bool fail(Error *error, int problem)
{
    return error_set(error, "%s", strerror(problem));
}

// A failure shows when the file is made.
static void make_folders_above(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

// It is written under another name, and then linked into place.
bool platform_make_private_file(const char *path, const char *text, Error *error)
{
    if (access(path, F_OK) == 0) {
        return true;
    }
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < strlen(text)) {
        return fail(error, EFBIG); // writing would raise SIGXFSZ
    }
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= (int)sizeof draft) {
        return fail(error, ENAMETOOLONG);
    }
    make_folders_above(draft);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) {
        return fail(error, errno);
    }
    // Some file systems have no links.
    bool is_made = dprintf(file, "%s", text) >= 0 && fsync(file) == 0 &&
                   (link(draft, path) == 0 || errno == EEXIST || rename(draft, path) == 0);
    int problem = errno;
    close(file);
    unlink(draft);
    return is_made || fail(error, problem);
}

bool platform_read_file(const char *path, char *text, size_t capacity, Error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t size = file < 0 ? -1 : read(file, text, capacity - 1);
    int problem = errno;
    if (file >= 0) {
        close(file);
    }
    text[size < 0 ? 0 : size] = '\0';
    return size >= 0 || fail(error, problem);
}

#endif
