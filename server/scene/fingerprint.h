// Tells an edit that changes a world from one that only changes how its files look.

#pragma once

#include "base/arena.h"
#include "scene/description.h"

// Scenes with the same fingerprint make the same world, and can resume each other's saves. It
// leaves out comments, layout, where the files are, whatever a map holds that the world has no use
// for, and all built-in files. The order of keys counts, since a save refers to things by it.
uint64_t scene_fingerprint(const Scene *scene);
// The same, but it also leaves out what scripts say. A world can go on across any other edit.
uint64_t scene_structure(const Scene *scene);

// Its scripts and orders, but for built-in ones, in an order that only its structure decides.
const SceneFile **scene_list_scripts(const Scene *scene, Arena *arena, uint32_t *count);
