// The receive buffer of a UDP socket. The default one loses datagrams once many clients share it.

#pragma once

#include <linux/sock_diag.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

#include "net/hub.h"

// Asks for UDP_BUFFER_BYTES. False if the system gave less.
static inline bool udp_widen_buffer(int socket)
{
    return platform_widen_buffer(socket, UDP_BUFFER_BYTES);
}

// The datagrams that the system has thrown away because the buffer was full.
static inline uint32_t udp_overflows(int socket)
{
    uint32_t figures[SK_MEMINFO_VARS] = {0};
    socklen_t size = sizeof figures;
    getsockopt(socket, SOL_SOCKET, SO_MEMINFO, figures, &size);
    return figures[SK_MEMINFO_DROPS];
}
