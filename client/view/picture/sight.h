// What there is to draw at one moment, as plain values.
//
// The picture reads only this, so it neither knows nor cares where the world comes from. Its texts
// and points belong to the replica, and last until the replica next changes.

#pragma once

#include "base/ids.h"
#include "base/int_map.h"
#include "geometry/edge.h"
#include "geometry/oriented_box.h"
#include "geometry/outline.h"
#include "model/components.h"
#include "model/standing.h"
#include "view/art/looks.h"

typedef struct Figure {
    ActorId id;
    ComponentSet components;
    Pose pose;
    Vec2 velocity;
    float heading;
    Outline outline;
    float extent; // nothing of it is further from its position
    bool owned;   // by this player
    float neighbour_radius, cull_distance;

    // What its components show; zero or null where it has no such component.
    const char *name, *label, *gate;
    float team, barks;
    bool bot;
    bool rides;
    bool drives; // and so sits still, and faces as its vehicle does
    bool placed; // an obstacle of some player's
    float half_width, half_height, gate_width;
    float claims, max_actors, reach;
    ActorId target;
    float sensor_range;
    float trigger_radius;
    Vec2 trigger_half_size;
} Figure;

typedef ARRAY(Figure) Figures;

// A zeroed one is empty.
typedef struct Sight {
    Vec2 world_size; // zero until there is a world
    Standing standing;
    double tick;
    ActorId herder; // the player's own
    Vec2 viewpoint;
    Figures figures;
    ARRAY(Edge) hurdles;
    ARRAY(const WallChunk *) walls;

    IntMap places; // of figures, by id
    Figures previous;
    IntMap previous_places;
} Sight;

// Empties it for the next frame. The figures of this one are remembered for that long.
void sight_begin(Sight *sight);
// Adds a figure, and works out the rest of its pose from where it was `seconds` ago.
void sight_add(Sight *sight, Figure figure, float seconds);
void sight_free(Sight *sight);

// Null if it is not in sight.
const Figure *sight_find(const Sight *sight, ActorId id);

bool sight_has(const Sight *sight, ComponentId component);

// Whether a herder's name, which is that far from it and twice that size, goes below it: it does if
// above it would hide a hurdle.
bool sight_puts_name_below(const Sight *sight, Vec2 herder, float lift_cm, Vec2 half_size_cm);

static inline bool sight_has_world(const Sight *sight)
{
    return sight->world_size.x > 0 && sight->world_size.y > 0;
}

static inline bool figure_has(const Figure *figure, ComponentId component)
{
    return figure->components & COMPONENT_BIT(component);
}

static inline bool figure_is_sheep(const Figure *figure)
{
    return figure_has(figure, COMPONENT_FLOCK) && figure->pose.look == LOOK_SHEEP;
}

static inline uint32_t figure_team(const Figure *figure)
{
    return (uint32_t)float_clamp(figure->team, 0, LIMIT_TEAMS - 1);
}

// A pen's area.
OrientedBox figure_floor(const Figure *figure);

// A brush in which the figure's outline can be drawn as it is.
Brush figure_outline_brush(const Figure *figure, Brush world);
