// The search for the most bots that hold.

#include "bots/capacity.h"

enum {
    PRECISION = 20
};

uint32_t capacity_next(CapacitySearch *search, uint32_t tried, uint32_t admitted, bool has_held,
                       uint32_t most)
{
    if (has_held) {
        search->held = tried;
    } else if (admitted < tried && admitted >= search->held) {
        // A server that turns bots away has said how many it takes.
        search->broken = admitted + 1;
        return admitted > search->held ? admitted : 0;
    } else {
        search->broken = tried;
    }

    if (search->broken == 0) {
        return tried == most ? 0 : tried < most / 2 ? 2 * tried : most;
    }
    uint32_t gap = search->broken - search->held;
    return gap <= 1 || gap <= search->held / PRECISION ? 0 : search->held + gap / 2;
}
