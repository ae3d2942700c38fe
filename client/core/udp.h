// The receive buffer of a UDP socket. The default one loses datagrams once many clients share it.

#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    UDP_BUFFER_BYTES = 4 << 20
};

// Asks for UDP_BUFFER_BYTES. False if the system gave less.
bool udp_widen_buffer(int socket);
// The datagrams that the system has thrown away because the buffer was full.
uint32_t udp_overflows(int socket);
