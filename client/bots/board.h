// All that the threads of a run share: what is wanted of the bots, and how they stand.

#pragma once

#include <stdatomic.h>

#include "bots/plan.h"
#include "bots/shared_room.h"

typedef struct Board {
    // Fixed before the threads start.
    const Plan *plan;
    Address address; // the server's, or the emulator's
    double started_s;
    Log log;

    // Set by the main thread.
    atomic_uint wanted; // bots with a lower index than this take part
    atomic_uint round;  // each new round gives those that failed another try
    atomic_bool is_over;

    // Kept by the bots. Of those that take part:
    atomic_uint admitted; // have got in, and not failed since
    atomic_uint beaten;   // have failed or been dropped
    atomic_uint present;  // are in the world now
    atomic_bool has_lost_trace;

    ARRAY(SharedRoom) rooms; // see plan_room_of(); without --rooms there is one
} Board;
