// The lines are rationed by the world's time, so a script that prints on every tick cannot bury the
// rest of the log. Errors need no ration, since the world reports each only once.

#include "room/run/notices.h"

#include <stdio.h>

enum {
    NOTICES_PER_SECOND = 20
};

static bool is_notice(const Event *event)
{
    return event->type == EVENT_PRINT || event->type == EVENT_SCRIPT_ERROR ||
           event->type == EVENT_SCRIPT_REPEATS || event->type == EVENT_REFUSED;
}

bool notices_are_in(const View *view)
{
    for (uint32_t i = 0; i < view->events.count; i++) {
        if (is_notice(&view->events.items[i])) {
            return true;
        }
    }
    return false;
}

static void log_notice(const View *view, const Event *event, const Log *log)
{
    char name[ACTOR_NAME_CAPACITY];
    view_spell_name(view, event->name, name);
    Json fields = {0};
    json_unsigned(&fields, "tick", view->tick);
    if (event->type == EVENT_SCRIPT_ERROR) {
        json_unsigned(&fields, "actor", event->actor);
        if (!name[0]) {
            snprintf(name, sizeof name, "actor %llu", (unsigned long long)event->actor);
        }
    }
    log_event(log, event->type == EVENT_PRINT ? LOG_INFO : LOG_WARNING,
              EVENT_SPELLINGS[event->type].name, &fields, "tick %llu: %s%s%s",
              (unsigned long long)view->tick, name, name[0] ? ": " : "",
              event->text ? event->text : "");
}

void notices_log(const View *view, NoticeRation *ration, const Log *log)
{
    if (view->tick / TICKS_PER_SECOND != ration->second) {
        *ration = (NoticeRation){.second = view->tick / TICKS_PER_SECOND};
    }
    for (uint32_t i = 0; i < view->events.count; i++) {
        const Event *event = &view->events.items[i];
        if (!is_notice(event)) {
            continue;
        }
        // Counted apart, so that a chatty script cannot hide what was refused.
        bool is_rationed = event->type == EVENT_PRINT || event->type == EVENT_REFUSED;
        uint32_t lines = ration->lines[event->type] += is_rationed;
        if (lines <= NOTICES_PER_SECOND) {
            log_notice(view, event, log);
        } else if (lines == NOTICES_PER_SECOND + 1) {
            log_warning(log, "tick %llu: over %d %s lines in a second; only a trace has the rest",
                        (unsigned long long)view->tick, NOTICES_PER_SECOND,
                        EVENT_SPELLINGS[event->type].name);
        }
    }
}
