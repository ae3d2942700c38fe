// What clients draw an actor as.

#pragma once

#include <stdint.h>

// These numbers go on the wire: add to the end, here and in art/looks.json.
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
    LOOK_WATER,
    LOOK_ROAD,
    LOOK_GROUND,
    LOOK_PLANKS,
    LOOK_MUD,
    LOOK_SAND,
    LOOK_STRAW,
    LOOK_LAMB,
    LOOK_APPLE,
    LOOK_COIN,
    LOOK_LANTERN,
    LOOK_LEVER,
    LOOK_LEVER_ON,
    LOOK_STAR,
    LOOK_SIGNPOST,
    LOOK_TREE,
    LOOK_BUSH,
    LOOK_CRATE,
    LOOK_BARN,
    LOOK_COUNT,

    FIRST_SCENE_LOOK = 32, // from here on they are a scene's own; see art.h
    LOOK_NUMBERS = 256,
} Look;

// What to draw where a scene's own look has no picture.
static inline Look look_built_in(unsigned look)
{
    return look < LOOK_COUNT ? (Look)look : LOOK_BALL;
}

// As scenes spell them, with a null at the end.
extern const char *const LOOK_NAMES[LOOK_COUNT + 1];

// 0xFFRRGGBB, or NO_COLOUR to leave the choice to the client.
typedef uint32_t Colour;
#define NO_COLOUR ((Colour)0)
