// Takes the world's calls to the clients that should hear them.
//
// A call waits until the client is known to have its actor, and is dropped if the actor leaves view
// first. Reliable calls wait behind one another, so that they keep their order across actors.

#pragma once

#include "replication/frame_writer.h"

// Packs this tick's calls. Those of a view that is not fresh have gone already.
void calls_prepare(Broadcast *broadcast, const View *view, bool is_fresh, Arena *arena);
void calls_route(const Turn *turn);
void calls_write_unreliable(const Turn *turn, FrameWriter *writer);
