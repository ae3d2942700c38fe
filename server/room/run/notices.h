// The events that a designer must not miss: what scripts print, their errors, and what the world
// refused.

#pragma once

#include "os/log.h"
#include "world/view.h"

// How many have been logged lately. Zeroed, none has.
typedef struct NoticeRation {
    Tick second;
    uint32_t lines[EVENT_TYPE_COUNT];
} NoticeRation;

bool notices_are_in(const View *view);
void notices_log(const View *view, NoticeRation *ration, const Log *log);
