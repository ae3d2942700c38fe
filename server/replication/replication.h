// The server's end of the protocol, for clients who are in: views go in and messages come out;
// messages go in and the world's inputs come out. It touches no socket, clock or file. Each tick:
//
//     replication_receive(...)       for each message that has come
//     replication_take_inputs(...)   and steps the world with them
//     replication_publish(view)      works out what to tell each connection
//     replication_flush()            hands that to the carriers
//
// The next step's inputs may be taken before this step's view is published, so that the two
// overlap. Use it from one thread at a time. Time is counted in calls of replication_publish().

#pragma once

#include <stdatomic.h>

#include "model/protocol.h"
#include "model/social.h"
#include "os/workers.h"
#include "proto/codec.h"
#include "world/world.h"

typedef struct Replication Replication;
typedef struct Connection Connection;

#define REPLICATION_BAD_CALL_TEXT                                                                  \
    "a call comes after the welcome, with a name of 1 to 64 bytes and up to 8 arguments: finite "  \
    "numbers, booleans or texts of at most 256 bytes"

enum {
    REPLICATION_WAITING_LINES = 256,
    REPLICATION_FILE_BYTES_EACH_TICK = 256 << 10,
};

// What all of a server's rooms have spent on sending files. Any thread may use it.
typedef struct FileAllowance {
    _Atomic uint64_t beat, spent_bytes;
} FileAllowance;

// Forgets what was spent, the first time that it is told of each later beat.
void file_allowance_renew(FileAllowance *allowance, uint64_t beat);

typedef struct ReplicationOptions {
    uint32_t max_connections;
    Tick stall_ticks;     // how long a client may be silent, or leave a frame unacknowledged
    Workers *workers;     // borrowed during replication_publish(); null for one thread
    FileAllowance *files; // borrowed; null for a whole one each tick
    // Takes load tests' messages. It may be null.
    void (*probe)(void *context, Connection *connection, const uint8_t *data, size_t size);
    void *probe_context;
    // Takes a client's `chat`, `team` or `vote`, and answers for replication_receive(). It may be
    // null.
    Refusal (*social)(void *context, Connection *connection, const WireClientMessage *message,
                      const char **text);
    void *social_context;
} ReplicationOptions;

// What takes a connection's messages to its client.
typedef struct Carrier {
    void *context;
    SendMessage *send;
    // The client has stopped answering. This must disconnect it, and no other. If it is null, the
    // client is waited for without end.
    void (*stalled)(void *context);
    // May be null. While it is true no frames are made, and what they would hold waits.
    bool (*is_busy)(void *context);
} Carrier;

// Who has got in. What it points to is read only during replication_connect().
typedef struct ConnectionOptions {
    Carrier carrier;
    uint32_t mtu_bytes;          // the largest unreliable message; PROTOCOL_SMALLEST_MTU or more
    uint32_t budget_bytes_per_s; // 0 for no limit
    PlayerId player;             // NO_PLAYER for a spectator; they have no other connection
    bool resumed;                // the player is still in the world, so does not join
    bool audit;                  // the client may ask for the truth
    bool is_onlooker;            // a spectator who has no seat, and is not counted as one
    // Nobody is at the other end: it is a spectator that is not counted, sees every actor that is
    // not hidden or private, and whatever it is sent counts as received. Its messages can be fed to
    // a session from the first one on; for a keyframe, open another such connection.
    bool is_recording;
    const char *name, *team; // empty if not given
    const char *identity;    // for scripts; null or empty if they are known by their name
    const Vec2 *viewpoint;   // where a spectator first looks, or null
    const uint8_t *ticket;   // passed on in the welcome
    size_t ticket_size;
    const uint8_t *proof; // of the password, for the welcome too: PROTOCOL_PROOF_BYTES, or null
    FeatureSet features;  // these two are passed on in the welcome
    PersonId person;
} ConnectionOptions;

