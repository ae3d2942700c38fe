// A server with no socket and no loop: a real room and gateway, ticked by hand.

#pragma once

#include <semaphore.h>

#include "ops/admin/admin.h"
#include "session/session.h"

typedef struct Visitor {
    GatewayClient *client; // null once the server has hung up
    Session *session;      // null for one whose messages are a fuzzer's
    Bytes said, heard;     // all its messages so far, and the ticks between them, as parts
    uint32_t said_taken, heard_taken;
} Visitor;

typedef struct House {
    Offers *offers;
    Lobby *lobby;
    Room *room;
    Gateway *gateway;
    Log log;
    Visitor player; // an honest one, who is there from the start
    double now_s;
    sem_t woken; // by the rooms' jobs
} House;

// Takes the scene. Null, with a reason, if the run cannot start.
House *house_open(Scene *scene, RunOptions options, Error *error);
// The same with space for more rooms, which can also have the second scene. Their ticks are jobs.
House *house_open_rooms(Scene *scene, Scene *second, uint32_t max_rooms);
void house_close(House *house);

// The visitor must outlive the house, and is then freed with visitor_free().
void house_let_in(House *house, Visitor *visitor, const SessionOptions *honest);
void visitor_free(Visitor *visitor);

// Passes on what an honest visitor has heard and has to say. A tick does so for the house's player.
void house_attend(House *house, Visitor *visitor);
// False, and does nothing, once the world has grown too large to be quick.
bool house_tick(House *house);
// With several rooms, a tick is these two. Between them the rooms are lent to their jobs.
void house_lend(House *house);
void house_settle(House *house);
