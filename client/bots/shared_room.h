// A room that some of a run's bots share. With --rooms, the first of them to set out opens it, and
// the others wait for its code. Any thread may use it.

#pragma once

#include <assert.h>
#include <stdatomic.h>
#include <stdio.h>

#include "session/session.h"

typedef enum SharedRoomState {
    SHARED_ROOM_UNOPENED,
    SHARED_ROOM_OPENING,
    SHARED_ROOM_OPEN,
} SharedRoomState;

// Zeroed, it has yet to be opened.
typedef struct SharedRoom {
    _Atomic SharedRoomState state;
    char code[PROTOCOL_ROOM_CODE_BYTES + 1]; // fixed once it is open

    // Whichever bot comes first asks for the room's tick times, so that it matters to nobody which
    // bots leave.
    _Atomic double next_query_s;
    _Atomic uint64_t next_server_tick; // 0 until it is known
} SharedRoom;

// Has the options join the room, or open it. False while another bot is opening it.
static inline bool shared_room_enter(SharedRoom *room, SessionOptions *options)
{
    SharedRoomState state = SHARED_ROOM_UNOPENED;
    options->opens_room = atomic_compare_exchange_strong(&room->state, &state, SHARED_ROOM_OPENING);
    options->new_room.is_listed = true;
    options->room = state == SHARED_ROOM_OPEN ? room->code : NULL;
    return state != SHARED_ROOM_OPENING;
}

// For the bot that was to open it. With an empty code it has failed, and the next bot tries.
static inline void shared_room_settle(SharedRoom *room, const char *code)
{
    assert(room->state == SHARED_ROOM_OPENING);
    snprintf(room->code, sizeof room->code, "%s", code);
    room->state = code[0] ? SHARED_ROOM_OPEN : SHARED_ROOM_UNOPENED;
}
