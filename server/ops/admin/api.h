// The calls under /api/, for a caller who has shown the token.

#pragma once

#include "gateway/gateway.h"
#include "gateway/web/http.h"
#include "room/room.h"

typedef struct ApiCall {
    Room *room;
    Gateway *gateway;
    const HttpRequest *request;
    const Node *body; // null if there is none
    Arena *arena;     // for the call
    Json *result;     // an open object, for the answer's members
    Error error;
} ApiCall;

typedef struct ApiRoute {
    const char *method, *path;
    // False if the request is at fault.
    bool (*answer)(ApiCall *call);
} ApiRoute;

// Ends with a row whose path is null.
extern const ApiRoute API_ROUTES[];
