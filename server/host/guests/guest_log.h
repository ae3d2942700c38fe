// The log's lines about who comes and goes.

#pragma once

#include "common/log.h"
#include "host/listener.h"
#include "replication/replication.h"

typedef struct GuestLog {
    const Log *log;
    float lines_left;
} GuestLog;

GuestLog guest_log_make(const Log *log);
void guest_log_tick(GuestLog *log);

void guest_log_join(GuestLog *log, const Link *link, const ConnectionStatus *status);
// `reason` is REFUSAL_NONE unless the server ended it.
void guest_log_leave(GuestLog *log, const Link *link, const ConnectionStatus *status,
                     Refusal reason, bool said_goodbye);
// For one who never got in.
void guest_log_refusal(GuestLog *log, const Link *link, Refusal reason);
