// The game's UDP and TCP ports, served as one. They belong to the thread of their loop.

#pragma once

#include "gateway/web/web_listener.h"

typedef struct PortsOptions {
    const char *bind;
    uint32_t port; // 0 for free ones
    WebOptions web;
} PortsOptions;

// Set the options, which are borrowed.
typedef struct Ports {
    const PortsOptions *options;
    Address bound;
    uint16_t port, web_port;
    Listener *listeners[2];
    uint32_t count;
} Ports;

// Close them even if this fails. Closing twice is fine, but not from inside the loop.
bool ports_open(Ports *ports, uv_loop_t *loop, Gateway *gateway, const Log *log, Error *error);
void ports_close(Ports *ports);

// As for each Listener.
void ports_receive(const Ports *ports);
void ports_flush(const Ports *ports);
bool ports_are_idle(const Ports *ports);
// Null if none is.
Listener *ports_find_flooded(const Ports *ports);
