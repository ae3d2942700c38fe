// What bots ask the server about itself.

#pragma once

#include "bots/shared_room.h"
#include "bots/tally.h"
#include "drover/v1/probe.pb-c.h"

void query_truth(Session *session);
void query_labels(Session *session, uint64_t *ids, size_t count);

// Does nothing unless it is time for some bot to ask.
void query_tick_times(SharedRoom *room, Session *session, double now_s);
// Counts each tick once, however many replies tell of it.
void query_take_tick_times(SharedRoom *room, const Drover__V1__TickTimes *times, Tally *tally);
