// What clients draw an actor as.

#pragma once

#include <stdint.h>

// These numbers go on the wire: add to the end.
typedef enum Look {
    LOOK_BALL,
    LOOK_SHEEP,
    LOOK_DOG,
    LOOK_WOLF,
    LOOK_PERSON,
    LOOK_CAR,
    LOOK_VAN,
    LOOK_ROCK,
    LOOK_MARKER,
    LOOK_COUNT,
} Look;

// As scenes spell them, with a null at the end.
extern const char *const LOOK_NAMES[LOOK_COUNT + 1];

// 0xFFRRGGBB, or NO_COLOUR to leave the choice to the client.
typedef uint32_t Colour;
#define NO_COLOUR ((Colour)0)
