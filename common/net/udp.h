// The receive buffer of a UDP socket. The default one loses datagrams once many clients share it.

#pragma once

#include <linux/sock_diag.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

enum {
    UDP_BUFFER_BYTES = 4 << 20
};

// Asks for UDP_BUFFER_BYTES. False if the system gave less.
static inline bool udp_widen_buffer(int socket)
{
    int bytes = UDP_BUFFER_BYTES;
    socklen_t size = sizeof bytes;
    // Linux caps the request in silence, and reports twice what it granted.
    return setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &bytes, size) == 0 &&
           getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &bytes, &size) == 0 &&
           bytes / 2 >= UDP_BUFFER_BYTES;
}

// The datagrams that the system has thrown away because the buffer was full.
static inline uint32_t udp_overflows(int socket)
{
    uint32_t figures[SK_MEMINFO_VARS] = {0};
    socklen_t size = sizeof figures;
    getsockopt(socket, SOL_SOCKET, SO_MEMINFO, figures, &size);
    return figures[SK_MEMINFO_DROPS];
}
