// Turns what clients ask for into the world's inputs.
//
// A herder takes exactly one steer a tick, and calls are let through at a fixed rate, so a client
// gains nothing by sending more.

#pragma once

#include "base/int_map.h"
#include "proto/codec.h"
#include "replication/replication.h"

typedef struct HeldCall {
    ActorId actor;
    Tick held_at;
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
    uint32_t steady_watches; // in a row, in which a steer was always spare
    uint32_t silent_ticks;   // since an input last came
    Steer latest;            // to have left the queue
    Steer given;             // the world holds a steer until the next
    ActorId given_to;
    CallQueue calls;
    uint64_t unreliable_number; // the newest
    uint32_t calls_spent;       // of the allowance, which comes back a little each tick
    uint32_t pings_answered;    // in this tick
} Intent;

// A player whom the world has yet to be told of.
typedef struct PendingJoin {
    PlayerId player;
    char name[LIMIT_NAME_BYTES + 1], team[LIMIT_NAME_BYTES + 1];
    char identity[LIMIT_IDENTITY_BYTES + 1];
} PendingJoin;

typedef struct InputSet {
    ARRAY(Input) list;
    Arena arena;
} InputSet;

// What the next step will be given. Zeroed, it is empty.
typedef struct InputQueue {
    // Inputs gather in one set while the world may still be reading the other.
    InputSet gathering, taken;
    // In order of arrival. As inputs, all who came and went during a pause would pile up.
    ARRAY(PendingJoin) joins;
    IntMap stopped; // the held players whose herders `gathering` stops
    ARRAY(PlayerId) released;
    ARRAY(Input) texts; // chat and changes of team, with their texts in the arena of `gathering`
} InputQueue;

void call_queue_free(CallQueue *queue);
void inputs_free(InputQueue *queue);

// False if they are malformed.
bool intent_add_steers(Intent *intent, const WireInput *input);
// Returns why the client should go, if it should. Counts a call that is only dropped.
Refusal intent_add_call(Intent *intent, const WireCall *call, bool is_owner, Arena *arena,
                        uint64_t *refused_calls);

void inputs_add_join(InputQueue *queue, PlayerId player, const char *name, const char *team,
                     const char *identity);
// Returns whether the player stays in the world.
bool inputs_add_departure(InputQueue *queue, PlayerId player, bool hold);

// For each step: the first, the second for each player, and then the third.
void inputs_take_joins(InputQueue *queue);
void inputs_take_intent(InputQueue *queue, Intent *intent, PlayerId player, ActorId herder);
const Input *inputs_finish(InputQueue *queue, uint32_t *count);
