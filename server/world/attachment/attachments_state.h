// What is behind attachments.h.

#pragma once

#include "world/attachment/attachments.h"

STATE_TYPES_BEGIN
typedef struct Attachment {
    Slot slot, parent;
    Vec2 offset;
    float heading;
    uint32_t is_child;
} Attachment;
STATE_TYPES_END

// What is known of an actor at either end of an attachment. It follows from the rows, and keeps a
// long chain from being climbed once for each of its links.
typedef struct Kin {
    Slot slot;
    uint32_t rider_count;
    Slot root; // good while `era` is the present one
    uint64_t era;
} Kin;

typedef struct Pose {
    Motion motion;
    float heading;
} Pose;

typedef struct Attachments {
    TABLE(Attachment) rows;
    TABLE(Kin) kin;
    uint64_t era; // ends when an actor that has riders gets on or off; 0 is never the present one
    // Rows with every parent before its riders; empty once the rows have changed.
    ARRAY(uint32_t) order;
    ARRAY(bool) is_ordered;
    // In that order, each parent as its rider last followed it; empty once an offset has changed.
    ARRAY(Pose) followed;
} Attachments;

// attachments_order.c
// Puts one rider in its place.
void attachment_follow(World *world, Attachment attachment);
// For the end of a tick, and the few parents that a trigger's task has just moved.
void attachments_follow_moved(World *world);
void attachments_doom_children(World *world);
bool attachments_have_no_ring(World *world);
