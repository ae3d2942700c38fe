// The tables of keys, and the readers of the things that they describe.
//
// The grammar is recursive, so these files refer to each other: an actor has components, a
// component has actions or actors, and an action has the keys of a component.

#pragma once

#include "scene/keys/art.h"
#include "scene/keys/values.h"

// components.c
extern const Key ACTOR_KEYS[], COMPONENT_KEYS[], ATTACH_KEYS[], FLOCK_KEYS[];
// Fills in the defaults that depend on which components an actor has.
void derive_defaults(Binder *binder, ActorDef *def);
// Whether the components have all that they need. A kind need not, so reporting is a choice.
bool check_components(Binder *binder, const ActorDef *def, bool report);

// actors.c
KeyReader read_actors;
// Declares the kinds that a map, or null, defines, and the players' own; then binds them.
ActorList declare_kinds(Binder *binder, const Node *node);
void bind_kinds(Binder *binder);
const ActorDef *find_kind(const Scene *scene, const char *name);
const ActorDef *bind_actor(Binder *binder, const ActorDef *base, const Node *keys);
// Call last: completes what spawners make.
void bind_variants(Binder *binder);
ActorList list_definitions(Binder *binder);

// actions.c
typedef struct VerbKeys {
    const Key *table;
    bool applies_to_actors;
} VerbKeys;

extern const char *const VERB_NAMES[VERB_COUNT + 1];
extern const VerbKeys VERB_KEYS[VERB_COUNT];
extern const Key ACTION_KEYS[], TARGET_KEYS[];
KeyReader read_actions;
bool bind_action(Binder *binder, const Node *node, Action *action);
// Whether its list stops at it for a tick or more.
bool action_pauses(const Action *action);
// For an action that no actor sets off.
void check_has_target(Binder *binder, const Action *action);

// shapes.c
extern const Key OBSTACLE_KEYS[];
// Makes the outline. `keys` are all that apply, and `own` those not inherited from a kind.
bool resolve_outline(Binder *binder, const Node *keys, const Node *own, ObstacleDef *obstacle);
// The measures that a shape cannot do without, and then null.
const char *shape_needs(Shape shape, size_t index);
// Reports what a shape lacks, unless `what` is null.
bool check_shape_keys(Binder *binder, const char *what, const Node *keys,
                      const ObstacleDef *obstacle);

// routes.c
extern const Key CONTROL_POINT_KEYS[], ROUTE_KEYS[], OVERRIDE_KEYS[];
extern const Key ORDER_KEYS[], SEQUENTIAL_KEYS[], RANDOM_KEYS[];
// ORDER_CUSTOM for any name but a built-in order's.
OrderType order_type_named(const char *name);

// controls.c
extern const Key CONTROLS_KEYS[];
KeyReader read_controls;

// load.c
extern const Key SCENE_KEYS[];
