// A thin bar along the top of the screen, while the scene's pictures and sounds are on their way.

#pragma once

#include "session/scene_art.h"
#include "view/hud/panel.h"

void loading_draw(const Easel *easel, ArtProgress progress);
