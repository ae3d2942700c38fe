// Finds what is wrong with a scene's scripts without running the world.

#pragma once

#include "scene/scene.h"

void scripts_check(const Scene *scene, Problems *problems);
