// Links as WebSockets, the way that browsers connect.

#pragma once

#include "net/hub.h"

enum {
    HUB_WS_OWN_FILES = 4 // besides one for each link
};

// A link that is dropped with no goodbye keeps its place until the server gives up on it.
Hub *hub_create_ws(uint32_t capacity, Error *error);
