// Turns one connection's running counters into samples and sums. A zeroed meter has seen nothing.

#pragma once

#include "bots/tally.h"
#include "client_net/client.h"

enum {
    METER_INPUTS = 256 // more than can be on their way on the slowest emulated network
};

typedef struct Meter {
    double started_s;
    uint64_t frames;
    double frame_s, round_trip_s;

    uint64_t input_sent, input_applied;
    double input_sent_s[METER_INPUTS];

    double settled_s; // 0 before the first frame
    LinkBytes incoming;
    uint64_t content_bytes[CONTENT_COUNT];
} Meter;

// Call after each update of the client.
void meter_note_sent(Meter *meter, const SessionStatus *status, double now_s);
// Call after each message. Returns whether it was a new frame.
bool meter_note_received(Meter *meter, const SessionStatus *status, double now_s, Tally *tally);
// Adds the time and the bytes since the last call.
void meter_settle(Meter *meter, const Client *client, double now_s, Tally *tally);
