// The things that an actor can be made of.

#pragma once

#include <stdint.h>

// Sets of these go on the wire and into saves: add to the end.
typedef enum ComponentId {
    COMPONENT_FLOCK,
    COMPONENT_SPAWNER,
    COMPONENT_PEN,
    COMPONENT_PLAYER_START,
    COMPONENT_HERDER, // given to players' actors by the world, not by scenes
    COMPONENT_TRIGGER,
    COMPONENT_SCRIPT,
    COMPONENT_OBSTACLE,
    COMPONENT_CONTROL_POINT,
    COMPONENT_ROUTE,
    COMPONENT_VEHICLE,
    COMPONENT_OBJECTIVE,
    COMPONENT_COUNT,
} ComponentId;

typedef uint16_t ComponentSet;

#define COMPONENT_BIT(id) ((ComponentSet)(1U << (id)))

// Actors with any of these are solid bodies.
#define BODY_COMPONENTS                                                                            \
    (COMPONENT_BIT(COMPONENT_FLOCK) | COMPONENT_BIT(COMPONENT_HERDER) |                            \
     COMPONENT_BIT(COMPONENT_ROUTE) | COMPONENT_BIT(COMPONENT_VEHICLE))

// As scenes spell them, with a null at the end.
extern const char *const COMPONENT_NAMES[COMPONENT_COUNT + 1];
