// Reports scripts' errors: each distinct one once, and after that only how often it has happened.

#pragma once

#include "base/int_map.h"
#include "world/script/runtime.h"

STATE_TYPES_BEGIN
typedef struct ErrorCount {
    uint64_t key;
    uint64_t site;            // its file and line
    uint64_t count, reported; // how often it has happened, and the count that was last reported
    char text[sizeof(Error)];
} ErrorCount;
STATE_TYPES_END

// The counters are saved, so that a restored world reports just what an unbroken one does.
typedef struct Faults {
    ARRAY(ErrorCount) counters;
    IntMap by_key, count_by_site;
    const Scene *scene; // that they belong to
    bool has_unreported;
} Faults;

extern const StateRule ERROR_COUNT_RULES[];

void fault_report(World *world, Slot slot, const ScriptFault *fault);
// Adds that the actor's "script" or "order" is switched off, which is for the caller to do.
void fault_report_switch_off(World *world, Slot slot, const ScriptFault *fault, const char *what);
// Reports each count that has risen since it was last reported.
void faults_report_counts(World *world);

// They outlast rounds, but not an edit of the scene or its scripts: its errors are then news again.
void faults_forget(World *world);
void faults_scene_loading(World *world);
void faults_restored(World *world);
void faults_close(World *world);
