#include "model/look.h"

const char *const LOOK_NAMES[LOOK_COUNT + 1] = {
    [LOOK_BALL] = "ball",         [LOOK_SHEEP] = "sheep",     [LOOK_DOG] = "dog",
    [LOOK_WOLF] = "wolf",         [LOOK_PERSON] = "person",   [LOOK_CAR] = "car",
    [LOOK_VAN] = "van",           [LOOK_ROCK] = "rock",       [LOOK_MARKER] = "marker",
    [LOOK_WATER] = "water",       [LOOK_ROAD] = "road",       [LOOK_GROUND] = "ground",
    [LOOK_PLANKS] = "planks",     [LOOK_MUD] = "mud",         [LOOK_SAND] = "sand",
    [LOOK_STRAW] = "straw",       [LOOK_LAMB] = "lamb",       [LOOK_APPLE] = "apple",
    [LOOK_COIN] = "coin",         [LOOK_LANTERN] = "lantern", [LOOK_LEVER] = "lever",
    [LOOK_LEVER_ON] = "lever_on", [LOOK_STAR] = "star",       [LOOK_SIGNPOST] = "signpost",
    [LOOK_TREE] = "tree",         [LOOK_BUSH] = "bush",       [LOOK_CRATE] = "crate",
    [LOOK_BARN] = "barn",
};
