// A look made ready to draw, whether it is built in or a scene's own. art/README.md has the rules.

#pragma once

#include "view/paint/album.h"
#include "view/paint/brush.h"

typedef struct Costume {
    Album *album;
    Picture image;
    Picture tint;      // multiplied by the colour, and drawn over the image
    bool is_dyed;      // whatever is magenta in the image takes the colour
    uint32_t frames;   // side by side; at least 1
    float size, radii; // a frame's width: in centimetres or, if that is 0, in the actor's radii
    float light;       // its radius at night
    Colour colour, edge;
    bool turns, is_flat;
} Costume;

// One frame's height over its width.
float costume_aspect(const Costume *costume);

// In these, NO_COLOUR stands for the costume's own, and a colour that is faded fades the picture.

// Stretches a frame over a box.
void costume_stretch(const Costume *costume, Brush brush, Box box, uint32_t frame, Colour colour);
// Centres a frame on a point.
void costume_draw(const Costume *costume, Brush brush, Vec2 at, float width, uint32_t frame,
                  Colour colour);
// As canvas_fill, with its picture repeated from the brush's origin; or with its colour.
void costume_fill(const Costume *costume, Brush brush, Colour colour);
