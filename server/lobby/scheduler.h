// Runs the rooms' jobs on a few threads, and hands each back to the loop's thread when it is done.
//
// Each lane has threads of its own, so a tick waits only for ticks that are about as long. And each
// has only a few, so however many rooms run away, they take no more of the processor than a few do.

#pragma once

#include <stdbool.h>

#include "base/array.h"
#include "os/job_pool.h"

typedef struct Scheduler Scheduler;

typedef enum Lane {
    LANE_QUICK,  // the ticks of most rooms
    LANE_SLOW,   // those of rooms that have lately had a long one
    LANE_CHORES, // making and ending worlds
    // For rooms that cannot keep up, by how many beats each of their ticks takes.
    LANE_OVER_1,
    LANE_OVER_4,
    LANE_OVER_16,
    LANE_COUNT,
} Lane;

// The caller's memory, and the scheduler's from when it is added until it is collected.
typedef struct Task {
    void (*work)(void *context);
    void *context;
    Lane lane;
    uint64_t processor_ns; // that the work took

    Scheduler *scheduler;
    Job job;
} Task;

typedef ARRAY(Task *) Tasks;

// `wake` is called from any thread, to say that there is something to collect. Quick tasks come by
// the hundred, so it is called only for the last of those that are out.
Scheduler *scheduler_create(uint32_t cores, void (*wake)(void *context), void *context);
// All tasks must have been collected.
void scheduler_destroy(Scheduler *scheduler);

void scheduler_add(Scheduler *scheduler, Task *task);
// The tasks that are added between these two start together, which wakes each thread only once.
void scheduler_hold(Scheduler *scheduler);
void scheduler_release(Scheduler *scheduler);
// Replaces the list with the tasks that have finished.
void scheduler_collect(Scheduler *scheduler, Tasks *finished);
// Those that have been added, and not collected.
uint32_t scheduler_count(const Scheduler *scheduler, Lane lane);
uint32_t scheduler_count_all(const Scheduler *scheduler);
// Call on each beat, before adding its tasks. If none of a lane's tasks has finished for a while,
// every thread has met one that is too long for that lane, and it gets one more for the time being.
void scheduler_unblock(Scheduler *scheduler);
