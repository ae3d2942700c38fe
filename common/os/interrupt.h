// Turns SIGINT and SIGTERM into a request to stop, which a loop looks at between ticks.

#pragma once

typedef struct Interrupt Interrupt;

// Call before starting any other thread. The signals stay blocked for good, so that a late one
// cannot cut a report short.
Interrupt *interrupt_create(void);
void interrupt_destroy(Interrupt *interrupt);

// The first signal that came, or 0.
int interrupt_signal(const Interrupt *interrupt);
