// What the lobby is to those who come from outside: the list of rooms, and the room that a greeting
// leads to.

#pragma once

#include "lobby/lobby.h"

// Makes the lobby the gateway's directory of rooms.
void visitors_welcome(Lobby *lobby);

// The members that a room has in any list.
void visitors_describe_room(const HostedRoom *hosted, Json *json);
// The names of the scenes on offer, as the member "scenes".
void visitors_list_scenes(const Lobby *lobby, Json *json);
