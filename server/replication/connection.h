// The state behind replication.h, and the parts that work on it. Only this folder includes it.
//
// Each tick, each connection goes through these on some thread, reading what is shared and writing
// only itself:
//
//     flight.c      which frames arrived, and so what is owed again
//     relevancy.c   which actors came and went, and which have news
//     stream.c      the scene, the standing and the walls
//     calls.c       calls for the client
//     frames.c      what is owed, as far as the budget goes, by way of details.c and frame_writer.c
//
// greeting.c and inputs.c deal with what clients say.

#pragma once

#include "common/arena.h"
#include "common/steer.h"
#include "replication/budget.h"
#include "replication/knowledge.h"
#include "replication/names.h"
#include "replication/palette.h"
#include "replication/replication.h"
#include "replication/track_search.h"
#include "replication/tracks.h"

// One thing that a frame said: bits of Owed about a handle, or one of these.
enum {
    SAID_NAME = 1 << 8,
    SAID_SWATCH = 1 << 9,
    SAID_FORGET = 1 << 10,
};

typedef struct Said {
    uint32_t what;
    uint32_t subject; // the handle, the symbol, or the place in the palette
} Said;

typedef struct SentFrame {
    Tick beat;
    uint32_t said_count, moved_count, bytes;
} SentFrame;

typedef struct SentName {
    uint64_t parcel;
    Symbol symbol;
} SentName;

// What has been sent and has not yet been answered for.
typedef struct Flight {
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
} Flight;

// In Connection.names: the client has the name. Any other value tells which frame last held it.
#define NAME_CONFIRMED 0U

typedef struct HeldCall {
    ActorId actor;
    Tick beat;
    uint32_t size;
} HeldCall;

typedef struct CallQueue {
    ARRAY(HeldCall) calls;
    Bytes packed; // one after another
} CallQueue;

// What a client has asked for, and the world has not yet been given.
typedef struct Intent {
    Steer steers[WIRE_STEERS_AT_MOST]; // by number, modulo the length
    uint64_t received, applied;        // the newest to have come, and to have left the queue
    // The number that the last step took, the step before it, and the step being published.
    uint64_t stepped, stepped_before, published;
    uint32_t least_waiting, ticks_watched;
    Steer given; // the world holds a steer until the next
    ActorId given_to;
    CallQueue calls;
    uint64_t unreliable_number; // the newest
    uint32_t calls_spent;       // of the allowance, which comes back a little each tick
    uint32_t pings_answered;    // in this tick
} Intent;

typedef struct Walls {
    ARRAY(uint64_t) sent; // a bit for each chunk
    Slots waiting;        // chunks, the nearest last
    bool have_looked;
    Vec2 looked_from;
} Walls;

typedef struct Outgoing {
    Channel channel;
    uint32_t size;
} Outgoing;

typedef enum ConnectionState {
    CONNECTION_GREETING,
    CONNECTION_CHALLENGED,
    CONNECTION_ADMITTED,
    CONNECTION_CLOSED,
} ConnectionState;

// All that a connection gets only by being let in. Fields are in the order that lets
// replication_prefetch() and prefetch_outgoing() each ask for one stretch.
typedef struct Seat {
    Knowledge knowledge;
    Flight flight;
    Budget budget;
    bool was_short; // something waited for the budget last tick
    Intent intent;

    ActorId herder;
    bool has_wish, has_viewpoint, has_looked;
    bool waits_to_look; // for its first viewpoint, behind others who have just come
    Vec2 wish;          // where a spectator asks to look
    Vec2 viewpoint;
    Slots own_news;

    bool has_scene;
    uint32_t scene_serial;
    uint64_t standing_serial;
    Walls walls;
    CallQueue reliable_calls, unreliable_calls;

    ARRAY(Outgoing) outgoing;
    Bytes outgoing_bytes;

    Names names;
    Palette palette; // last, since a turn reads only the start of it
} Seat;

struct Connection {
    ConnectionOptions options;
    ConnectionState state;
    uint32_t index; // in Replication.connections
    Tick opened;
    PlayerId player;
    bool audit, is_busy;
    Traffic traffic;
    Seat *seat; // while it is admitted

    // From here on, a usual tick reads nothing.
    uint8_t nonce[PROTOCOL_NONCE_BYTES];
    char name[LIMIT_NAME_BYTES + 1];
};

// A player whom the world has yet to be told of.
typedef struct Newcomer {
    PlayerId player;
    char name[LIMIT_NAME_BYTES + 1], team[LIMIT_NAME_BYTES + 1];
} Newcomer;

