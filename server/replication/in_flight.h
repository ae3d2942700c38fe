// What has been sent to one client and has not yet been answered for.
//
// A client applies frames only in rising order, so one that it has passed over is lost for good,
// and what that frame said is owed again. Frames go out every tick, so there is always a later one
// to bring the news, and no timer is needed. This is the scheme of delivery notices and state masks
// in Frohnmayer and Gift, "The TRIBES Engine Networking Model".

#pragma once

#include "replication/budget.h"
#include "replication/knowledge.h"

// One thing that a frame said: bits of Owed about a handle, or one of these.
enum {
    SAID_NAME = 1 << 8,
    SAID_APPEARANCE = 1 << 9,
    SAID_FORGET = 1 << 10,
};

typedef struct Said {
    uint32_t what;
    uint32_t subject; // the handle, the symbol, or the place in the palette
} Said;

typedef struct SentFrame {
    Tick sent_at;
    uint32_t said_count, moved_count, bytes;
} SentFrame;

typedef struct SentName {
    uint64_t parcel;
    Symbol symbol;
} SentName;

typedef struct InFlight {
    uint64_t sequence; // of the newest frame
    ARRAY(SentFrame) frames;
    ARRAY(Said) said;
    // Those of whom a frame said only their course. That is most, and matters only if it is lost.
    ARRAY(Handle) moved;
    ARRAY(SentName) parcel_names;
    uint64_t stream_sent, stream_received; // bytes
    Tick stream_moved;                     // when the client last caught up, or got closer
    Tick heard;                            // its last input
    // The client's latest word, yet to be acted on.
    uint64_t acknowledged, missed, stream_reported;
} InFlight;

static inline bool said_is_about_actor(Said said)
{
    return !(said.what & (SAID_NAME | SAID_APPEARANCE | SAID_FORGET));
}

InFlight in_flight_create(Tick now);
void in_flight_free(InFlight *in_flight);

// Notes what an input says has arrived. False if it speaks of more than was sent.
bool in_flight_acknowledge(InFlight *in_flight, const WireInput *input, Tick now);
// Acts on the client's latest word. Returns how many frames were lost.
uint32_t in_flight_resolve(InFlight *in_flight, Knowledge *knowledge, Budget *budget, Tick now);
// `waiting_bytes` are those that have yet to enter the stream.
bool in_flight_is_stalled(const InFlight *in_flight, size_t waiting_bytes, Tick now, Tick patience);
