// What the viewer remembers so as to show what happened: a bark's rings, a puff where a sheep was
// penned, and the tracks that vehicles wear into the grass.

#pragma once

#include "view/picture/sight.h"

typedef enum FlourishType {
    FLOURISH_BARK,
    FLOURISH_PENNED,
} FlourishType;

typedef struct Flourish {
    FlourishType type;
    ActorId actor;
    Vec2 position;
    Colour colour;
    float age_s;
} Flourish;

typedef struct Track {
    Vec2 position, direction;
    float age_s;
} Track;

// A zeroed one is empty.
typedef struct Traces {
    ARRAY(Flourish) flourishes;
    ARRAY(Track) tracks;
    IntMap worn_cells;
} Traces;

void traces_add_bark(Traces *traces, ActorId herder);
// Ages everything, and notices what changed between the last sight and this one.
void traces_update(Traces *traces, const Sight *sight, float seconds);
void traces_free(Traces *traces);

void traces_draw_tracks(const Traces *traces, Brush world);
void traces_draw_flourishes(const Traces *traces, Brush world);
