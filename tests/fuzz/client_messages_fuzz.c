// What one client says to a server of the farm. Whatever it is, an honest player stays in the game,
// and so is sent nothing that breaks the protocol.

#include "fuzz/bundle.h"
#include "fuzz/fuzz.h"
#include "fuzz/house.h"
#include "fuzz/parts.h"

enum {
    MOST_TICKS = 12
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    House *house = house_open(bundle_load("farm"), (RunOptions){0}, &(Error){0});
    Gateway *gateway = house->gateway;
    Visitor stranger = {0};
    house_tick(house);
    house_let_in(house, &stranger, NULL);
    Part part;
    int ticks = 0;
    for (Parts rest = {data, data + size}; ticks < MOST_TICKS && parts_next(&rest, &part);) {
        if (part.kind == PART_TICK) {
            house_tick(house);
            ticks++;
        } else if (part.kind == PART_RECONNECT) {
            if (stranger.client) {
                gateway_disconnect(gateway, stranger.client, part.size > 0);
            }
            house_let_in(house, &stranger, NULL);
        } else if (part.kind == PART_PASSWORD) {
            gateway_access(gateway)->password = "secret";
        } else if (stranger.client) {
            gateway_receive(gateway, stranger.client, part.bytes, part.size);
        }
    }
    house_tick(house);
    house_attend(house, &house->player);
    assert(session_status(house->player.session)->state == SESSION_JOINED);
    house_close(house);
    visitor_free(&stranger);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return parts_mutate(data, size, most, seed);
}
