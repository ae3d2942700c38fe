// Checks the pinned hash with no library but C's own, so that it can be built for another
// processor. Prints the name of each build of the kernel that gives it.

#include <inttypes.h>
#include <stdio.h>

#include "crowd/sample.h"
#include "unit/flock/builds.h"

// The pool's threads are libuv's. These stand in for it, with the caller alone.

uint32_t workers_count(const Workers *workers)
{
    (void)workers;
    return 1;
}

void workers_run(Workers *workers, uint32_t job_count, WorkerJob *job, void *context)
{
    (void)workers;
    for (uint32_t i = 0; i < job_count; i++) {
        job(context, i, 0);
    }
}

int main(void)
{
    for (Simd simd = 0; simd < SIMD_COUNT; simd++) {
        if (simd_is_available(simd)) {
            uint64_t hash = sample_hash(PINNED_BODIES, PINNED_TICKS, kernel_for(simd), NULL);
            if (hash != PINNED_HASH) {
                fprintf(stderr, "%s gives %016" PRIx64 "\n", SIMD_NAMES[simd], hash);
                return EXIT_FAILURE;
            }
            puts(SIMD_NAMES[simd]);
        }
    }
    return EXIT_SUCCESS;
}
