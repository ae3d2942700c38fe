// The world is a list of systems. Each owns a struct of state, says which parts of it are to be
// hashed and saved, and fills in whichever hooks it needs. A component is a system that scenes can
// name. To add one, write its folder and give it a row in tick/systems.c.

#pragma once

#include <stddef.h>

#include "world/state/state_rules.h"
#include "world/world.h"

// These numbers go into saves: add to the end. A component's system has the component's id.
typedef enum SystemId {
    SYSTEM_CORE = 8 * sizeof(ComponentSet),
    SYSTEM_SYMBOLS,
    SYSTEM_DEFINITIONS,
    SYSTEM_TIMERS,
    SYSTEM_LIFECYCLE,
    SYSTEM_DETAILS,
    SYSTEM_LOOKUP,
    SYSTEM_LEVEL,
    SYSTEM_ACTIONS,
    SYSTEM_GLIDES,
    SYSTEM_ATTACHMENTS,
    SYSTEM_OVERLAPS,
    SYSTEM_NEARBY,
    SYSTEM_GROUND,
    SYSTEM_BODIES,
    SYSTEM_WALKERS,
    SYSTEM_PLAYERS,
    SYSTEM_GOAL,
    SYSTEM_HURDLES,
    SYSTEM_LIFESPANS,
    SYSTEM_STEPS,
    SYSTEM_ROUNDS,
    SYSTEM_BARKS,
    SYSTEM_WIDGETS,
    SYSTEM_CONTROLS,
    SYSTEM_IDENTITIES,
    SYSTEM_ID_COUNT,
} SystemId;

// State is hashed and saved byte for byte, so it holds no pointers and no padding. Declare its
// types between these two, and the compiler points out any padding.
#define STATE_TYPES_BEGIN                                                                          \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define STATE_TYPES_END _Pragma("GCC diagnostic pop")

typedef enum FieldShape {
    FIELD_VALUE,
    FIELD_ARRAY,
    FIELD_TABLE,
} FieldShape;

// One member of a system's struct that is state. Arrays and tables that are listed are freed for
// the system, and an actor's rows are removed after its `forget` hooks. What is not listed must
// follow from what is, and never change a result.
//
// Later releases must read it. So an item grows only at its end, and zeros there, or in a field
// that a save lacks, must mean what the older release did. docs/storage.md has the whole rule.
typedef struct StateField {
    uint16_t number; // from 1 within its system, and never reused; 0 ends a list
    FieldShape shape;
    const char *name;
    size_t offset, item_size;
    bool unhashed;          // for what depends on how the scene was spelled
    const StateRule *rules; // for each item that is restored; may be null
    // A table has a row for each actor that has any of these components, or for no other.
    ComponentSet for_each, only_for;
    // As a system's `flush`, for a field that costs too much to bring up to date on every tick.
    // world_quick_hash() leaves such a field out.
    void (*slow_flush)(World *world);
} StateField;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define STATE_VALUE(n, Type, member)                                                               \
    .number = (n), .shape = FIELD_VALUE, .name = #Type "." #member,                                \
    .offset = offsetof(Type, member), .item_size = sizeof(((Type *)0)->member)
#define STATE_ARRAY(n, Type, member)                                                               \
    .number = (n), .shape = FIELD_ARRAY, .name = #Type "." #member,                                \
    .offset = offsetof(Type, member), .item_size = sizeof *((Type *)0)->member.items
#define STATE_TABLE(n, Type, member)                                                               \
    .number = (n), .shape = FIELD_TABLE, .name = #Type "." #member,                                \
    .offset = offsetof(Type, member), .item_size = sizeof *((Type *)0)->member.items
// NOLINTEND(bugprone-macro-parentheses)

typedef enum LifeStep {
    STEP_POST_LOAD,
    STEP_COMPONENT_CREATED,
    STEP_PRE_REGISTER,
    STEP_REGISTER,
    STEP_POST_REGISTER,
    STEP_POST_CREATED,
    STEP_CONSTRUCT,
    STEP_ON_CONSTRUCTION,
    STEP_PRE_INITIALIZE,
    STEP_ACTIVATE,
    STEP_INITIALIZE,
    STEP_POST_INITIALIZE,
    STEP_BEGIN_PLAY,
    STEP_END_PLAY,
    STEP_COUNT,
} LifeStep;

