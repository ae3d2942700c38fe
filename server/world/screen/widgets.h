// The widgets that scripts have put on everyone's screen, and on each player's own.

#pragma once

#include "world/state/core.h"

// For `player`: the screen that everyone shares.
#define EVERYONE NO_PLAYER

// Copies a sound widget, in place of any of its id. It outlasts a round only if its author does.
// False if that screen is full.
bool widgets_show(World *world, PlayerId player, const Widget *widget, ActorId author);
void widgets_remove(World *world, PlayerId player, const char *id);

// What the player sees under that id: their own, or else everyone's. Its texts are valid until the
// heap changes.
bool widgets_find(const World *world, PlayerId player, const char *id, Widget *widget);
