// Reads YAML into nodes.

#pragma once

#include "scene/description.h"
#include "scene/problems.h"

// Aliases may make a file stand for this many values, and this many more for each that is written.
enum {
    ALIAS_ALLOWANCE = 1000000,
    ALIAS_FACTOR = 16,
};

// Null if the file cannot be read to its end. Lesser errors leave a tree that is worth checking.
const Node *yaml_tree_read(Arena *arena, const SceneFile *file, Problems *problems);
