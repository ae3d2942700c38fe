// One world with its clock, its players, their replication and its saves. It has no socket: what
// comes in is handed to its players, and what goes out leaves through their connections' carriers.
//
// A room belongs to one thread at a time, and shares only what any thread may use. Whoever serves
// the sockets does one of these, each time that the room is due:
//
//     receive; room_tick(); send; room_end_tick()
//     receive; room_work(), on any thread; room_send(); send; room_end_tick()

#pragma once

#include "os/flags.h"
#include "room/action_queue.h"
#include "room/players.h"
#include "room/run/offers.h"
#include "room/run/run.h"
#include "room/setup.h"
#include "room/tick_clock.h"

typedef struct RoomOptions {
    RunOptions run;
    uint32_t seats;         // for players and spectators
    bool audit;             // let load tests ask for the true state
    const char *state_path; // null for no checkpoints
    double save_seconds;
    Offers *offers;       // borrowed; null if it has nothing to move on to
    Store *store;         // borrowed; null for one of its own, which does not last
    FileAllowance *files; // borrowed; null if it shares none with other rooms
    const char *code;     // null for the main room
    RoomSetup setup;      // to begin with; it bars nobody
    bool has_neighbours;  // its server can have other rooms
    bool must_resume;     // with no checkpoint, it does not start
} RoomOptions;

typedef struct RoomStatus {
    uint32_t instance; // random: ids and numbers from another start of the room mean nothing now
    TickClock clock;
    uint64_t tick_began_ns; // of the last one
    TickTimes tick_times;
    bool is_paused;
    bool overlaps; // the world steps one tick ahead
} RoomStatus;

typedef struct Room Room;

// Touches no file, and has no world until it is started. The workers, which may be null, and the
// log are borrowed. libsodium must have been initialised.
Room *room_create(const RoomOptions *options, Workers *workers, const Log *log);
// Takes the scene, even if it fails, and resumes from the last checkpoint if there is one.
ExitStatus room_start(Room *room, Scene *scene, Error *error);
// Saves a started room for the last time, and ends its world. False if output was lost.
bool room_finish(Room *room, RunResult *result, Error *error);
// Waits for that save, and is false if it failed. Everyone must have been disconnected.
bool room_destroy(Room *room);

// Deletes its checkpoints, and makes no more.
void room_discard_saves(Room *room);

// These two never change, so any thread may ask.
const RoomOptions *room_options(const Room *room);
const char *room_code(const Room *room);

const RoomSetup *room_setup(const Room *room);
Players *room_players(const Room *room);
Run *room_run(const Room *room);
const RoomStatus *room_status(const Room *room);

// Steps, publishes and replicates. The tick counts from `began_ns`, before the receiving.
void room_tick(Room *room, uint64_t began_ns);
// The same in two parts. The first uses no carrier but to ask whether it is busy, and also does the
// tracing and recording. The tick's time is that of the two alone.
void room_work(Room *room);
void room_send(Room *room);
// Puts it in step with other rooms.
void room_set_clock(Room *room, TickClock clock);
// Does what need not hold up the sending, and moves the clock on.
void room_end_tick(Room *room);
// A step that is under way needs one more tick, so go on until the room is over.
void room_stop(Room *room);
// By room_stop(), or because its run is over.
bool room_is_over(const Room *room);

// What an operator asks for. A step may be under way, so these three take effect on the next.
void room_set_paused(Room *room, bool is_paused);
// Checks an action against the scene, and keeps it. The subject may be NO_ACTOR.
bool room_add_action(Room *room, const Node *action, ActorId subject, Error *error);
// Takes a new version of its scene. If only scripts have changed the world goes on with them, and
// otherwise it starts over.
void room_edit_scene(Room *room, Scene *edited);
// Goes on to a scene on offer, with the same players and teams. The room's own code may call this
// at any point in a tick.
void room_move_on(Room *room, const Offer *offer);
// Starts the world over with the scene that it has, and ends any warm-up.
void room_restart(Room *room);
void room_set_bots(Room *room, uint32_t count);
// Keeps an identity, as setup_hash_identity() gives it, out from now on.
void room_bar(Room *room, uint64_t identity);

// Brings the next save forward; it is owed until it has been begun.
void room_save_soon(Room *room);
bool room_owes_a_save(const Room *room);

const ActionQueue *room_actions(const Room *room);

// Checkpoints also hold the server's bans, as a packed Access message. Setting them copies
// them, and brings the next save forward.
const Bytes *room_saved_bans(const Room *room);
void room_save_bans(Room *room, const void *bans, size_t size);
