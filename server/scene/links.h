// The other scenes that a scene leads to, by `change_scene`.

#pragma once

#include "scene/description.h"

// What scene_load() takes for a link that is written in this scene. It is no longer for having gone
// round a cycle.
const char *scene_link_source(const Scene *scene, const char *text, Arena *arena);

// A link is sure if an action has it for its scene. Otherwise a script that changes scene has it in
// quotes, as in a list of levels, and it is spelled like a scene's file.
typedef void LinkVisitor(void *context, SceneLink link, bool is_sure);

// Those that are written out. The texts are in the arena or the scene.
void scene_visit_links(const Scene *scene, Arena *arena, LinkVisitor *visit, void *context);
