#include "view/art/palette.h"

#include <strings.h>

#include "base/hash.h"
#include "base/memory.h"
#include "geometry/trig.h"

typedef struct NamedColour {
    const char *name;
    Colour colour;
} NamedColour;

static const NamedColour TEAM_COLOURS[LIMIT_TEAMS] = {
    {"blue", 0xFF0072B2}, {"orange", 0xFFE69F00}, {"pink", 0xFFCC79A7},  {"yellow", 0xFFF0E442},
    {"sky", 0xFF56B4E9},  {"red", 0xFFD55E00},    {"white", 0xFFF2F2F2}, {"black", 0xFF3A3A44},
};

// So many make a circle.
enum {
    MOST_CORNERS = 48
};

// A star or a regular polygon: corners alternate between the radii 1 and `inner`.
typedef struct Badge {
    uint32_t corners;
    float inner, heading, size;
} Badge;

static const Badge BADGES[LIMIT_TEAMS] = {
    {MOST_CORNERS, 1, 0, 0.95f}, {3, 1, -90, 1.2f}, {4, 1, 45, 1.15f},     {10, 0.48f, -90, 1.25f},
    {4, 0.75f, 90, 1.25f},       {3, 1, 90, 1.2f},  {8, 0.42f, 45, 1.35f}, {12, 0.58f, 90, 1.2f},
};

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

void palette_badge(Brush brush, uint32_t team, Colour colour)
{
    Badge badge = BADGES[team % LIMIT_TEAMS];
    Vec2 points[MOST_CORNERS];
    for (uint32_t i = 0; i < badge.corners; i++) {
        Vec2 direction = trig_direction(badge.heading + 360 * (float)i / (float)badge.corners);
        points[i] = vec2_scale(direction, badge.size * (i % 2 ? badge.inner : 1));
    }
    brush_polygon(brush, points, badge.corners, colour);
}

Colour palette_any(uint64_t seed)
{
    static const Colour COLOURS[] = {0xFFD9534A, 0xFF3F7FC9, 0xFFF2B53C, 0xFFEDEAE0,
                                     0xFF8E6BBF, 0xFF2FA6A0, 0xFFE77F3A, 0xFF55607A};
    return COLOURS[hash_mix(seed) % COUNT_OF(COLOURS)];
}

Colour palette_text_on(Colour background)
{
    uint32_t brightness =
        (background >> 16 & 0xFF) * 3 + (background >> 8 & 0xFF) * 6 + (background & 0xFF);
    return brightness > 1400 ? COLOUR_INK : COLOUR_WHITE;
}
