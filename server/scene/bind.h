// Checks actors and actions that are made while the world runs, by the same table of keys as a
// scene's own. Nothing here touches a file: a `script` must be one that the scene has loaded.

#pragma once

#include "scene/description.h"

// As scenes spell a Bypass, with a null at the end.
extern const char *const BYPASS_NAMES[];

// The kind of that name, or null if there is none or it is partial.
const ActorDef *scene_find_kind(const Scene *scene, const char *name);

// Binds `keys` over those of `base`, or if that is null of the kind that they name. The result
// lists the actor first, then whatever else had to be defined for it (children, say), with ids
// that count from `first_id`. It lives in the arena, and may point into the scene and the nodes.
bool scene_bind_actor(const Scene *scene, const ActorDef *base, const Node *keys, uint32_t first_id,
                      Arena *arena, ActorList *definitions, Error *error);

// `has_subject` says whether there is an actor for it to apply to if it names none.
bool scene_bind_action(const Scene *scene, const Node *keys, bool has_subject, Arena *arena,
                       Action *action, Error *error);

// Reads a colour as a scene would write it.
bool scene_read_colour(const char *text, Colour *colour, Error *error);

// What a verb works on; COMPONENT_COUNT if it is just any actor.
ComponentId verb_component(Verb verb);

// Overwrites those settings that an already checked SetAction.flock gives.
void scene_change_flock(const Node *keys, Arena *arena, FlockDef *flock);
