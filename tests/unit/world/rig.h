// A world to test, made from a scene in a string, that keeps a log of its events.

#pragma once

#include "unit/testing.h"

#include "base/arena.h"
#include "scene/scene.h"
#include "world/world.h"

typedef struct Logged {
    Tick tick;
    EventType type;
    ActorId actor, other;
    const char *name, *text; // never null
} Logged;

typedef struct Rig {
    Scene *scene;
    WorldOptions options;
    World *world;
    const View *view;
    ARRAY(Logged) log;
    Arena arena;
} Rig;

// The text is a built-in scene's name, or YAML. After YAML come pairs of a further file's path and
// text, then a null. Any error in the scene fails the test.
__attribute__((sentinel)) Rig rig_open(const char *scene, ...);
void rig_close(Rig *rig);

void rig_run(Rig *rig, uint32_t ticks);
// Each of these takes one tick.
void rig_step(Rig *rig, const Input *inputs, uint32_t count);
void rig_input(Rig *rig, Input input);
void rig_do(Rig *rig, const char *action);
void rig_call_with_pose(Rig *rig, PlayerId player, ActorId actor, const char *name, Vec2 at,
                        double heading);
ActorId rig_join(Rig *rig, PlayerId player, const char *team, bool is_bot);

void rig_shut_down(Rig *rig);

// Replaces the world with one restored from its save.
void rig_save_and_restore(Rig *rig);

// Runs so many ticks beside a twin that is restored from a save before each, and fails as soon as
// their hashes differ.
void rig_run_beside_restored(Rig *rig, uint32_t ticks);

// These read the view. rig_find() gives NO_SLOT for an actor that is not there; the rest fail.
Slot rig_find(const Rig *rig, const char *name);
Slot rig_slot(const Rig *rig, const char *name);
Vec2 rig_position(const Rig *rig, const char *name);
Value rig_property(const Rig *rig, const char *name, const char *property);

// Events of one type about one actor, or with a null name about any.
uint32_t rig_count(const Rig *rig, EventType type, const char *name);
// The nth of them, from 0, which must exist.
Logged rig_event(const Rig *rig, EventType type, const char *name, uint32_t nth);
// Their texts, with spaces between.
const char *rig_texts(Rig *rig, EventType type, const char *name);
