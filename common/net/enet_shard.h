// One of the ENet hosts that share a server's port, with its socket and its links.
//
// Shards share no memory, so the workers can read or flush one each. What only the loop's thread
// may do is noted, and done afterwards:
//
//     enet_shard_read() for all; enet_shard_attend() for all; enet_shard_admit() for all

#pragma once

#include "net/enet_server.h"

typedef struct EnetShard EnetShard;

// How long a shard may read, by the clocks of os/clock.h and of ENet.
typedef struct ReadingTime {
    uint64_t until_ns;      // in a tick it may go on until each peer could have been heard
    uint32_t began_enet_ms; // it stops if ENet's clock has leapt from this
    bool is_tick;           // and not a look at a flood between two
} ReadingTime;

// The options are borrowed. Null if it has no socket; bind that before all else.
EnetShard *enet_shard_create(const EnetServerOptions *options, size_t peer_count, Error *error);
// Hangs up on all, with no callback.
void enet_shard_destroy(EnetShard *shard);
int enet_shard_socket(const EnetShard *shard);

// These two on any thread.
void enet_shard_read(EnetShard *shard, ReadingTime time);
void enet_shard_flush(EnetShard *shard, uint32_t began_enet_ms);

// Passes on which owners need attention, and which have lost their links.
void enet_shard_attend(EnetShard *shard);
// Gives new links their owners. A peer's last owner must have been told first, by then.
void enet_shard_admit(EnetShard *shard);

typedef struct ShardStatus {
    size_t connected;
    size_t due;              // links with something to flush
    uint32_t served_enet_ms; // when ENet last looked at its clock
    bool is_flooded;         // in the last tick
} ShardStatus;

ShardStatus enet_shard_status(const EnetShard *shard);
bool enet_shard_is_idle(const EnetShard *shard);
