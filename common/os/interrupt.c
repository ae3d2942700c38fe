// A thread waits for the signals, so there is no handler and no global. It also stays free to end
// a program that cannot stop by itself, such as one whose trace nobody reads.

#include "os/interrupt.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/clock.h"
#include "os/flags.h"

// Wrappers pass on a signal that the terminal has sent as well. Only a later one means "now".
static const double INSIST_AFTER_SECONDS = 2;

struct Interrupt {
    sigset_t signals;
    pthread_t thread;
    bool has_thread;
    atomic_int first;
    atomic_bool closing;
};

static void *await_signals(void *context)
{
    Interrupt *interrupt = context;
    double first_seconds = 0;
    for (int number; sigwait(&interrupt->signals, &number) == 0 && !interrupt->closing;) {
        if (interrupt->first == 0) {
            interrupt->first = number;
            first_seconds = clock_now_seconds();
        } else if (clock_now_seconds() - first_seconds > INSIST_AFTER_SECONDS) {
            _exit(EXIT_FAILED);
        }
    }
    return NULL;
}

Interrupt *interrupt_create(void)
{
    Interrupt *interrupt = MEMORY_NEW(Interrupt);
    sigemptyset(&interrupt->signals);
    sigaddset(&interrupt->signals, SIGINT);
    sigaddset(&interrupt->signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &interrupt->signals, NULL);
    interrupt->has_thread = pthread_create(&interrupt->thread, NULL, await_signals, interrupt) == 0;
    if (!interrupt->has_thread) {
        pthread_sigmask(SIG_UNBLOCK, &interrupt->signals, NULL);
    }
    return interrupt;
}

void interrupt_destroy(Interrupt *interrupt)
{
    if (interrupt->has_thread) {
        interrupt->closing = true;
        pthread_kill(interrupt->thread, SIGINT);
        pthread_join(interrupt->thread, NULL);
    }
    free(interrupt);
}

int interrupt_signal(const Interrupt *interrupt)
{
    return interrupt->first;
}