extern const char *const STEP_NAMES[STEP_COUNT];

typedef struct Player Player;
typedef struct Timer Timer;
typedef struct ActionContext ActionContext;

// Does an action to one actor or, for a verb of the whole world, once with NO_SLOT. False, with a
// reason, if it cannot be done.
typedef bool VerbHandler(World *world, const Action *action, Slot slot,
                         const ActionContext *context, Error *error);

typedef struct System {
    int id;      // a SystemId or a ComponentId
    size_t size; // of its struct; 0 if what state it has is in World itself
    const StateField *fields;

    // The struct starts zeroed.
    void (*open)(World *world);
    void (*close)(World *world);
    // Brings listed fields up to date before they are hashed or saved, changing no later result.
    void (*flush)(World *world);
    // Its fields have been read back and have kept their rules, and the systems of earlier rows
    // are whole. Refuse what else could do harm, and rebuild what is not listed.
    bool (*restored)(World *world, Error *error);

    // The world is empty and has a new scene, or has the same one over again and is empty but for
    // any referee. Not called on restoring.
    void (*scene_loading)(World *world);
    // Its placed actors have begun play.
    void (*scene_loaded)(World *world);
    // Edited scripts have taken over.
    void (*scripts_reloaded)(World *world);

    // The next six are called for actors that have any of these components, in this order.
    ComponentSet serves;
    void (*add)(World *world, Slot slot, const ActorDef *def); // `register`: it must not act yet
    void (*start)(World *world, Slot slot); // `activate`, and the `start` action; components only
    void (*initialize)(World *world, Slot slot);
    void (*begin_play)(World *world, Slot slot);
    void (*stop)(World *world, Slot slot);   // the `stop` action; components only
    void (*remove)(World *world, Slot slot); // once after every `add`, whether it played or not
    // The script component alone hears of every step, from before `add` to before `remove`.
    // `component` is COMPONENT_COUNT unless the step runs once for each.
    void (*step)(World *world, Slot slot, LifeStep step, ComponentId component);
    // The route component alone says which script, if any, chooses an actor's points.
    const SceneFile *(*order_file)(World *world, Slot slot);

    // These placed actors have just begun play together.
    void (*loaded)(World *world, const Slot *slots, uint32_t count);
    // Some actors are about to end play; Actor.doom says which. It may come again in one tick.
    void (*doomed)(World *world);
    // For any actor, after its `remove` hooks. Neither may run actions or scripts.
    void (*forget)(World *world, Slot slot);
    // No field holds this symbol any more, and it may next stand for other text.
    void (*symbol_freed)(World *world, Symbol symbol);
    // The steps system alone hears that an actor is about to be placed or teleported.
    void (*moving)(World *world, Slot slot);
    // For any actor that has been registered, at once. It must not run actions or scripts.
    void (*changed)(World *world, Slot slot, uint32_t changes);
    // An action has changed this body's velocity, which its own system would otherwise overwrite.
    void (*pushed)(World *world, Slot slot);
    // True takes a player's call for itself, so that no `input` hook hears of it.
    bool (*take_call)(World *world, const Input *input);
    void (*input)(World *world, const Input *input);
    // A player has been given a herder, whose spawn is about to be finished.
    void (*possessed)(World *world, const Player *player);
    void (*joined)(World *world, const Player *player);
    void (*timer)(World *world, const Timer *timer);
    // Once the hook that emitted it has returned. Spawns, despawns and steps do not come here.
    void (*event)(World *world, const Event *event);
    // Within a phase, systems run in the order of their rows.
    void (*phases[PHASE_COUNT])(World *world);
    // Adds to the view what only this system knows. The actors are already in it.
    void (*publish)(World *world, View *view);
    VerbHandler *verbs[VERB_COUNT];
} System;

// With a null at the end.
extern const System *const SYSTEMS[];
