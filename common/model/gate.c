#include "model/gate.h"

#include <string.h>

const char *const GATE_NAMES[GATE_COUNT + 1] = {
    [GATE_NONE] = "none", [GATE_TOP] = "top",     [GATE_BOTTOM] = "bottom",
    [GATE_LEFT] = "left", [GATE_RIGHT] = "right",
};

Vec2 gate_outward(Gate gate)
{
    static const Vec2 OUTWARD[GATE_COUNT] = {
        [GATE_TOP] = {0, -1}, [GATE_BOTTOM] = {0, 1}, [GATE_LEFT] = {-1, 0}, [GATE_RIGHT] = {1, 0}};
    return OUTWARD[gate];
}

Vec2 gate_middle(OrientedBox floor, Gate gate)
{
    Vec2 outward = gate_outward(gate);
    return oriented_box_to_world(
        floor, (Vec2){outward.x * floor.half_size.x, outward.y * floor.half_size.y});
}

Gate gate_named(const char *name)
{
    for (Gate gate = 0; name && gate < GATE_COUNT; gate++) {
        if (strcmp(name, GATE_NAMES[gate]) == 0) {
            return gate;
        }
    }
    return GATE_NONE;
}
