// The gateway's side of each room: which clients are in it, and what waits for it.
//
// A room's tick may be a job on another thread. While the room is lent to that job the gateway
// leaves it alone, and keeps its clients' joins, messages and departures for when it is back:
//
//     gateway_room_lend(); the job; gateway_room_take_back(); room_send(); gateway_room_deliver()

#pragma once

#include "gateway/gateway.h"
#include "room/room.h"

typedef struct GatewayRoom GatewayRoom;

// A client who has the server's password and token, and now needs a room.
typedef struct RoomRequest {
    const WireHello *hello;
    const char *fixed_code;   // its token's room, or null
    Address address, visitor; // as its link has them
    Tick now;
    bool has_ticket;
    uint8_t ticket_digest[TICKET_DIGEST_BYTES];

    Refusal refusal;  // if it gets none
    const char *text; // null for that refusal's usual one
} RoomRequest;

typedef struct RoomDirectory {
    void *context;
    // Finds or opens the room, or returns null.
    GatewayRoom *(*choose)(void *context, RoomRequest *request);
    // Writes the members of the answer to GET /rooms.
    void (*list)(void *context, Json *json);
    // Finds the answer to GET /preview, which is null until it is ready. False if there is none.
    bool (*preview)(void *context, const char *scene, const Bytes **messages);
} RoomDirectory;

// Until it has one, every client goes to the players that it was created with.
void gateway_set_directory(Gateway *gateway, RoomDirectory directory);
void gateway_list_rooms(const Gateway *gateway, Json *json);
bool gateway_find_preview(const Gateway *gateway, const char *scene, const Bytes **messages);
// Whether the server is open to all, or someone at that address has got in and is still there.
bool gateway_shows_scenes_to(const Gateway *gateway, Address address);
// In all rooms, as players_seats_taken().
uint32_t gateway_seats_taken(const Gateway *gateway);

// Both are borrowed. The room is null for players who have no more than a view.
GatewayRoom *gateway_add_room(Gateway *gateway, Players *players, Room *room);
// It must be empty, and not lent.
void gateway_remove_room(GatewayRoom *gate);

// While it is lent, these three say how things stood before. Those who wait to get in count.
ReplicationStatus gateway_room_status(const GatewayRoom *gate);
bool gateway_room_is_empty(const GatewayRoom *gate);
bool gateway_room_knows_ticket(const GatewayRoom *gate, const RoomRequest *request);
// Refuses everyone who is in it, or waits to get in.
void gateway_room_dismiss(GatewayRoom *gate, Refusal reason);
// As players_pass_time(), for one that is empty and not lent.
void gateway_room_pass_time(GatewayRoom *gate, Tick ticks);

void gateway_room_lend(GatewayRoom *gate);
// Disconnects those who have gone meanwhile.
void gateway_room_take_back(GatewayRoom *gate);
// After each tick, lent or not: passes on what has waited, and tells the clients what has changed
// about their room.
void gateway_room_deliver(GatewayRoom *gate);
