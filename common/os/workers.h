// A fixed pool of threads for splitting one piece of work. Null stands for the caller alone.

#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Workers Workers;

// `thread` is below workers_count(), for indexing scratch memory. Which thread gets which job
// can vary, so a repeatable result must depend on `job` alone.
typedef void WorkerJob(void *context, uint32_t job, uint32_t thread);

// The count includes the thread that calls workers_run().
Workers *workers_create(uint32_t thread_count);
void workers_destroy(Workers *workers);
uint32_t workers_count(const Workers *workers);

// The processor time that all threads have spent on runs of more than one job.
uint64_t workers_parallel_ns(const Workers *workers);

// While it is set, one thread keeps out of new runs, which leaves a core to whoever set it. Any
// thread may call this at any time, and clearing it lets the spared thread into a run under way.
void workers_spare_a_core(Workers *workers, bool spares);

// Runs jobs 0 to job_count - 1, and returns when all are done. A caller who finds the workers
// taken by another does all of its jobs itself.
void workers_run(Workers *workers, uint32_t job_count, WorkerJob *job, void *context);
