// Badly behaved clients of a benchmark's own server, each going as fast as one thread can.

#pragma once

#include "bench/served.h"

typedef struct RudeLoad {
    const char *name, *meaning;
    void (*run)(const Served *served, double until_s); // by clock_now_seconds()
} RudeLoad;

// The first is no load at all. Ends with a row whose name is null.
extern const RudeLoad RUDE_LOADS[];

// A TCP connection to a port on loopback that has been sent the text, or -1.
int rude_connect(uint16_t port, const char *text);
