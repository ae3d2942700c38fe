// A connection, and its turn.
//
// Each tick, each connection goes through these on some thread, reading what is shared and writing
// only itself. Each may call those above it, and none those below.
//
//     in_flight.h   which frames arrived, and so what is owed again
//     relevancy.h   which actors came and went, and which have news
//     stream.h      the scene, the standing and the walls
//     calls.h       calls for the client
//     screens.h     widgets
//     frames.h      what is owed, as far as the budget goes

#pragma once

#include "replication/in_flight.h"
#include "replication/inputs.h"
#include "replication/track_search.h"
#include "replication/tracks.h"

typedef struct Walls {
    ARRAY(uint64_t) sent; // a bit for each chunk
    Slots waiting;        // chunks, the nearest last
    bool have_looked;
    Vec2 looked_from;
} Walls;

// The widgets that the client has, or has on their way.
typedef struct SentScreen {
    ARRAY(uint64_t) digests;
    uint64_t digest; // of the screens that they came from
    Tick next_tick;  // no change is sent sooner
} SentScreen;

// The files that the client has asked for, of the art that it was last told of.
typedef struct Download {
    bool knows_art;
    uint64_t art_digest;
    uint64_t asked[LIMIT_ART_FILES / 64], sent[LIMIT_ART_FILES / 64]; // a bit for each
    uint32_t waiting_count;
    uint32_t file, offset; // of the one under way, if any

    double window_bytes; // that may be in flight
    Tick own_delay;      // of a client that is slow to answer, however little it is sent
    Tick period_ends, least_delay;
    bool has_filled_window; // in this period
} Download;

typedef struct Outgoing {
    Channel channel;
    uint32_t size;
} Outgoing;

// Receiving reads the fields up to `own_news`, and flushing those from `reliable_calls` on.
struct Connection {
    _Alignas(CACHE_LINE_BYTES)
        ConnectionOptions options; // its pointers to the name and so on are stale
    uint32_t index;                // in Replication.connections
    bool is_busy;
    Traffic traffic;
    InFlight in_flight;
    Intent intent;

    ActorId herder;
    ViewWheel wheel;
    bool has_wish, has_viewpoint, has_looked;
    bool waits_to_look; // for its first viewpoint, behind others who have just come
    Vec2 wish;          // where a spectator asks to look
    PlayerId followed;  // whose herder they would rather look at
    Vec2 viewpoint;
    Slots own_news;

    Knowledge knowledge;
    Budget budget;
    bool was_short; // something waited for the budget last tick

    bool has_scene;
    bool can_use; // as it was told with the scene; an edit to a script can change it
    uint32_t scene_serial;
    uint64_t standing_serial;
    Walls walls;
    SentScreen screen;
    Download download;
    CallQueue reliable_calls, unreliable_calls;

    ARRAY(Outgoing) outgoing;
    Bytes outgoing_bytes;
};

static inline bool connection_gets_art(const Connection *connection, const Art *art)
{
    return connection->options.features & FEATURE_BIT(FEATURE_ART) &&
           (!connection->options.is_onlooker || art->is_public);
}

// A call of this tick, packed once for all who get it.
typedef struct PackedCall {
    ActorId actor;
    bool to_owner, reliable;
    uint32_t offset, size;
} PackedCall;

// What is packed once a tick for all connections.
typedef struct Broadcast {
    Bytes standing;
    uint64_t standing_serial;
    ARRAY(PackedCall) calls;
    Bytes packed_calls;
    // Lines that went ahead of the world, oldest first; the first `lines_sent` have been sent.
    ARRAY(char *) early_lines;
    uint32_t lines_sent;
    bool is_paused;
    // Of the scene's files, for the requests that come between views.
    ARRAY(FileHash) file_hashes;
    uint64_t art_digest;
} Broadcast;

typedef struct Ranked {
    float urgency, distance_squared;
    Handle handle;
} Ranked;

// The fields of a frame that are written piece by piece.
typedef enum Section {
    SECTION_DESPAWNS,
    SECTION_SPAWNS,
    SECTION_MOVES,
    SECTION_POSES,
    SECTION_RIDES,
    SECTION_MESSAGES, // whole fields, each with its tag
    SECTION_COUNT,
} Section;

// What a thread uses for one turn after another.
typedef struct Scratch {
    Arena arena;
    Findings findings;
    Handles turned; // those with new courses, which are not yet marked as owed
    Handles leaving, due, put_off;
    ARRAY(Ranked) ranked;
    Bytes sections[SECTION_COUNT];
    char gap[64]; // so that two threads share no cache line
} Scratch;

typedef struct Turn {
    const View *view;
    const Tracks *tracks;
    const Broadcast *broadcast;
    Tick now; // counts calls of replication_publish(), so it goes on while the world is paused
    Connection *connection;
    Scratch *scratch;
} Turn;
