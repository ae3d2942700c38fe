// Two semaphores hand the run back and forth, so only one thread ever holds it.

#include "room/stepper.h"

#include <uv.h>

#include "base/memory.h"

struct Stepper {
    Run *run; // null tells the thread to end
    uv_thread_t thread;
    uv_sem_t begun, ended;
};

static void step_when_told(void *context)
{
    Stepper *stepper = context;
    for (uv_sem_wait(&stepper->begun); stepper->run; uv_sem_wait(&stepper->begun)) {
        run_step(stepper->run);
        uv_sem_post(&stepper->ended);
    }
}

static void release(Stepper *stepper)
{
    uv_sem_destroy(&stepper->begun);
    uv_sem_destroy(&stepper->ended);
    free(stepper);
}

Stepper *stepper_create(Run *run)
{
    Stepper *stepper = MEMORY_NEW(Stepper);
    stepper->run = run;
    uv_sem_init(&stepper->begun, 0);
    uv_sem_init(&stepper->ended, 0);
    if (uv_thread_create(&stepper->thread, step_when_told, stepper) != 0) {
        release(stepper);
        return NULL;
    }
    return stepper;
}

void stepper_destroy(Stepper *stepper)
{
    if (stepper) {
        stepper->run = NULL;
        uv_sem_post(&stepper->begun);
        uv_thread_join(&stepper->thread);
        release(stepper);
    }
}

void stepper_begin(Stepper *stepper)
{
    uv_sem_post(&stepper->begun);
}

void stepper_wait(Stepper *stepper)
{
    uv_sem_wait(&stepper->ended);
}
