// The client's end of the protocol: the handshake, the replica, the clock to draw by, and the
// prediction of the player's own herder. Bytes and the time go in, and bytes come out; it touches
// no socket, clock or file. Times are seconds on any clock that never goes back.

#pragma once

#include "base/error.h"
#include "motion/steer.h"
#include "secure/noise.h"
#include "session/company.h"
#include "session/content.h"
#include "session/replica.h"
#include "session/scene_art.h"
#include "session/screen.h"

typedef struct Session Session;

typedef enum SessionState {
    SESSION_GREETING,
    SESSION_JOINED,
    SESSION_ENDED, // see SessionStatus.refusal
} SessionState;

// What a session needs for the secure channel. libsodium must have been initialised.
typedef struct SessionKeys {
    KeyPair identity;
    const uint8_t *server_key;          // any other server is refused; null to take any
    uint8_t random[2][NOISE_KEY_BYTES]; // fresh for each session
} SessionKeys;

// A room to open.
typedef struct NewRoom {
    const char *scene; // null for the server's first
    uint32_t bots;
    bool is_listed, warms_up;
} NewRoom;

// Whether it can be asked for at all. Only the server knows its scenes.
bool session_check_new_room(const NewRoom *room, Error *error);

typedef struct SessionOptions {
    const char *name, *team; // either may be null
    bool spectator, audit;
    bool has_viewpoint; // a spectator's first; otherwise the middle of the world
    Vec2 viewpoint;
    const uint8_t *ticket; // from an earlier session's status, to get the same herder back
    size_t ticket_size;

    void *context;     // for the next
    SendMessage *send; // null to play a recording
    void (*probe)(void *context, const uint8_t *data,
                  size_t size); // with the events' context; or null

    ReplicaEvents events;
    FeatureSet features; // to ask for
    ChatEvents chat;
    FileCache *files; // borrowed; null to ask for none of the files that the art names

    const SessionKeys *keys;      // null for messages that are not sealed, such as a recording's
    const char *password, *token; // either may be null; borrowed for as long as the session lives

    // Their texts are borrowed likewise.
    const char *room; // the code of the one to join; null or empty for the main one, or a new one
    bool opens_room;  // unless it has a code
    NewRoom new_room;
} SessionOptions;

// Zeroed until the server has told of it, which one that can have only one room never does.
typedef struct SessionRoom {
    char code[PROTOCOL_ROOM_CODE_BYTES + 1];
    char scene[LIMIT_NAME_BYTES + 1]; // its name on offer
    PlayerId leader;
    uint32_t bots;
    bool is_listed, is_warming_up;
} SessionRoom;

typedef struct SessionStatus {
    SessionState state;
    Refusal refusal;
    bool is_wrong_server; // this end refused: the server lacks the expected key, or the password
    char refusal_text[LIMIT_TEXT_BYTES + 1];
    PlayerId player;
    bool resumed;
    uint8_t ticket[PROTOCOL_TICKET_BYTES];
    size_t ticket_size;

    // Bytes are those of messages, before sealing, with no carrier's headers and no probes.
    uint64_t bytes_received, bytes_sent, content_bytes[CONTENT_COUNT];
    uint64_t probes_received;
    uint64_t frames_applied, frames_missed;
    uint64_t input_sent, input_applied; // the newest numbers, from 1
    double heard_s;                     // when the last message came
    double round_trip_s;                // of the last ping; 0 before the first
    float prediction_error_cm;          // by how much the last frame corrected the herder
} SessionStatus;

// Make one once the carrier is connected: it sends its first message at once. The name, the team,
// the ticket and the keys are copied.
Session *session_create(const SessionOptions *options, double now_s);
void session_destroy(Session *session);
// Tells the server that the player is going for good. Close the carrier next.
void session_leave(Session *session);

// One whole message, from any channel. One that does not open is dropped, and one that breaks the
// protocol ends the session.
void session_receive(Session *session, const uint8_t *data, size_t size, double now_s);
// Sends the inputs and acknowledgements that are due. Call it at least once a tick, after
// receiving.
void session_update(Session *session, double now_s);
// When session_update() next has something to do.
double session_next_update_s(const Session *session);

// Asks for the memory that receiving and updating read, for many at once so that the waits overlap.
void sessions_prefetch(const Session *const *sessions, uint32_t count);

// These hold until they are set again.
void session_steer(Session *session, Steer steer);
void session_look_at(Session *session, Vec2 viewpoint); // a spectator's
// A spectator sees what is round that player's herder instead, until this is given NO_PLAYER.
void session_follow(Session *session, PlayerId player);

// False, with nothing sent, unless this client owns the actor and the call is within the limits.
bool session_call(Session *session, const Call *call);

// For the room's leader; the server ignores anyone else. The first also restarts.
void session_start_room(Session *session);
void session_kick(Session *session, PlayerId player);
void session_set_room_scene(Session *session, const char *scene);
void session_set_room_bots(Session *session, uint32_t count);

void session_send_probe(Session *session, const uint8_t *data, size_t size);

// False, with nothing sent, unless the server has granted the feature and the text is at most
// LIMIT_TEXT_BYTES of UTF-8. Only a player can choose a team, or vote, and only for a candidate.
bool session_chat(Session *session, const char *text);
bool session_choose_team(Session *session, const char *team);
bool session_vote(Session *session, const char *scene);

// False, with nothing sent, unless the player has a herder, and the scene has that button or the
// menu of that id offers that option.
bool session_press(Session *session, const char *button);
bool session_choose(Session *session, const char *menu, const char *option);

const Screen *session_screen(const Session *session);
// With FEATURE_ART. It is good until the next message.
const Art *session_art(const Session *session);
ArtProgress session_art_progress(const Session *session);
const Company *session_company(const Session *session);
const SessionStatus *session_status(const Session *session);
const SessionRoom *session_room(const Session *session);
// Whether this player is the room's leader.
bool session_leads(const Session *session);
const Replica *session_replica(const Session *session);

// The tick to draw: about REPLICA_DELAY_TICKS behind the newest frame, running evenly however
// unevenly frames come.
double session_drawn_tick(const Session *session, double now_s);

// The player's own herder, or null while there is none.
const ReplicaActor *session_herder(const Session *session);
// Where to draw it: ahead of the server by the inputs that are on their way, and with corrections
// eased in. Only while there is a herder.
Sample session_predicted_herder(const Session *session, double now_s);
// The vehicle that it drives, and that is predicted with it; or NO_ACTOR.
ActorId session_vehicle(const Session *session);
// Where to draw any actor: at that tick, but for the herder, its vehicle and whatever rides on
// them, which are ahead of the rest.
Sample session_sample(const Session *session, const ReplicaActor *actor, double tick, double now_s);
