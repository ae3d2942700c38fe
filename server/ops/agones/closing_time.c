// Agones never takes an allocated server back, so it must end itself once its players have gone.
// Kubernetes sends SIGTERM when it wants the machine, and then waits out a grace period.

#include "ops/agones/closing_time.h"

#include <signal.h>

static const double LONGEST_EMPTY_SECONDS = 30;
// A default round and a little more. The Fleet's grace period has to be longer still.
static const double LONGEST_DRAIN_SECONDS = 310;

static bool has_drained(ClosingTime *closing, Attendance attendance, double now_s)
{
    if (!attendance.is_in_round) {
        return true;
    }
    if (closing->drain_until_s == 0) {
        closing->drain_until_s = now_s + LONGEST_DRAIN_SECONDS;
        log_info(closing->log, "Stopping once this round is over");
    }
    return now_s > closing->drain_until_s;
}

bool closing_time_has_come(ClosingTime *closing, Attendance attendance, double now_s)
{
    if (attendance.is_in_use || !attendance.is_allocated) {
        closing->last_wanted_s = now_s;
    } else if (now_s - closing->last_wanted_s >= LONGEST_EMPTY_SECONDS) {
        log_info(closing->log, "Stopping, since the server has stood empty");
        return true;
    }
    return attendance.signal == SIGTERM ? has_drained(closing, attendance, now_s)
                                        : attendance.signal != 0;
}
