// The button that mutes, beside the round trip's panel.

#pragma once

#include "view/picture/field.h"

// In points.
Box sound_button_box(const Easel *easel);
void sound_button_draw(const Easel *easel, bool is_muted);
