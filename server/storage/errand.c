// Jobs come about once a second, so each simply gets a new thread.

#include "storage/errand.h"

static void *run_job(void *context)
{
    Errand *errand = context;
    errand->job(errand->context);
    errand->is_running = false;
    return NULL;
}

void errand_start(Errand *errand, void (*job)(void *context), void *context)
{
    errand->job = job;
    errand->context = context;
    errand->is_running = true;
    errand->has_thread = pthread_create(&errand->thread, NULL, run_job, errand) == 0;
    if (!errand->has_thread) {
        run_job(errand);
    }
}

void errand_wait(Errand *errand)
{
    if (errand->has_thread) {
        pthread_join(errand->thread, NULL);
        errand->has_thread = false;
    }
}
