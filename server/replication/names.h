// Which names a client has, by their serials (view.h), and which it is to be told to forget.

#pragma once

#include "base/int_map.h"
#include "world/view.h"

typedef struct Names {
    IntMap states;
    ARRAY(uint32_t) listed; // the keys of `states`
    ARRAY(uint32_t) stale;  // freed by the world, and perhaps still held by the client
    uint32_t symbols_freed; // the view's count, at the last sweep
} Names;

void names_set(Names *names, uint32_t serial, uint32_t state);
// Moves those that the world has freed to `stale`.
void names_sweep(Names *names, const View *view);
void names_free(Names *names);
