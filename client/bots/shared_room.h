// A room that some of a run's bots share. With --rooms, the first of them to set out opens it, and
// the others wait for its code. Any thread may use it.

#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "model/protocol.h"
#include "session/session.h"

typedef struct RoomCode {
    char text[PROTOCOL_ROOM_CODE_BYTES + 1];
} RoomCode;

typedef struct SharedRoom {
    pthread_mutex_t lock; // of the next two
    bool is_opening;
    RoomCode code;          // empty until it is open
    atomic_uint reopenings; // how often it has closed, and has had to be opened again

    // Whichever bot comes first asks for the room's tick times, so that it matters to nobody which
    // bots leave.
    _Atomic double next_query_s;
    _Atomic uint64_t next_server_tick; // 0 until it is known
} SharedRoom;

void shared_room_begin(SharedRoom *room);
void shared_room_end(SharedRoom *room);

// Gives the code, or an empty one to the bot that is to open it. False while another is doing so.
bool shared_room_enter(SharedRoom *room, RoomCode *code);
// For the bot that was to open it. With an empty code it has failed, and the next bot tries.
void shared_room_settle(SharedRoom *room, const char *code);
// For a bot that found no room of this code, so that the next to set out opens another.
void shared_room_forget(SharedRoom *room, const RoomCode *code);
