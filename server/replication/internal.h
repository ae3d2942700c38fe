// The inside of a Replication, which replication.c and publish.c share.
//
// Connections lie side by side in a few blocks. With a thousand, none stays in the cache from tick
// to tick, so each walk over them prefetches what it will read a few connections later.

#pragma once

#include "replication/connection.h"

enum {
    PREFETCH_AHEAD = 6 // connections
};

struct Replication {
    ReplicationOptions options;
    Tick now; // as Turn.now
    ARRAY(Connection *) blocks;
    ARRAY(Connection *) connections, vacated;
    ARRAY(Connection *) queue; // in the order of this tick's turns
    IntMap by_player;          // indices into `connections`
    Traffic closed_traffic;
    InputQueue inputs;
    uint32_t steps_unpublished;
    bool is_paused;
    bool has_downloads;   // some connection may be waiting for a file
    uint32_t last_served; // with files: an index into `connections`

    // From the last view.
    const View *view; // only during replication_publish()
    Tick tick;
    uint32_t actor_count;
    Tracks tracks;
    Broadcast broadcast;

    Arena arena; // for one message
    Bytes packed;
    Scratch *scratches; // one for each thread
    uint32_t scratch_count;
};

// The connection at this index of a walk over all.
static inline Connection *replication_walk_to(const Replication *replication, uint32_t index)
{
    if (index + PREFETCH_AHEAD < replication->connections.count) {
        const Connection *ahead = replication->connections.items[index + PREFETCH_AHEAD];
        memory_prefetch_between(ahead, &ahead->own_news);
    }
    return replication->connections.items[index];
}
