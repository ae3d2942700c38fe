// The calls under /api/, for a caller who has shown the token.

#pragma once

#include "gateway/gateway.h"
#include "gateway/web/http.h"
#include "lobby/lobby.h"

typedef struct ApiCall {
    HostedRoom *hosted; // the one that ?room= names, or else the main one
    Room *room;         // its own, at rest; null unless the route is API_ROOM
    Lobby *lobby;
    Gateway *gateway;
    const HttpRequest *request;
    const Node *body; // null if there is none
    Arena *arena;     // for the call
    Json *result;     // an open object, for the answer's members
    Error error;
} ApiCall;

// What a call must wait for.
typedef enum ApiScope {
    API_ROOM,     // for its room to be at rest
    API_SERVER,   // nothing
    API_NEW_ROOM, // for the rooms that are being made to be few
} ApiScope;

typedef struct ApiRoute {
    const char *method, *path;
    // False if the request is at fault.
    bool (*answer)(ApiCall *call);
    ApiScope scope;
} ApiRoute;

// Ends with a row whose path is null.
extern const ApiRoute API_ROUTES[];
