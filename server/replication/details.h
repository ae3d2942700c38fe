// Works out what to tell a client of an actor's properties and outline.
//
// Properties go as the difference from what the client has acknowledged, so each message stands
// alone: values that changed together arrive together, whichever frames are lost.
//
// Details too large for a frame go ahead in the stream as a parcel, and a frame gives the word to
// open it once it is there. So everything about an actor still takes effect in the order of frames.

#pragma once

#include "replication/frame_writer.h"

#define OWED_DETAILS (OWED_OUTLINE | OWED_PROPERTIES | OWED_PARCEL)

typedef struct DetailsPlan {
    const WireDetails *message; // null if there is nothing to put in a frame now
    size_t bytes;               // at most, with its names
    uint32_t settles;           // the bits of Owed that writing the message pays
    bool is_waiting;            // for a parcel, so a spawn must wait too
} DetailsPlan;

// May send a parcel, and strikes off what that pays and what turns out to be nothing.
DetailsPlan details_plan(const FrameWriter *writer, Handle handle);
