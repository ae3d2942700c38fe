// All that a scripted bot can see and do. drover-bots fills this in from a session, and the server
// from a view, so one script plays alike in both.

#pragma once

#include "base/array.h"
#include "base/value.h"
#include "geometry/outline.h"
#include "model/components.h"
#include "model/controls.h"
#include "model/standing.h"
#include "model/widget.h"

typedef struct SeenActor {
    ActorId id;
    const char *kind; // empty for none
    ComponentSet components;
    Motion motion;
    float heading, radius, max_speed, cull_distance;
    const Outline *solid; // null unless it has an outline that stops bodies now
} SeenActor;

// An actor must meet all of it. Zeroed, any does.
typedef struct ActorFilter {
    const char *kind;
    ComponentSet components;
    bool is_solid;
} ActorFilter;

typedef struct ListedActor {
    ActorId id;
    Vec2 position;
} ListedActor;

typedef ARRAY(ListedActor) ListedActors;

enum {
    SEEN_NAME_CAPACITY = LIMIT_NAME_BYTES + sizeof ".4294967295"
};

// What these give holds until the bot's turn is over.
typedef struct BotPort {
    // Appends those in view, in any order. Their positions may be left out unless they are wanted.
    void (*list)(void *context, const ActorFilter *filter, bool wants_positions,
                 ListedActors *found);
    // False if the actor is not in view. The next three then give null, false and an empty name.
    bool (*describe)(void *context, ActorId id, SeenActor *actor);
    const Value *(*property)(void *context, ActorId id, const char *name);
    bool (*has_tag)(void *context, ActorId id, const char *tag);
    void (*name)(void *context, ActorId id, char name[SEEN_NAME_CAPACITY]);
    // Returns how many there are. No two have the same id.
    uint32_t (*widgets)(void *context, const Widget *widgets[SCREEN_WIDGETS]);

    // What they are given is within the protocol's limits. False if it was not sent.
    bool (*call)(void *context, const Call *call);
    bool (*chat)(void *context, const char *text);
} BotPort;

// How things stand for one bot, in one turn. Everything is borrowed for the turn.
typedef struct BotView {
    const BotPort *port;
    void *context;
    bool has_labels; // the port knows names and tags

    double now_s; // on any clock that never goes back
    Tick tick;
    SeenActor self; // with NO_ACTOR for its id if the bot has no herder
    const Standing *standing;
    const GameControls *controls;

    uint32_t scene_serial; // changes when the scene is replaced; each bot may count for itself
    const char *scene_name;
    Vec2 world_size;
    const WallChunk *walls; // those that it knows of
    uint32_t wall_count;
} BotView;
