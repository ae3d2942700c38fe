#include "model/look.h"

const char *const LOOK_NAMES[LOOK_COUNT + 1] = {
    [LOOK_BALL] = "ball",   [LOOK_SHEEP] = "sheep",   [LOOK_DOG] = "dog",
    [LOOK_WOLF] = "wolf",   [LOOK_PERSON] = "person", [LOOK_CAR] = "car",
    [LOOK_VAN] = "van",     [LOOK_ROCK] = "rock",     [LOOK_MARKER] = "marker",
    [LOOK_WATER] = "water", [LOOK_ROAD] = "road",     [LOOK_GROUND] = "ground",
};
