// Preloaded into a sanitized program, this keeps the size of its live heap in the file heap-PID.
//
// Such a program's resident memory says little about the program: the sanitizer holds freed memory
// back, and keeps every stack that has ever allocated.

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

size_t live_heap_bytes(void) __asm__("__sanitizer_get_current_allocated_bytes");

static void *keep_writing(void *unused)
{
    char name[32];
    snprintf(name, sizeof name, "heap-%d", getpid());
    int file = open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    for (;;) {
        uint64_t bytes = live_heap_bytes();
        if (pwrite(file, &bytes, sizeof bytes, 0) < 0) {
            return unused;
        }
        usleep(50000);
    }
}

// The thread is born with every signal blocked, so that it takes none of the program's.
__attribute__((constructor)) static void start_gauge(void)
{
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, keep_writing, NULL) == 0) {
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
