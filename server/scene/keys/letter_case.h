// Lets a scene write its keys in any letter case.

#pragma once

#include "scene/node.h"

// The tree with every key in lower case, but for those that are users' own names.
const Node *keys_in_lower_case(Arena *arena, const Node *root);
