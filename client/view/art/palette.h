// The colours that the picture shares, and how teams are told apart.

#pragma once

#include "model/standing.h"
#include "view/paint/brush.h"

#define COLOUR_WHITE 0xFFFFFFFFU
#define COLOUR_INK 0xFF23272FU
#define COLOUR_SHADOW 0x48142810U
#define COLOUR_GRASS 0xFF7CAD58U
#define COLOUR_WOODS 0xFF2F5538U
#define COLOUR_WOOL 0xFFFBF7ECU
#define COLOUR_WOOD 0xFFB98A56U
#define COLOUR_STONE 0xFFA3A6A6U
#define COLOUR_STRAW 0xFFDCC587U

#define COLOUR_PANEL 0xD816211CU
#define COLOUR_TEXT 0xFFF7F4EAU
#define COLOUR_QUIET_TEXT 0xFFAFBDB0U
#define COLOUR_ACCENT 0xFFFFD966U
#define COLOUR_ALARM 0xFFFF8A66U

// Okabe and Ito's colours for colour-blind readers, with white and charcoal in place of their
// green, which grass would hide. A team that is named after one of them gets it.
Colour palette_team(const Standing *standing, uint32_t team);

// Each team has a shape too, so that nothing depends on colour alone. It is about 2 units wide.
void palette_badge(Brush brush, uint32_t team, Colour colour);

// A pleasant colour for something that the scene gave none, always the same for one seed.
Colour palette_any(uint64_t seed);

// White or ink, whichever reads better on the background.
Colour palette_text_on(Colour background);
