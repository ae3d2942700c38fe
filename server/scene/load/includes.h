// A scene's `include`: files of scene keys that lie under its own.

#pragma once

#include "scene/keys/binder.h"

// The scene's keys with those of its included files merged in. Null if one cannot be used, which
// is reported.
const Node *includes_merge(Binder *binder, const Node *root);
