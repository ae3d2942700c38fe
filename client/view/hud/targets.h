// The places on the panels that can be clicked. Painting lists them, so they are always where the
// player saw them.

#pragma once

#include "model/social.h"
#include "view/picture/field.h"

typedef enum TargetKind {
    TARGET_TEAM,      // to join
    TARGET_PERSON,    // to mute, or hear again
    TARGET_CANDIDATE, // to vote for
    TARGET_OPTION,    // of a menu, to choose
    // These are the room's leader's.
    TARGET_KICK,
    TARGET_START,
    TARGET_BOTS,
} TargetKind;

typedef struct Target {
    TargetKind kind;
    uint64_t which; // an index, an option's number, a count, a PersonId or a PlayerId
    Box box;        // in points
} Target;

typedef ARRAY(Target) Targets;

// The one that was painted last, or null.
const Target *targets_find(const Targets *targets, Vec2 point);

// Paints a small button that ends at `right`, and lists it. Returns its width.
float targets_add_button(Targets *targets, const Easel *easel, Target target, Vec2 right,
                         const char *label);
