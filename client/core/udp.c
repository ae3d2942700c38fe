// The receive buffer of a UDP socket.

#include "core/udp.h"

#include <linux/sock_diag.h>
#include <sys/socket.h>

bool udp_widen_buffer(int socket)
{
    int bytes = UDP_BUFFER_BYTES;
    socklen_t size = sizeof bytes;
    // Linux caps the request in silence, and reports twice what it granted.
    return setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &bytes, size) == 0 &&
           getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &bytes, &size) == 0 &&
           bytes / 2 >= UDP_BUFFER_BYTES;
}

uint32_t udp_overflows(int socket)
{
    uint32_t figures[SK_MEMINFO_VARS] = {0};
    socklen_t size = sizeof figures;
    getsockopt(socket, SOL_SOCKET, SO_MEMINFO, figures, &size);
    return figures[SK_MEMINFO_DROPS];
}
