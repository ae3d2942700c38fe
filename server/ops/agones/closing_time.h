// When a server in a fleet is done. The time is passed in.

#pragma once

#include "os/log.h"

// Zeroed but for the log, it has seen nothing.
typedef struct ClosingTime {
    const Log *log;
    double last_wanted_s;
    double drain_until_s; // 0 before SIGTERM
} ClosingTime;

typedef struct Attendance {
    bool is_allocated;
    bool is_in_use;
    bool is_in_round; // one that people were playing when the signal came
    int signal;       // from interrupt_signal()
} Attendance;

// Call on every tick.
bool closing_time_has_come(ClosingTime *closing, Attendance attendance, double now_s);
