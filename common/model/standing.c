#include "model/standing.h"

const char *const ROUND_PHASE_NAMES[ROUND_OVER + 1] = {
    [ROUND_NONE] = "none",
    [ROUND_WAITING] = "waiting",
    [ROUND_PLAYING] = "playing",
    [ROUND_OVER] = "over",
};
