#include "view/art/palette.h"

#include <strings.h>

#include "base/memory.h"

typedef struct NamedColour {
    const char *name;
    Colour colour;
} NamedColour;

static const NamedColour TEAM_COLOURS[LIMIT_TEAMS] = PALETTE_TEAMS;

static uint32_t team_named(const Standing *standing, const char *name)
{
    uint32_t team = 0;
    while (team < standing->team_count && strcasecmp(standing->teams[team].name, name) != 0) {
        team++;
    }
    return team < standing->team_count ? team : LIMIT_TEAMS;
}

Colour palette_team(const Standing *standing, uint32_t team)
{
    team %= LIMIT_TEAMS;
    bool spoken_for[LIMIT_TEAMS];
    uint32_t place = team; // among the teams that have no colour's name
    for (uint32_t i = 0; i < LIMIT_TEAMS; i++) {
        uint32_t namesake = team_named(standing, TEAM_COLOURS[i].name);
        if (namesake == team) {
            return TEAM_COLOURS[i].colour;
        }
        spoken_for[i] = namesake < LIMIT_TEAMS;
        place -= namesake < team;
    }
    for (uint32_t i = 0; i < LIMIT_TEAMS; i++) {
        if (!spoken_for[i] && place-- == 0) {
            return TEAM_COLOURS[i].colour;
        }
    }
    return COLOUR_WHITE;
}

// The page has the same function, so that a car is one colour in both clients.
static uint32_t scramble(uint32_t value)
{
    uint32_t bits = value * 0x9E3779B1U ^ 0xC2B2AE3DU;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 12) * 0x297A2D39U;
    return bits ^ bits >> 15;
}

Colour palette_any(uint64_t id)
{
    static const Colour COLOURS[] = PALETTE_ANY;
    return COLOURS[(uint64_t)scramble(scramble(id & INT32_MAX) >> 1) * COUNT_OF(COLOURS) >> 32];
}

Colour palette_text_on(Colour background)
{
    uint32_t brightness =
        (background >> 16 & 0xFF) * 3 + (background >> 8 & 0xFF) * 6 + (background & 0xFF);
    return brightness > 1400 ? COLOUR_INK : COLOUR_WHITE;
}
