// Several files as one text, since a fuzzer has one input: a line "=== PATH" starts the next file.

#pragma once

#include "scene/description.h"

// Opens the scene in a bundle that starts in the file `path`. If `scene` is not null, that text is
// the scene instead, and the bundle is what it refers to. Null if it is refused.
Scene *bundle_open(const char *scene, const char *path, const void *bundle, size_t size);

// One of corpus/scene, for the targets that need a running world. "farm" has every component.
Scene *bundle_load(const char *stem);