// What becomes of a player whose connection ends.
typedef enum PlayerFate {
    PLAYER_LEAVES,
    PLAYER_IS_HELD, // their herder stops, until they resume or are released
    PLAYER_RESUMES, // at once, on another connection
} PlayerFate;

// Since the connection, or the server, began. Bytes are those of messages, with no carrier's
// headers.
typedef struct Traffic {
    uint64_t bytes_sent, bytes_received;
    uint64_t frames_sent, frames_lost;
    uint64_t calls_refused; // on an actor that the client does not own, or unreliable and too fast
} Traffic;

void traffic_add(Traffic *sum, const Traffic *traffic);

typedef struct ConnectionStatus {
    bool audit, is_onlooker;
    PlayerId player;
    PersonId person;
    bool has_viewpoint; // as of the last view
    Vec2 viewpoint;
    uint32_t visible_actors;
    float round_trip_s;          // from a frame to its acknowledgement, so up to two ticks over
    uint32_t budget_bytes_per_s; // after backing off
    Traffic traffic;
} ConnectionStatus;

typedef struct ReplicationStatus {
    uint32_t players, spectators;
    uint64_t visible_actors; // summed over connections
    Traffic traffic;
} ReplicationStatus;

ReplicationOptions replication_default_options(void);
ConnectionOptions replication_default_connection(Carrier carrier);

Replication *replication_create(const ReplicationOptions *options);
// Frees the connections that are left too, without a word to their carriers.
void replication_destroy(Replication *replication);

// Sends the welcome. There must be room. The connection is good until it is disconnected.
Connection *replication_connect(Replication *replication, const ConnectionOptions *options);
// One whole message, from any channel. It may be answered at once. Returns why the client should
// go, if it should, and sets `*text` if there is more to say than that reason's usual text.
Refusal replication_receive(Replication *replication, Connection *connection, const uint8_t *data,
                            size_t size, const char **text);
// The same for an `input`, which most messages are. It touches only the connection, so threads may
// call it for different ones at once. False, with nothing done, for any other message.
bool replication_receive_input(const Replication *replication, Connection *connection,
                               const uint8_t *data, size_t size, Refusal *refusal);
// Returns whether the player stays in the world, which one who had yet to enter it does not.
bool replication_disconnect(Replication *replication, Connection *connection, PlayerFate fate);
// A player who is held leaves the world, after the next step's other inputs.
void replication_release(Replication *replication, PlayerId player);

// An INPUT_CHAT or INPUT_TEAM for the next step, after its joins. The text is copied. During a long
// pause, chat past REPLICATION_WAITING_LINES is dropped.
void replication_add_text(Replication *replication, InputType type, PlayerId player,
                          const char *text);

// Joins, leaves, steering and calls for the next step. They are good until this is called again.
const Input *replication_take_inputs(Replication *replication, uint32_t *count);

// Give it every view, in order, and the first before any connection. While the world is paused,
// give it the same one each tick. It reads the view only during the call, and sends nothing.
void replication_publish(Replication *replication, const View *view);
// Sends what the last replication_publish() made, and reports the clients that have stalled.
void replication_flush(Replication *replication);

// What clients are told from the next view on.
void replication_set_paused(Replication *replication, bool is_paused);
// Sends with the next view a line that the world is sure to say later, and leaves it out then.
void replication_say_early(Replication *replication, const char *line);

// Between publishing and flushing, others may add to a connection's stream, within its budget: one
// packed ServerMessage at a time, and a few at most once there was room.
bool replication_stream_has_room(const Connection *connection);
void replication_stream(Connection *connection, const uint8_t *message, size_t size);

// Sends a load test's message at once on CHANNEL_PROBES, outside the budget and the traffic
// figures. With its wrapping of up to 8 bytes it should fit the MTU.
void replication_send_probe(Connection *connection, const uint8_t *data, size_t size);

ConnectionStatus replication_connection_status(const Connection *connection);
ReplicationStatus replication_status(const Replication *replication);
