// A listening TCP socket that hands over each connection.

#pragma once

#include <uv.h>

#include "base/error.h"
#include "gateway/address.h"

typedef struct Acceptor {
    void *context;
    void (*accepted)(void *context, int socket, Address address); // takes the socket

    uint16_t port;
    int socket;
    uv_poll_t poll;
    uv_timer_t pause;
} Acceptor;

// Set the first two members beforehand. `port_flag` is named if the port is taken.
bool acceptor_open(Acceptor *acceptor, uv_loop_t *loop, Address bind_to, uint16_t port,
                   const char *port_flag, Error *error);
// It may be freed once the loop has run again.
void acceptor_close(Acceptor *acceptor);
