#include "base/memory.h"
#include "gateway/seating.h"

void gateway_set_directory(Gateway *gateway, RoomDirectory directory)
{
    gateway->directory = directory;
}

void gateway_list_rooms(const Gateway *gateway, Json *json)
{
    gateway->directory.list(gateway->directory.context, json);
}

bool gateway_find_preview(const Gateway *gateway, const char *scene, const Bytes **messages)
{
    return gateway->directory.preview(gateway->directory.context, scene, messages);
}

bool gateway_shows_scenes_to(const Gateway *gateway, Address address)
{
    bool shows = !gateway->access.password && !gateway->rules.token_secret;
    for (uint32_t i = 0; !shows && i < gateway->clients.count; i++) {
        const GatewayClient *client = gateway->clients.items[i];
        shows = client->was_admitted && address_key(client->link.visitor) == address_key(address);
    }
    return shows;
}

uint32_t gateway_seats_taken(const Gateway *gateway)
{
    return gateway->seats_taken;
}

static void salt_people(const GatewayRoom *gate)
{
    const KeyPair *key = &gate->gateway->key;
    social_salt_people(gate->players->social, key->secret, sizeof key->secret,
                       gate->room ? room_code(gate->room) : MAIN_ROOM);
}

void gateway_set_key(Gateway *gateway, const KeyPair *key)
{
    gateway->key = *key;
    for (uint32_t i = 0; i < gateway->rooms.count; i++) {
        salt_people(gateway->rooms.items[i]);
    }
}

GatewayRoom *gateway_add_room(Gateway *gateway, Players *players, Room *room)
{
    GatewayRoom *gate = MEMORY_NEW(GatewayRoom);
    *gate = (GatewayRoom){gateway, players, room, .index = gateway->rooms.count};
    ARRAY_PUSH(&gateway->rooms, gate);
    salt_people(gate);
    return gate;
}

void gateway_remove_room(GatewayRoom *gate)
{
    assert(!gate->is_lent && gate->clients.count == 0);
    Gateway *gateway = gate->gateway;
    ReplicationStatus status = gateway_room_status(gate);
    traffic_add(&gateway->other_traffic, &status.traffic);
    gateway->seats_taken -= gate->seats_taken;
    gateway->rooms.items[gateway->rooms.count - 1]->index = gate->index;
    ARRAY_SWAP_REMOVE(&gateway->rooms, gate->index);
    ARRAY_FREE(&gate->clients);
    ARRAY_FREE(&gate->info);
    ARRAY_FREE(&gate->digests);
    free(gate);
}

ReplicationStatus gateway_room_status(const GatewayRoom *gate)
{
    return gate->is_lent ? gate->status : replication_status(gate->players->replication);
}

bool gateway_room_is_empty(const GatewayRoom *gate)
{
    return gate->clients.count == 0;
}

bool gateway_room_knows_ticket(const GatewayRoom *gate, const RoomRequest *request)
{
    uint32_t count =
        gate->is_lent ? gate->digests.count / TICKET_DIGEST_BYTES : gate->players->tickets.count;
    for (size_t i = 0; request->has_ticket && i < count; i++) {
        const uint8_t *digest = gate->is_lent ? &gate->digests.items[i * TICKET_DIGEST_BYTES]
                                              : gate->players->tickets.items[i].digest;
        if (memcmp(digest, request->ticket_digest, TICKET_DIGEST_BYTES) == 0) {
            return true;
        }
    }
    return false;
}

void gateway_room_dismiss(GatewayRoom *gate, Refusal reason)
{
    for (uint32_t i = gate->clients.count; i-- > 0;) {
        gateway_refuse(gate->gateway, gate->clients.items[i], reason, NULL);
    }
}

void gateway_room_pass_time(GatewayRoom *gate, Tick ticks)
{
    players_pass_time(gate->players, ticks);
    gate_count_seats(gate);
}

void gateway_room_lend(GatewayRoom *gate)
{
    assert(!gate->is_lent);
    gate->status = gateway_room_status(gate);
    for (uint32_t i = 0; i < gate->clients.count; i++) {
        GatewayClient *client = gate->clients.items[i];
        client->was_busy = client_is_busy(client);
        seating_note_status(client);
    }
    gate->digests.count = 0;
    for (uint32_t i = 0; i < gate->players->tickets.count; i++) {
        bytes_append(&gate->digests, gate->players->tickets.items[i].digest, TICKET_DIGEST_BYTES);
    }
    gate->is_lent = gate->has_mail = true;
}

void gateway_room_take_back(GatewayRoom *gate)
{
    assert(gate->is_lent);
    gate->is_lent = false;
    for (uint32_t i = gate->clients.count; i-- > 0;) {
        GatewayClient *client = gate->clients.items[i];
        if (client_is_ending(client)) {
            client_leave_room(client, client->fate);
        }
        if (client->is_gone) {
            client_free(client);
        }
    }
}
