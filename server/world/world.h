// The simulation, as seen from outside.
//
// A world is a function of its scene, its seed and its inputs. It touches no socket, clock or file,
// and gives the same bits on every vector width, thread count and compiler.

#pragma once

#include "base/array.h"
#include "base/error.h"
#include "crowd/simd.h"
#include "motion/steer.h"
#include "os/workers.h"
#include "scene/description.h"
#include "world/storage.h"
#include "world/view.h"

typedef struct Nav Nav;
typedef struct World World;

// The parts of a tick, in order.
typedef enum Phase {
    PHASE_INPUTS,
    PHASE_DECIDE, // timers, scripts and routes
    PHASE_OBSTACLES,
    PHASE_STEER, // reads only where things were after the last tick
    PHASE_MOVE,
    PHASE_ATTACH,
    PHASE_OVERLAP, // triggers and pens
    PHASE_DESPAWN,
    PHASE_COUNT,
} Phase;

typedef struct WorldOptions {
    uint64_t seed;
    Simd simd;
    Workers *workers; // borrowed; null for one thread
    StoragePort storage;
    // Whether the view lists events that come once or more for every actor.
    bool report_spawns, report_lifecycle;
    bool never_coasts; // for measuring what coasting changes and saves
    // If set, called as each phase ends, for a host that times them.
    void (*phase_ended)(void *context, Phase phase);
    void *context;
} WorldOptions;

typedef enum InputType {
    INPUT_JOIN,
    INPUT_LEAVE,
    INPUT_STEER, // holds until the player's next
    INPUT_CALL,  // ignored unless the player owns the actor
    INPUT_ACTION,
    INPUT_CHAT, // a line that the player has said to the room
    INPUT_TEAM, // the player changes to the team of exactly this name, with a new herder
} InputType;

// Everything that reaches the world from outside. What it points to is needed only for the tick.
typedef struct Input {
    InputType type;
    PlayerId player; // the host's choice, and not that of anyone still in the world
    union {
        struct {
            const char *name, *team, *identity; // any may be null
            bool is_bot;                        // one of the server's own
        } join;
        Steer steer;
        Call call;
        const char *text; // a line of chat, or a team
        struct {
            const char *action; // as YAML or JSON
            ActorId subject;    // whom it applies to if it names nobody; may be NO_ACTOR
        };
    };
} Input;

// The scene's seed, one thread, and the best vector width.
WorldOptions world_default_options(const Scene *scene);

// The world at tick 0. The scene must outlive it.
World *world_create(const Scene *scene, const WorldOptions *options);
void world_destroy(World *world);

// One tick. Inputs apply in the order given.
void world_step(World *world, const Input *inputs, uint32_t input_count);

// Brings the view up to date; call it once after creating, restoring, each step and shutting down.
// The view belongs to the world, but changes only here, so other threads may read it during a step.
const View *world_publish(World *world);

// The next step starts over with this scene, keeping the players. The old scene may be freed once
// that step has been published.
void world_replace_scene(World *world, const Scene *scene);
// Just after that: the new scene begins with round 1.
void world_forget_rounds(World *world);

// The next step goes on with the scripts of this scene, which has the same scene_structure(). All
// else stays, and later saves can be restored with the new scene. The world still needs the scene
// that it began with; one from an earlier call may be freed once that step has been published.
void world_replace_scripts(World *world, const Scene *edited);

// Ends every actor's play. Only publishing and destroying may follow.
void world_shut_down(World *world);

// It holds the map's walls, pens' fences and every registered obstacle, solid or not.
Nav *world_nav(const World *world);

uint64_t world_hash(World *world);
// Cheap enough for every tick. A change to what a script keeps on `self` shows up to a second late.
uint64_t world_quick_hash(World *world);
// Appends the whole state, as it is between steps.
void world_save(World *world, Bytes *saved);
// Carries on from a save of a world of the same scene. The first view lists every actor as spawned.
// The bytes may be anything: what no world could have saved is refused, or is harmless.
World *world_restore(const Scene *scene, const WorldOptions *options, const void *saved,
                     size_t size, Error *error);
