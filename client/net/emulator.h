// An emulated network: a UDP proxy on loopback that loses, repeats and delays datagrams, both ways.
//
// It works below ENet, which cannot tell it from a bad link, and so has to use its own resends.

#pragma once

#include "base/random.h"
#include "client_net/address.h"
#include "os/flags.h"

// A zeroed one is a perfect network.
typedef struct Conditions {
    double loss_percent, duplicate_percent; // each way
    double latency_s;                       // the round trip
    double jitter_s; // the round trip varies by up to this, up or down, which reorders datagrams
} Conditions;

enum {
    CONDITION_FLAGS = 5 // with the row that ends the table
};

// Fills a table with --loss, --duplicate, --latency and --jitter.
void conditions_flags(Conditions *conditions, Flag table[CONDITION_FLAGS]);
bool conditions_are_perfect(const Conditions *conditions);
// How long to hold one datagram, one way.
double conditions_draw_delay_s(const Conditions *conditions, Random *random);

typedef struct Emulator Emulator;

// Starts a thread that forwards to the resolved `address`, and redirects that to the emulator. Its
// text stays as it was.
Emulator *emulator_start(const Conditions *conditions, Address *address, Error *error);
// Sends on at once what is still on its way to the server, such as a goodbye. Null is fine.
void emulator_stop(Emulator *emulator);

// Datagrams that the emulator lost, or delivered over a tick late, because it could not keep up.
typedef struct EmulatorHealth {
    uint64_t datagrams, mishandled;
} EmulatorHealth;

EmulatorHealth emulator_health(const Emulator *emulator);
