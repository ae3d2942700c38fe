// The calls that look into one room's world, and follow an action through it. All read the view
// alone, so they need not wait for a step.

#pragma once

#include "ops/admin/api.h"

bool api_post_do(ApiCall *call);
bool api_get_action(ApiCall *call);
bool api_get_settings(ApiCall *call);
bool api_get_actor(ApiCall *call);
bool api_get_map(ApiCall *call);
bool api_get_walls(ApiCall *call);

// Reads one of the link's parameters, which must be there.
bool api_query_number(ApiCall *call, const char *name, double least, double most, double *number);
// Fails if the link has an `instance`, and the room has been started again since that one.
bool api_check_instance(ApiCall *call);
// Adds the members that say where an actor is, and how to draw it.
void api_write_figure(Json *json, const View *view, Slot slot);
