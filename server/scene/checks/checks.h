// What can be checked only once every actor is known.

#pragma once

#include "scene/keys/binder.h"

// Who answers to each name, and which tags are in use.
typedef struct Directory {
    Binder *binder;
    NameMap actors; // to definitions' ids
    NameMap tags;
} Directory;

void directory_add(Directory *directory, const Draft *draft);
// The definition of a named actor, or of one such as "barn.3" that a spawner will make; or null.
const ActorDef *directory_find(const Directory *directory, const char *name);

// A construction script may add any component.
static inline bool surely_lacks(const ActorDef *def, ComponentId component)
{
    return !(def->components & COMPONENT_BIT(component)) && !def->script;
}

// All the checks of a scene that is being loaded.
void check_scene(Binder *binder);
// The sections and teams that keys refer to, which are the same while the world runs.
void check_fixed_names(Binder *binder);
// How many actors these come to at once, with their children and their spawners' first batches.
void check_population(Binder *binder, ActorList actors);

void check_references(const Directory *directory);
void check_script_tags(const Directory *directory);
void check_routes(const Directory *directory);
