// One room as the lobby has it: with its code, its files, its place at the gateway, and the jobs
// that make, tick and end it.

#pragma once

#include "gateway/rooms.h"
#include "lobby/codes.h"
#include "lobby/scheduler.h"

// Copied between ticks, so it can be read while a job has the room.
typedef struct RoomSummary {
    const Offer *offer, *game; // its scene's, and the one that it is listed under
    bool is_listed, is_warming_up, is_paused, is_in_round;
    Tick tick;
    uint32_t actors, bots;
    uint32_t awaited; // as players_awaited()
    uint64_t late_ticks;
} RoomSummary;

typedef enum RoomJob {
    JOB_NONE, // the room is at rest, and belongs to the loop's thread
    JOB_START,
    JOB_TICK,
    JOB_END,
} RoomJob;

// Other folders only read it, and touch `room` only while `job` is JOB_NONE.
typedef struct HostedRoom {
    Code code;
    Room *room;
    GatewayRoom *gate;
    RoomSummary summary;
    RoomJob job;

    uint32_t index; // in the lobby's list
    bool is_awake, is_closed;
    bool is_stale;        // its scene's files have changed
    uint32_t empty_ticks; // since it last had anyone, or anything to do
    uint64_t asleep_since_ns;
    uint64_t peak_ns;    // the processor time of its longest recent tick
    uint64_t last_ns[2]; // and of its last two
    uint64_t opener;     // the key of the visitor's address; 0 if no visitor opened it
    StageTimes counted;  // what the lobby's totals have of it

    Task task;
    bool has_started;
    Log log;
    char *state_path, *record_path;
} HostedRoom;

// From the main room's options. Any other gets files of its own, and no trace or duration.
HostedRoom *hosted_room_create(Code code, RoomOptions options, Gateway *gateway, Workers *workers,
                               const Log *log);
// It must have been finished, or never started. False if its last save failed.
bool hosted_room_destroy(HostedRoom *hosted);

// Makes its world, or resumes it.
ExitStatus hosted_room_start(HostedRoom *hosted, Error *error);
// Lends the room to the job. JOB_END takes it off the gateway, and deletes its checkpoints.
void hosted_room_schedule(HostedRoom *hosted, RoomJob job, Scheduler *scheduler);
// Whether its ticks are kept out of the quick lane.
bool hosted_room_is_slow(const HostedRoom *hosted);
// At rest.
void hosted_room_summarise(HostedRoom *hosted);

// The folder in which rooms other than the main one have theirs, for free().
char *hosted_rooms_folder(const char *state_path);
