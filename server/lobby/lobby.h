// The server's rooms: it opens and closes them, and has each that is awake tick. It touches no
// socket, and belongs to the loop's thread.
//
// All rooms tick on one beat, since the sockets are served once for all. A server with one room
// ticks it there and then. With more, each tick is a job, and nothing ever waits for one:
//
//     on the beat:      receive; lobby_tick(); send; lobby_end_ticks(); lobby_catch_up()
//     when it is woken: lobby_collect(); send; lobby_end_ticks(); lobby_catch_up()
//
// Between the last two, the rooms that have just ticked are at rest.

#pragma once

#include "lobby/hosted_room.h"

#define LOBBY_EMPTY_ROOM_NS (300 * NS_PER_SECOND) // then it closes

typedef struct Lobby Lobby;

typedef struct LobbyOptions {
    RoomOptions room; // the main one's, with the offers, the first of which is its scene
    uint32_t max_rooms;
    // Called from any thread when it is time for lobby_collect(). Not needed for one room.
    void (*wake)(void *context);
    void *context;
} LobbyOptions;

// Of all rooms, closed ones included.
typedef struct LobbyTotals {
    uint64_t opened;
    uint64_t ticks, late_ticks, total_ns;
    StageTimes stages;
    uint64_t quick_ns; // the processor time of the ticks that ran side by side in the quick lane
    TickTimes longest; // each beat's longest tick
    uint64_t beat_ns;  // when the last beat began
    Simd simd;
} LobbyTotals;

// Touches no file. The gateway, the workers, which may be null, and the log are borrowed.
Lobby *lobby_create(const LobbyOptions *options, Gateway *gateway, Workers *workers,
                    const Log *log);
// Starts the main room, and brings back the bans and the other rooms from their checkpoints.
ExitStatus lobby_start(Lobby *lobby, Error *error);
// Once the main room is over no other ticks or opens, and none should be closed.
bool lobby_is_ending(const Lobby *lobby);
// That, and all are at rest.
bool lobby_is_over(const Lobby *lobby);
// Saves every room for the last time, and ends their worlds. The result is the main one's. False
// if output was lost.
bool lobby_finish(Lobby *lobby, RunResult *result, Error *error);
// Waits for those saves, and is false if one failed. Everyone must have been disconnected.
bool lobby_destroy(Lobby *lobby);

// When the next beat is.
uint64_t lobby_due_ns(const Lobby *lobby);
// Also closes the rooms that have been empty for too long.
void lobby_tick(Lobby *lobby, uint64_t began_ns);
// Hands the gateway what the finished ticks have to say. False if no job had finished.
bool lobby_collect(Lobby *lobby);
// Returns whether the main room's was among them.
bool lobby_end_ticks(Lobby *lobby);
// A room that has missed a beat begins that tick now.
void lobby_catch_up(Lobby *lobby);
// Whether ticks are out that should be done in a moment. It is woken only for the last of them, so
// until then collect every few milliseconds.
bool lobby_expects_ticks(const Lobby *lobby);

// What these give is good until the room is closed. The first room is the main one, and there is
// null past the last, or for a code that no room has.
HostedRoom *lobby_room(const Lobby *lobby, uint32_t index);
HostedRoom *lobby_find(const Lobby *lobby, const char *code);
uint32_t lobby_count(const Lobby *lobby);
const LobbyOptions *lobby_options(const Lobby *lobby);
const LobbyTotals *lobby_totals(const Lobby *lobby);

// Null if there is no space. The world is made in the background, and those who join wait for it.
HostedRoom *lobby_open(Lobby *lobby, RoomSetup setup);
// Whether so many rooms are being made or ended that opening another should wait.
bool lobby_is_backed_up(const Lobby *lobby);
// Any but the main one. The reason is for the log.
void lobby_close(Lobby *lobby, HostedRoom *hosted, const char *reason);
// Has it tick until it is empty and has nothing left to do.
void lobby_wake(Lobby *lobby, HostedRoom *hosted);

// The main room's checkpoints hold the bans. Call this when they have changed.
void lobby_save_bans(Lobby *lobby);
// Takes the scene. The rooms that play it get the edit, each when it is not paused.
void lobby_replace_scene(Lobby *lobby, const Offer *offer, Scene *scene);
