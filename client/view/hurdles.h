// Placing, dragging, turning and removing the player's own obstacles.
//
// The server decides all of it. While a hurdle is in the hand, a ghost of it follows the pointer at
// once, and the real one follows as the server allows.

#pragma once

#include "session/session.h"
#include "view/picture/field.h"

typedef enum Grip {
    GRIP_NONE,
    GRIP_PLACING,
    GRIP_DRAGGING,
} Grip;

// A zeroed one is empty-handed.
typedef struct Hand {
    Grip grip;
    ActorId hurdle; // the one being dragged, or else the last one turned
    Vec2 offset;    // from the pointer to the hurdle
    Vec2 position;
    float heading;
    float turn; // of one being placed, from square to the herder
    double sent_s;
} Hand;

// What each step needs to know. There is a herder in the sight.
typedef struct Reach {
    Session *session;
    const Sight *sight;
    Vec2 pointer;   // in the world
    float slack_cm; // by how much the pointer may miss
    double now_s;
} Reach;

// Each of these says whether there was a hurdle to do it to.
bool hand_grab(Hand *hand, const Reach *reach);
bool hand_turn(Hand *hand, const Reach *reach, float degrees);
bool hand_remove(const Reach *reach);

void hand_start_placing(Hand *hand, const Reach *reach);
// Lets go, if that is the present grip.
void hand_release(Hand *hand, const Reach *reach, Grip grip);
void hand_update(Hand *hand, const Reach *reach);

void hand_place_ahead(const Reach *reach);
void hand_remove_nearest(const Reach *reach);

// The ghost, the herder's reach, and a highlight on the hurdle under the pointer.
void hand_draw(const Hand *hand, const Reach *reach, const Easel *easel);
