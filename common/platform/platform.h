// All that a client asks of the operating system, beyond what ENet and libsodium ask for
// themselves. posix.c and windows.c each supply the whole of it. Paths are UTF-8.

#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

// For struct sockaddr_in and htons().
#ifdef _WIN32
#include <winsock2.h>
#undef FILE_UNKNOWN // model/art.h has one too
#else
#include <netinet/in.h>
#endif

// Call it before using the network or libsodium, which would abort for want of random numbers.
bool platform_start(Error *error);

// Since some moment in the past. It never goes back.
double platform_now_seconds(void);
void platform_sleep(int milliseconds);

// One pointer for each thread, null at first. Setting it can fail only for want of memory.
void *platform_thread_value(void);
bool platform_set_thread_value(void *value);

// The host's first IPv4 address. It may block.
bool platform_find_host(const char *host, struct in_addr *found, Error *error);
// Whether a datagram is there, or comes in that time.
bool platform_wait_readable(int socket, int milliseconds);
// Asks for a receive buffer of that size. False if the system gave less.
bool platform_widen_buffer(int socket, int bytes);

// The error of these two is only the system's reason.
//
// Makes the file and its folders for this user alone, unless it is there. It is never seen half
// written, and never replaced.
bool platform_make_private_file(const char *path, const char *text, Error *error);
// As much of the file's start as fits, with a zero after it.
bool platform_read_file(const char *path, char *text, size_t capacity, Error *error);
