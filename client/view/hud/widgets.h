// The widgets that scripts show, stacked in five regions around the other panels.

#pragma once

#include "session/screen.h"
#include "view/hud/targets.h"

// An option of a menu that is on the screen. They are numbered from 1, through all the menus.
typedef struct Offer {
    const Widget *menu; // null if there is no such option
    const MenuOption *option;
} Offer;

Offer widgets_find_offer(const Screen *screen, uint64_t number);

typedef struct WidgetRoom {
    float left_end, right_start; // the sides are free down to the first, and from the second
    float bottom_margin;
    bool can_choose;
    uint32_t picked; // the option that a gamepad has picked out, or 0
} WidgetRoom;

// Returns where the region at the top ends.
float widgets_draw(const Screen *screen, const Easel *easel, WidgetRoom room, Targets *targets);
