// What all hubs have in common.

#include "core/hub.h"

#include <poll.h>

#include "common/clock.h"

static const double LINGER_S = 0.5;

void hubs_finish(Hub *const *hubs, uint32_t count)
{
    double deadline_s = clock_now_seconds() + LINGER_S;
    for (bool is_closing = true; is_closing && clock_now_seconds() < deadline_s;) {
        is_closing = false;
        for (uint32_t i = 0; i < count; i++) {
            hubs[i]->type->receive(hubs[i], clock_now_seconds());
            is_closing |= hubs[i]->type->is_closing(hubs[i]);
        }
        poll(NULL, 0, is_closing ? 5 : 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        hubs[i]->type->destroy(hubs[i]);
    }
}
