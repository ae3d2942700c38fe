// Loads a scene again when its files change.

#pragma once

#include <uv.h>

#include "os/log.h"
#include "scene/description.h"

typedef struct Watch Watch;

// `scene` is what `path` gave at first, and is needed only for the call.
Watch *watch_create(uv_loop_t *loop, const char *path, const Scene *scene, const Log *log);
// Frees itself as the loop runs out. Null is fine.
void watch_close(Watch *watch);

// A scene that has changed and is sound, for the caller to keep; or null.
Scene *watch_take_scene(Watch *watch);
