// What the tests of routes share.

#pragma once

#include "base/memory.h"
#include "unit/world/rig.h"

#define YARD "world: {size: [20000, 20000]}\nactors:\n"

// Plain points named 1 to 6, 300 apart in a row: a second's walk.
#define SIX_POINTS                                                                                 \
    "- {name: '1', at: [1300, 1000], control_point: {}}\n"                                         \
    "- {name: '2', at: [1600, 1000], control_point: {}}\n"                                         \
    "- {name: '3', at: [1900, 1000], control_point: {}}\n"                                         \
    "- {name: '4', at: [2200, 1000], control_point: {}}\n"                                         \
    "- {name: '5', at: [2500, 1000], control_point: {}}\n"                                         \
    "- {name: '6', at: [2800, 1000], control_point: {}}\n"
#define ALL_SIX "['1', '2', '3', '4', '5', '6']"

// An actor "ada" at the start of that row, with these keys in her route.
#define ADA(route) "- {name: ada, at: [1000, 1000], route: {" route "}}\n"

// A rig on YARD and the formatted text.
__attribute__((format(printf, 1, 2))) Rig yard_open(const char *format, ...);

// Runs until there have been so many such events in all. Fails after ten minutes.
void run_until(Rig *rig, EventType type, const char *name, uint32_t count);
// The first so many points that an actor sets out for, with spaces between.
const char *first_targets(Rig *rig, const char *name, uint32_t count);

uint32_t claims_on(const Rig *rig, const char *point);
// The name of the point that clients are told it is bound for, or "".
const char *target_of(Rig *rig, const char *name);
