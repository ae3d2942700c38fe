// The colours that the picture shares, and how teams are told apart.

#pragma once

#include <art_palette.h>

#include "model/standing.h"
#include "view/paint/brush.h"

// The build makes each PALETTE_ name from art/palette.json.
#define COLOUR_WHITE 0xFFFFFFFFU
#define COLOUR_INK PALETTE_INK
#define COLOUR_GRASS PALETTE_GRASS
#define COLOUR_WOOL PALETTE_WOOL
#define COLOUR_STONE PALETTE_STONE
#define COLOUR_STRAW PALETTE_STRAW
#define COLOUR_SHADOW (PALETTE_SHADOW & 0x48FFFFFFU)

#define COLOUR_PANEL (PALETTE_PANEL & 0xD8FFFFFFU)
#define COLOUR_TEXT 0xFFF7F4EAU
#define COLOUR_QUIET_TEXT 0xFFAFBDB0U
#define COLOUR_ACCENT 0xFFFFD966U
#define COLOUR_ALARM 0xFFFF8A66U

// A team that is named after one of the teams' colours gets it.
Colour palette_team(const Standing *standing, uint32_t team);

// A pleasant colour for something that the scene gave none, always the same for one actor.
Colour palette_any(uint64_t id);

// White or ink, whichever reads better on the background.
Colour palette_text_on(Colour background);
