// What the scripts' memory limit needs of custom orders.

#pragma once

#include "world/script/runtime.h"

// Null unless the actor has a route with a custom order.
const SceneFile *custom_order_file(World *world, Slot actor);
// Reports the fault, and drops what the order keeps. It gives no more answers.
void custom_order_switch_off(World *world, Slot actor, const ScriptFault *fault);
