#include "model/components.h"

const char *const COMPONENT_NAMES[COMPONENT_COUNT + 1] = {
    [COMPONENT_FLOCK] = "flock",
    [COMPONENT_SPAWNER] = "spawner",
    [COMPONENT_PEN] = "pen",
    [COMPONENT_PLAYER_START] = "player_start",
    [COMPONENT_HERDER] = "herder",
    [COMPONENT_TRIGGER] = "trigger",
    [COMPONENT_SCRIPT] = "script",
    [COMPONENT_OBSTACLE] = "obstacle",
    [COMPONENT_CONTROL_POINT] = "control_point",
    [COMPONENT_ROUTE] = "route",
    [COMPONENT_VEHICLE] = "vehicle",
    [COMPONENT_OBJECTIVE] = "objective",
};