// A call of this tick, packed once for all who get it.
typedef struct PackedCall {
    ActorId actor;
    bool to_owner, reliable;
    uint32_t offset, size;
} PackedCall;

typedef struct InputSet {
    ARRAY(Input) list;
    Arena arena;
} InputSet;

typedef struct Queued {
    Connection *connection;
    Seat *seat;
} Queued;

typedef struct Scratch Scratch;

struct Replication {
    ReplicationOptions options;
    Tick beat; // calls of replication_publish()
    ARRAY(Connection *) connections;
    ARRAY(Queued) queue; // those with a seat, in the order of this tick's turns
    IntMap by_player;    // indices into `connections`
    uint32_t players, spectators;
    PlayerId next_player;
    Traffic closed_traffic;
    uint64_t refusals[REFUSAL_COUNT];

    // From the last view.
    const View *view; // only during replication_publish()
    Tick tick;
    uint32_t actor_count;
    Tracks tracks;
    ARRAY(PlayerId) world_players; // sorted
    Standing standing;
    uint64_t standing_serial;
    Bytes packed_standing;
    ARRAY(PackedCall) calls;
    Bytes packed_calls;

    // Inputs gather in one set while the world may still be reading the other.
    InputSet gathering, taken;
    // In order of arrival. As inputs, all who came and went during a pause would pile up.
    ARRAY(Newcomer) newcomers;
    IntMap stopped; // the kept players whose herders `gathering` stops
    uint32_t steps_unpublished;

    Arena arena; // for one message
    Bytes packed;
    Scratch *scratches; // one for each thread
    uint32_t scratch_count;
};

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

struct Scratch {
    Arena arena;
    Findings findings;
    ARRAY(Handle) turned, leaving, due, put_off;
    ARRAY(Ranked) ranked;
    Bytes sections[SECTION_COUNT];
    char gap[64]; // so that two threads share no cache line
};

// One connection's turn.
typedef struct Turn {
    const Replication *replication;
    const View *view;
    const Tracks *tracks;
    Tick beat;
    Connection *connection;
    Seat *seat;
    Scratch *scratch;
} Turn;

// connection.c
void connection_send_now(Replication *replication, Connection *connection, Channel channel,
                         const WireServerMessage *message);
// Queues, for the next flush, the last `size` bytes of the seat's outgoing_bytes.
void connection_queue(Seat *seat, Channel channel, size_t size);
void connection_seat(Replication *replication, Connection *connection, PlayerId player);
void connection_unseat(Replication *replication, Connection *connection);
// Call with each index in turn, in a walk over all connections.
void connections_prefetch_beyond(const Replication *replication, uint32_t index);

// greeting.c
void greeting_receive(Replication *replication, Connection *connection, const WireHello *hello);
void greeting_welcome(Replication *replication, Connection *connection, const Admission *admission);

// inputs.c. These return why the client should go, if it should.
Refusal inputs_receive(Connection *connection, const WireInput *input);
Refusal inputs_receive_call(Replication *replication, Connection *connection, const WireCall *call);
bool inputs_set_viewpoint(Seat *seat, const WirePoint *viewpoint);
void inputs_add_arrival(Replication *replication, PlayerId player, const WireHello *hello);
// Returns whether the player stays in the world.
bool inputs_add_departure(Replication *replication, PlayerId player, bool keep);

// flight.c
// Asks early for the memory that the next is going to read.
void flight_prefetch(const Seat *seat);
void flight_resolve(const Turn *turn);
bool flight_is_stalled(const Seat *seat, Tick beat, Tick patience);

// relevancy.c. The first finds which actors to ask about, and changes nothing that is known of
// them. Those that the second finds to have gone stay known until the third.
void relevancy_survey(const Turn *turn);
void relevancy_review(const Turn *turn);
void relevancy_settle(const Turn *turn);

// stream.c
void stream_prepare(Replication *replication);
void stream_update(const Turn *turn);
bool stream_has_room(const Seat *seat);
// Queues the last `size` bytes of outgoing_bytes as a message of the stream.
void stream_queue(Seat *seat, size_t size);
void stream_send(Seat *seat, const WireServerMessage *message);

// calls.c
typedef struct FrameWriter FrameWriter;
void calls_prepare(Replication *replication);
void calls_route(const Turn *turn);
void calls_write_unreliable(const Turn *turn, FrameWriter *writer);
void call_queue_free(CallQueue *queue);

// frames.c
void frames_send(const Turn *turn);
